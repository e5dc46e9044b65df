"""Walk a page's elements, and collect the text that a browser would show."""

import re
from collections import Counter
from typing import Any

from ....extras import import_extra
from ..marks import lowered, note_mark, raised
from ..numerals import BULLET, numeral
from .styles import Style, Styles

_WHITESPACE = re.compile("[ \t\n\r\f]+")
_ZERO = re.compile(r"0(\.0+)?([a-z]+|%)?")
_NUMERALS = {
    "decimal": "decimal",
    "decimal-leading-zero": "decimalZero",
    "cjk-ideographic": "chineseCounting",
    "lower-roman": "lowerRoman",
    "upper-roman": "upperRoman",
    **dict.fromkeys(("lower-alpha", "lower-latin"), "lowerAlpha"),
    **dict.fromkeys(("upper-alpha", "upper-latin"), "upperAlpha"),
}
_EMBEDDED = ("iframe", "frame", "object", "embed")
_AROUND = {"q": "“{}”", "msqrt": "√({})", "mroot": "root({})"}
_BETWEEN_CHILDREN = {"mfrac": "/", "mroot": ", ", "mover": " ", "munder": " ", "munderover": " "}


def visible_text(markup: str, unread: Counter[str]) -> str:
    """The text still needs `tidy`. Parts that cannot be read are counted in `unread`."""
    etree = import_extra("lxml.etree", extra="html")
    wrapper = import_extra("cssselect2", extra="html").ElementWrapper
    # Without huge_tree, lxml drops whatever follows 256 unclosed tags.
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    tree = etree.fromstring(markup.encode() or b" ", parser)
    if tree is None:
        return ""
    roots = [tree, *tree.itersiblings("html")]  # a page may go on after </html>
    page = _Page(Styles(roots), unread)
    return "\n".join(page.text_of(wrapper.from_html_root(root), {}) for root in roots)


class _Page:
    def __init__(self, styles: Styles, unread: Counter[str]) -> None:
        self._styles, self._unread = styles, unread
        self._next_number: dict[Any, int] = {}  # for each list

    def text_of(self, wrapper: Any, parent: Style) -> str:
        element, style = wrapper.etree_element, self._styles.of(wrapper, parent)
        # Some pages hide their whole body until a script has run.
        if element.tag in ("html", "body"):
            style = {}
        if style.get("display") == "none" or "line-through" in style.get("text-decoration", ""):
            return ""
        if element.tag in _EMBEDDED:
            self._unread["embedded pages or files"] += 1
            return "\n"
        if element.tag == "br":
            return "\n"
        if element.tag in ("input", "select"):
            text = _as_shown(_entered_text(element), style)
        else:
            parts = [_as_shown(element.text, style)]
            for child in wrapper.iter_children():
                joint = _BETWEEN_CHILDREN.get(element.tag, "") if child.index else ""
                parts += [joint, self.text_of(child, style), _as_shown(child.etree_element.tail, style)]
            text = _AROUND.get(element.tag, "{}").format("".join(parts))
        return self._placed(text, element, style, parent)

    def _placed(self, text: str, element: Any, style: Style, parent: Style) -> str:
        """An element's text with what separates it from its neighbours."""
        display, alignment = style.get("display", "inline"), style.get("vertical-align")
        if display == "list-item":
            marker = self._marker(element, style)
            return f"\n{marker} {text.lstrip()}\n" if text.strip() else "\n"
        if not display.startswith(("inline", "contents", "ruby", "initial", "unset")):
            return f"\n{text}\n"
        if alignment == "super":
            is_link = element.tag == "a" or element.find(".//a") is not None or element.getparent().tag == "a"
            return note_mark(text.strip()) if is_link and text.strip().isdigit() else raised(text)
        if alignment == "sub":
            return lowered(text)
        is_box = display.startswith("inline-") or parent.get("display", "").endswith(("flex", "grid"))
        return f" {text} " if is_box or element.tag == "mfrac" else text

    def _marker(self, item: Any, style: Style) -> str:
        owner = next(item.iterancestors("ol", "ul", "menu"), item)
        step = 1 if owner.get("reversed") is None else -1
        if owner not in self._next_number:
            self._next_number[owner] = _integer(owner.get("start"), 1 if step > 0 else len(owner.findall("li")))
        number = _integer(item.get("value"), self._next_number[owner])
        self._next_number[owner] = number + step
        kinds = style.get("list-style-type", "").split()
        if name := next((_NUMERALS[kind] for kind in kinds if kind in _NUMERALS), None):
            return numeral(number, name) + "."
        return "" if "none" in kinds else BULLET


def _as_shown(text: str | None, style: Style) -> str:
    if not text:
        return ""
    if style.get("visibility") in ("hidden", "collapse") or _ZERO.fullmatch(style.get("font-size", "")):
        return " "
    return text if style.get("white-space", "").startswith(("pre", "break-spaces")) else _WHITESPACE.sub(" ", text)


def _entered_text(field: Any) -> str:
    """What a field of a form shows."""
    if field.tag == "select":
        chosen = field.findall(".//option[@selected]") or field.findall(".//option")[:1]
        return ", ".join("".join(option.itertext()) for option in chosen)
    kind = field.get("type", "").lower()
    if kind in ("checkbox", "radio"):
        return "☐" if field.get("checked") is None else "☒"
    return "" if kind in ("password", "image", "range", "color") else field.get("value", "")


def _integer(written: str | None, default: int) -> int:
    return int(written) if written and re.fullmatch(r"\s*-?[0-9]{1,9}\s*", written) else default
