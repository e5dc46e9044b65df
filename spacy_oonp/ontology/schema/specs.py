"""The schema: which classes, properties, links and rules an ontology may have."""

import re
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainSerializer,
    PlainValidator,
    StringConstraints,
    ValidationError,
    model_validator,
)

from ...errors import SchemaError
from ...extras import import_extra
from ...validation import Fault, Key, Model, check_storable, find_name, first_fault, unknown
from .notes import copy_notes
from .yaml_lines import dump, load_with_lines

# Each class, link, property and value costs the reader weights, and each rule is tried on every change of a link.
MAX_ENTRIES = 1_000
MAX_NAMES = 10_000
MAX_NAME_LENGTH = 1_000
MAX_PATTERNS = 20

_PATTERN = re.compile(r"\s*+(?:(new|del)\s++)?([^()]++)\(\s*(\w+)\s*,\s*(\w+)\s*\)\s*", re.IGNORECASE)


class Pattern(NamedTuple):
    """A link between two variables, as rules write it: `del held_by(item, person)`."""

    change: str | None
    link: str
    source: str
    target: str

    def __str__(self) -> str:
        return f"{self.change or ''} {self.link}({self.source}, {self.target})".strip()


def _parse_pattern(text: Any) -> Pattern:
    if not (match := _PATTERN.fullmatch(str(text))):
        raise ValueError(f"cannot read {text!r}. Write it as link(a, b), and quote it inside a [bracketed] list.")
    change, link, source, target = match.groups()
    return Pattern(change and change.lower(), link.strip(), source, target)


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _currency_code(value: str) -> str:
    if not re.fullmatch("[A-Za-z]{3}", value.strip()):
        raise ValueError(f"found {value[:40]!r}. Give an ISO 4217 code, such as USD or CNY.")
    return value.strip().upper()


def _is_currency(code: str) -> bool:
    """Babel knows the codes. Where it is not installed, no value can be parsed, and so any code is harmless."""
    return not find_spec("babel") or import_extra("babel.numbers", extra="values").is_currency(code)


DateOrder = Literal["dmy", "mdy", "ymd"]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME_LENGTH)]
Names = Annotated[list[Name], Field(max_length=MAX_NAMES), BeforeValidator(_as_list)]
WrittenPattern = Annotated[Pattern, PlainValidator(_parse_pattern), PlainSerializer(str)]
Patterns = Annotated[list[WrittenPattern], Field(max_length=MAX_PATTERNS), BeforeValidator(_as_list)]


class PropertySpec(Model):
    """Text copied from the object's own mentions or from spans labelled as in `from`, or a category.

    With `many`, it holds a list of values. With `changes`, it holds one at a time, and has a history.
    """

    type: Annotated[Literal["text", "category"], BeforeValidator(lambda value: str(value).lower())]
    labels: Names = Field(default=[], alias="from")
    values: Names = []
    many: bool = False
    changes: bool = False
    description: str | None = None
    parse: Annotated[Literal["number", "money", "quantity", "date"] | None, BeforeValidator(_lower)] = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.type == "category" and not self.values:
            raise Fault(("values",), "a category has no values. List them, as in values: [a, b].")
        if self.type == "category" and self.labels:
            raise Fault(("from",), f"a category is not copied from {self.labels}. Remove 'from', or use type: text.")
        if self.type == "text" and self.values:
            raise Fault(("values",), f"text is copied, not chosen from {self.values}. Use type: category.")
        if self.type == "category" and self.parse:
            raise Fault(("parse",), "only text is parsed. Remove 'parse', or use type: text.")
        if self.many and self.changes:
            remedy = "Remove 'many', or make the values objects, with a link that changes."
            raise Fault(("changes",), f"a property that changes holds one value at a time. {remedy}")
        self.values = list(dict.fromkeys(self.values))
        return self


class ClassSpec(Model):
    """A class of objects. On an event class, `mentions` lists further event labels that pick it.

    A `document` class has exactly one object in every document, whose properties are the document's fields.
    """

    mentions: Names = []
    event: bool = False
    document: bool = False
    properties: dict[Name, PropertySpec] = Field(default={}, max_length=MAX_ENTRIES)
    description: str | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.document and (self.event or self.mentions):
            key = "event" if self.event else "mentions"
            raise Fault((key,), f"the object of a document class stands for the whole text. Remove '{key}'.")
        if not (self.event or self.document or self.mentions):
            remedy = "Add mentions: [LABEL], event: true or document: true."
            raise Fault((), f"nothing can create an object of this class. {remedy}")
        for name, spec in self.properties.items():
            if (self.event or self.document) and spec.type == "text" and not spec.labels:
                owner = "an event" if self.event else "a document"
                raise Fault(("properties", name), f"{owner} has no mentions to copy text from. Add from: [LABEL].")
        return self


class LinkSpec(Model):
    source: Names = Field(min_length=1)
    target: Names = Field(min_length=1)
    max_targets: int | None = Field(default=None, gt=0, lt=2**31)
    changes: bool = False
    description: str | None = None


class RuleSpec(Model):
    """When a link comes or goes, every `if` holds and no `unless` does, `then` follows."""

    name: str = ""
    when: WrittenPattern
    conditions: Patterns = Field(default=[], alias="if")
    unless: Patterns = []
    then: WrittenPattern

    @model_validator(mode="after")
    def _check(self) -> Self:
        spellings: dict[str, str] = {}
        for key, pattern in self.keyed_patterns():
            for name in (pattern.source, pattern.target):
                if (first := spellings.setdefault(name.casefold(), name)) != name:
                    raise Fault(key, f"the variables {first!r} and {name!r} differ in letter case. Spell them alike.")
            acts = key[0] in ("when", "then")
            if acts and not pattern.change:
                raise Fault(key, f"'{pattern}' does not say what happens. Begin it with new or del.")
            if pattern.change and not acts:
                raise Fault(key, f"'{pattern}' is a condition, not a change. Remove '{pattern.change}'.")
        bound = {name for pattern in (self.when, *self.conditions) for name in (pattern.source, pattern.target)}
        for name in (self.then.source, self.then.target):
            if name not in bound:
                raise Fault(("then",), f"the variable {name!r} is unbound. Use it in 'when' or 'if' first.")
        self.name = self.name or f"{self.when} -> {self.then}"
        return self

    def keyed_patterns(self) -> list[tuple[Key, Pattern]]:
        return [
            (("when",), self.when),
            *((("if", i), pattern) for i, pattern in enumerate(self.conditions)),
            *((("unless", i), pattern) for i, pattern in enumerate(self.unless)),
            (("then",), self.then),
        ]


class Schema(Model):
    objects: dict[Name, ClassSpec] = Field(max_length=MAX_ENTRIES)
    links: dict[Name, LinkSpec] = Field(default={}, max_length=MAX_ENTRIES)
    rules: list[RuleSpec] = Field(default=[], max_length=MAX_ENTRIES)
    # These settle what the text of a parsed property leaves open.
    date_order: Annotated[DateOrder | None, BeforeValidator(_lower)] = None
    currency: Annotated[str, AfterValidator(_currency_code)] | None = None
    decimal_mark: Annotated[Literal["point", "comma"] | None, BeforeValidator(_lower)] = None

    @classmethod
    def from_file(cls, path: str | Path) -> "Schema":
        """Read a YAML schema. A fault raises SchemaError with its line and key."""
        data, lines = load_with_lines(Path(path))
        try:
            schema = cls.model_validate(data)
        except ValidationError as error:
            key, message = first_fault(error)
            key = tuple(str(part).casefold() for part in key)
            line = next(lines[key[:n]] for n in range(len(key), -1, -1) if key[:n] in lines)
            raise SchemaError(f"{path}, line {line}: {message}") from None
        if not schema.objects:
            raise SchemaError(
                f"{path}: objects: no class is declared. Add one, such as Person: {{mentions: [PERSON]}}."
            )
        if schema.currency and not _is_currency(schema.currency):
            raise SchemaError(
                f"{path}, line {lines.get(('currency',), lines[()])}: currency: {schema.currency!r} is not a code of "
                "ISO 4217. Give one that is, such as USD, or CNY for the renminbi."
            )
        return schema

    @classmethod
    def from_dict(cls, data: Any) -> "Schema":
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise SchemaError(f"schema: {first_fault(error)[1]}") from None

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(by_alias=True, exclude_defaults=True)

    def span_labels(self, *, events: bool = False) -> list[str]:
        """The labels of the mentions that objects and values come from, and with `events` those of event spans too."""
        specs = self.objects.values()
        of_objects = [label for spec in specs if events or not spec.event for label in spec.mentions]
        of_values = [label for spec in specs for prop in spec.properties.values() for label in prop.labels]
        return list(dict.fromkeys(of_objects + of_values))

    def with_notes_of(self, other: "Schema") -> "Schema":
        """A copy, in this schema's order, with the other's descriptions, `parse` keys and settings for parsing."""
        copy = self.model_copy(deep=True)
        copy_notes(other, copy)
        return copy

    def differs_only_in_notes(self, other: "Schema") -> bool:
        """Whether a reader that was trained with this schema can take `with_notes_of(other)` for the other."""
        return self.with_notes_of(other).to_dict() == other.to_dict()

    def to_yaml(self) -> str:
        return dump(self.to_dict())

    @model_validator(mode="before")
    @classmethod
    def _check_form(cls, data: Any) -> Any:
        check_storable(data)
        return data

    @model_validator(mode="after")
    def _check(self) -> Self:
        for name, link in self.links.items():
            link.source = [self._class_name(end, ("links", name, "source")) for end in link.source]
            link.target = [self._class_name(end, ("links", name, "target")) for end in link.target]
        for i, rule in enumerate(self.rules):
            spelled = self._check_rule(rule, ("rules", i))
            rule.when, rule.then = spelled[rule.when], spelled[rule.then]
            rule.conditions = [spelled[pattern] for pattern in rule.conditions]
            rule.unless = [spelled[pattern] for pattern in rule.unless]
        return self

    def _class_name(self, name: str, key: Key) -> str:
        if (found := find_name(name, self.objects)) is None:
            raise Fault(key, unknown("class", name, self.objects))
        return found

    def _check_rule(self, rule: RuleSpec, at: Key) -> dict[Pattern, Pattern]:
        """Check a rule against the links, and give each pattern with its link spelled as declared."""
        spelled = {}
        classes: dict[str, set[str]] = {}
        for key, pattern in rule.keyed_patterns():
            if (name := find_name(pattern.link, self.links)) is None:
                raise Fault(at + key, unknown("link", pattern.link, self.links))
            link = self.links[name]
            if pattern.change == "del" and not link.changes:
                raise Fault(at + key, f"{name!r} is never deleted. Declare it with changes: true.")
            for variable, allowed in ((pattern.source, link.source), (pattern.target, link.target)):
                if not (fitting := classes.get(variable, set(allowed)) & set(allowed)):
                    raise Fault(at + key, f"no class fits {variable!r} in '{pattern}'. Check the order of its ends.")
                if key[0] != "unless":
                    classes[variable] = fitting
            spelled[pattern] = pattern._replace(link=name)
        return spelled
