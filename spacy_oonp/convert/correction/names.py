"""What a schema's names are called in an annotation tool, on the way out and back."""

import re

from ...ontology.schema import Schema
from ...validation import find_name

CLASS = "oonp_class"  # an attribute, where a span's label does not say what it is
NO_OBJECT = "no_object"
YES = "yes"  # the value of an attribute that stands for one value of a category with `many`
_EVENT = "_event"
_ESCAPE = re.compile(r"-u([0-9a-f]+)-")


def escape(name: str, unsafe: str) -> str:
    """Write each character that matches `unsafe` as its number. `unescape` undoes it."""
    return re.sub(rf"{unsafe}|-(?=u[0-9a-f]+)", lambda match: f"-u{ord(match[0]):x}-", name)


def unescape(name: str) -> str:
    return _ESCAPE.sub(lambda match: chr(n) if (n := int(match[1], 16)) < 0x110000 else match[0], name)


def flag_name(name: str, value: str) -> str:
    """An attribute in brat holds one value. So each value of a category with `many` is an attribute of its own."""
    return f"{name}: {value}"


class Names:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.mention_labels = schema.span_labels()
        specs = schema.objects.items()
        self.texts = {name: p for _, spec in specs for name, p in spec.properties.items() if p.type == "text"}
        self.same_as = "same_as"
        while find_name(self.same_as, [*schema.links, *self.texts]):
            self.same_as += "_"
        self.documents = [type for type, spec in specs if spec.document]
        self.many = [name for _, spec in specs for name, prop in spec.properties.items() if prop.many]
        # By the tool's label for an event span: its class, and the label that records give it.
        # A tool can draw only on spans, so a document object is shown like an event, on the text's first word.
        self.events: dict[str, tuple[str, str]] = {}
        for type, spec in specs:
            for label in (type, *spec.mentions) if spec.event or spec.document else ():
                is_taken = find_name(label, self.mention_labels)
                self.events.setdefault(label + _EVENT if is_taken else label, (type, label))
        self.categories: dict[str, dict[str, None]] = {}  # the values of each attribute
        self.flags: dict[str, tuple[str, str]] = {}  # by attribute, the property and the value that it stands for
        for name, prop in (item for _, spec in specs for item in spec.properties.items() if item[1].values):
            if prop.many:
                self.flags |= {flag_name(name, value): (name, value) for value in prop.values}
            else:
                self.categories.setdefault(name, {}).update(dict.fromkeys(prop.values))
        self.categories |= {flag: {YES: None} for flag in self.flags}
        rivals = [type for label in self.mention_labels for type in self.classes_of(label)[1:]]
        self.categories[CLASS] = dict.fromkeys([NO_OBJECT, *rivals])

    def classes_of(self, label: str) -> list[str]:
        """The classes that a span with this label may have. It gets the first, unless its CLASS attribute differs."""
        specs = self.schema.objects.items()
        return [type for type, spec in specs if not spec.event and find_name(label, spec.mentions)]

    def event_label(self, type: str, label: str | None) -> str:
        own = {written: name for name, (owner, written) in self.events.items() if owner == type}
        return own.get(label or type, own.get(type, type))

    def first_text(self, type: str) -> str | None:
        """The property that an object's first mention gives, unless a relation of that name points at another."""
        properties = self.schema.objects[type].properties.items()
        return next((name for name, spec in properties if spec.type == "text" and not spec.labels), None)

    def relations(self) -> list[str]:
        return list(dict.fromkeys([self.same_as, *self.schema.links, *self.texts]))
