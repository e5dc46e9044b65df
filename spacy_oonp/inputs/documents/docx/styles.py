"""The formatting of a Word file's paragraphs and runs, which may come from the styles that they name."""

from xml.etree.ElementTree import Element

from .package import is_on, setting

_MAX_ANCESTORS = 20  # a damaged file may base two styles on each other


class Formatting:
    """Layers of properties. The first layer that sets one decides."""

    def __init__(self, layers: list[Element | None]) -> None:
        self._layers = [layer for layer in layers if layer is not None]

    def find(self, path: str) -> Element | None:
        return next((found for layer in self._layers if (found := layer.find(path)) is not None), None)

    def value(self, path: str, attribute: str = "val") -> str:
        found = self.find(f"{path}[@{attribute}]")
        return "" if found is None else found.get(attribute, "")

    def has(self, *switches: str) -> bool:
        return any(is_on(self.find(switch)) for switch in switches)


class Styles:
    def __init__(self, part: Element) -> None:
        self._styles = {style.get("styleId"): style for style in part.iter("style")}
        self._run_defaults = part.find("docDefaults/rPrDefault/rPr")
        defaults = (style for style in part.iter("style") if style.get("default") in ("1", "true"))
        self._normal = next((style.get("styleId", "") for style in defaults if style.get("type") == "paragraph"), "")

    def name_of(self, paragraph: Element) -> str:
        return setting(paragraph, "pPr/pStyle", self._normal)

    def of_paragraph(self, paragraph: Element) -> Formatting:
        return Formatting([paragraph.find("pPr"), *self.layers(self.name_of(paragraph), "pPr")])

    def of_run(self, properties: Element | None, paragraph_style: str) -> Formatting:
        inherited = self.layers(setting(properties, "rStyle"), "rPr") + self.layers(paragraph_style, "rPr")
        return Formatting([properties, *inherited, self._run_defaults])

    def layers(self, name: str, kind: str) -> list[Element | None]:
        """The properties of a style, and of those that it is based on."""
        layers: list[Element | None] = []
        while (style := self._styles.get(name)) is not None and len(layers) < _MAX_ANCESTORS:
            layers.append(style.find(kind))
            name = setting(style, "basedOn")
        return layers
