"""The objects, links and actions that an Ontology hands out."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from ..errors import OonpError
from .records.mentions import mention_text, shared_kb_id
from .records.versions import PARSED_KEYS

Data = Mapping[str, Any]


class TextSpan(NamedTuple):
    """Characters of the document."""

    start: int
    end: int
    label: str | None
    text: str

    def to_span(self, doc: Any) -> Any:
        """The spaCy Span, with this label, of the tokens that it touches in the Doc that it was read from."""
        span = doc.char_span(self.start, self.end, self.label or "", alignment_mode="expand")
        # The text of a discontinuous mention leaves out some of its span's characters.
        characters = iter("" if span is None else span.text)
        if span is None or not all(character in characters for character in "".join(self.text.split())):
            raise OonpError(
                f"The Doc has no token of {self.text[:40]!r} at {self.start}-{self.end}. Pass the Doc that the "
                "ontology came from."
            )
        return span


class Parsed(NamedTuple):
    """What a property's text comes to. A part that the text leaves open is None."""

    number: int | float | None = None
    unit: str | None = None  # for money, an ISO 4217 code
    date: str | None = None  # ISO 8601, as precise as the text: 2020-03-25, 2020-03 or 2020


class Value(NamedTuple):
    """One value of a property, with all that is known about it."""

    text: str
    score: float | None = None
    evidence: TextSpan | None = None
    parsed: Parsed = Parsed()


@dataclass(frozen=True)
class Object:
    """One real thing. `obj["name"]` is a property's value, or None if the object has none.

    For a property with `many` values it is a list, and so are the property's scores, evidence and parsed values.
    """

    id: str
    type: str
    event: int | None
    score: float | None = field(compare=False)
    mentions: list[TextSpan] = field(compare=False, repr=False)  # an event's are its event spans
    properties: dict[str, str | list[str] | None] = field(compare=False)
    property_scores: dict[str, float | list[float | None]] = field(compare=False, repr=False)
    property_evidence: dict[str, TextSpan | list[TextSpan | None]] = field(compare=False, repr=False)
    parsed: dict[str, Parsed | list[Parsed]] = field(default_factory=dict, compare=False, repr=False)
    kb_id: str | None = field(default=None, compare=False, repr=False)
    kb_score: float | None = field(default=None, compare=False, repr=False)
    document: bool = field(default=False, compare=False, repr=False)  # whether it stands for the whole text
    _values: dict[str, list[Value]] = field(default_factory=dict, compare=False, repr=False)

    def __getitem__(self, name: str) -> str | list[str] | None:
        return self.properties.get(name)

    def __contains__(self, name: str) -> bool:
        return self[name] not in (None, [])

    __iter__ = None  # or else Python would iterate through __getitem__, without end

    def get(self, name: str, default: str | None = None) -> str | list[str] | None:
        return default if self[name] is None else self[name]

    def values_of(self, name: str) -> list[Value]:
        """A property's values one by one, whether it holds none, one or many."""
        return list(self._values.get(name, ()))

    @cached_property
    def start(self) -> int:
        """Where its first mention or event span begins. An object with neither is there from the outset."""
        return min((span.start for span in self.mentions), default=-1)

    def __str__(self) -> str:
        if self.event is not None:
            return f"{self.type} {self.event}"
        if self.mentions:
            return self.mentions[0].text
        if self.document:
            return self.type
        return next((value.text for values in self._values.values() for value in values if value.text), self.id)


@dataclass(frozen=True)
class Link:
    type: str
    source: Object
    target: Object
    since: int | None
    until: int | None
    score: float | None = field(compare=False)
    evidence: list[TextSpan] = field(compare=False, repr=False)

    @cached_property
    def start(self) -> int:
        """The first offset at which it holds."""
        return max(self.since or 0, self.source.start + 1, self.target.start + 1)

    def holds_at(self, offset: int) -> bool:
        return self.start <= offset and (self.until is None or offset < self.until)

    def __str__(self) -> str:
        return f"{self.type}({self.source}, {self.target})"


@dataclass(frozen=True)
class Action:
    """One entry of the trace. `by` is "policy", "rule", or "limit" where a new target replaced the oldest."""

    offset: int
    action: str
    by: str
    rule: str | None
    mention: TextSpan | None
    object: Object | None
    property: str | None
    link: Link | None
    score: float | None

    def __str__(self) -> str:
        if self.link:
            what = str(self.link)
        elif self.object and self.property and self.mention and isinstance(self.object[self.property], list):
            what = f"{self.object.id}.{self.property} += {self.mention.text!r}"
        elif self.object and self.property:
            what = f"{self.object.id}.{self.property} = {self.object[self.property]!r}"
        else:
            parts = [self.mention and repr(self.mention.text), self.object and f"{self.object.type} {self.object.id}"]
            what = " -> ".join(str(part) for part in parts if part)
        actor = f"rule: {self.rule}" if self.rule else self.by
        return f"{self.offset:>6}  {self.action:<10}  {what}  [{actor}]"


def _span(record: Data, data: Data) -> TextSpan:
    fragments = ((part["start"], part["end"]) for part in data.get("fragments") or ())
    text = mention_text(record["text"], data["start"], data["end"], fragments)
    return TextSpan(data["start"], data["end"], data.get("label"), text)


def _mentions(record: Data) -> list[TextSpan]:
    return [_span(record, data) for data in record.get("mentions") or ()]


def _read_values(prop: Data, mentions: list[TextSpan]) -> Iterator[Value]:
    for entry in prop.get("values", [prop]):
        evidence = mentions[entry["mention"]] if "mention" in entry else None
        if (text := entry.get("value", evidence and evidence.text)) is not None:
            yield Value(text, entry.get("score"), evidence, Parsed(*map(entry.get, PARSED_KEYS)))


def _part_of_each(values: dict[str, list[Value]], part: str, many: Collection[str]) -> dict[str, Any]:
    """One field of `Value`, by property. It is left out where no value has it, and is a list for those in `many`."""
    parts = {name: [getattr(value, part) for value in own] for name, own in values.items()}
    known = {name: own for name, own in parts.items() if any(one not in (None, Parsed()) for one in own)}
    return {name: own if name in many else own[0] for name, own in known.items()}


def read_objects(record: Data) -> dict[str, Object]:
    mentions = _mentions(record)
    events = defaultdict(list)
    for data in record.get("event_spans") or [{"index": 1, "start": 0, "end": len(record["text"])}]:
        events[data["index"]].append(_span(record, data))
    objects = {}
    for data in record.get("objects") or ():
        properties = data.get("properties") or {}
        values = {name: list(_read_values(prop, mentions)) for name, prop in properties.items()}
        many = {name for name, prop in properties.items() if "values" in prop}
        empty: dict[str, Any] = {name: [] if name in many else None for name in properties}
        kb_ids = (record["mentions"][i].get("kb_id") for i in data.get("mentions") or ())
        objects[data["id"]] = Object(
            id=data["id"],
            type=data["type"],
            event=data.get("event"),
            score=data.get("score"),
            mentions=[mentions[i] for i in data.get("mentions") or ()] or events[data.get("event")],
            properties=empty | _part_of_each(values, "text", many),
            property_scores=_part_of_each(values, "score", many),
            property_evidence=_part_of_each(values, "evidence", many),
            parsed=_part_of_each(values, "parsed", many),
            kb_id=data.get("kb_id") or shared_kb_id(kb_ids),
            kb_score=data.get("kb_score"),
            document=bool(data.get("document")),
            _values=values,
        )
    return objects


def read_links(record: Data, objects: dict[str, Object]) -> list[Link]:
    mentions = _mentions(record)
    return [
        Link(
            type=data["type"],
            source=objects[data["source"]],
            target=objects[data["target"]],
            since=data.get("since"),
            until=data.get("until"),
            score=data.get("score"),
            evidence=[mentions[i] for i in data.get("evidence") or ()],
        )
        for data in record.get("links") or ()
    ]


def read_actions(record: Data, objects: dict[str, Object], links: list[Link]) -> list[Action]:
    mentions = _mentions(record)
    return [
        Action(
            offset=data["offset"],
            action=data["action"],
            by=data.get("by", "policy"),
            rule=data.get("rule"),
            mention=mentions[data["mention"]] if "mention" in data else None,
            object=objects[data["object"]] if "object" in data else None,
            property=data.get("property"),
            link=links[data["link"]] if "link" in data else None,
            score=data.get("score"),
        )
        for data in record.get("actions") or ()
    ]
