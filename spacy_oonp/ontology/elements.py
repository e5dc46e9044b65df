"""The objects, links and actions that an Ontology hands out."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from .property_values import Data, Period, TextSpan, Value, read_history, read_values
from .property_values import Parsed as Parsed
from .records.mentions import mention_text, shared_kb_id


@dataclass(frozen=True)
class Object:
    """One real thing. `obj["name"]` is a property's value, or None if the object has none.

    For a property with `many` values it is a list, and so are the property's scores, evidence and parsed values.
    For one that changes it is the value at the end, and `histories` has them all.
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
    histories: dict[str, list[Period]] = field(default_factory=dict, compare=False, repr=False)
    _values: dict[str, list[Value]] = field(default_factory=dict, compare=False, repr=False)
    _given_at: int | None = field(default=None, compare=False, repr=False)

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
        """The last offset at which it does not exist yet, which is where its first mention or event span begins.

        An object with neither is there from the outset, and so is one that was given. One that has a history may be
        there before it is mentioned.
        """
        if self._given_at is not None:
            return self._given_at - 1
        first = min((span.start for span in self.mentions), default=-1)
        return min([first, *((history[0].since or 0) - 1 for history in self.histories.values() if history)])

    def __str__(self) -> str:
        if self.event is not None:
            return f"{self.type} {self.event}"
        if self.mentions:
            return self.mentions[0].text
        if self.document:
            return self.type
        lasting = (value for name, values in self._values.items() if name not in self.histories for value in values)
        return next((value.text for value in lasting if value.text), self.id)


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
    entry: Period | None = None  # the entry of a history that "update" begins or "clear" ends

    def __str__(self) -> str:
        if self.link:
            what = str(self.link)
        elif self.object and self.action == "clear":
            what = f"{self.object.id}.{self.property}"
        elif self.object and self.entry:
            what = f"{self.object.id}.{self.entry}"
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
    # A given object is made at offset 0, unless several records have been joined.
    made = {one.get("object"): one["offset"] for one in record.get("actions") or () if one["action"] == "new_object"}
    objects = {}
    for data in record.get("objects") or ():
        properties = data.get("properties") or {}
        values = {name: list(read_values(prop, mentions)) for name, prop in properties.items()}
        changing = {name: prop for name, prop in properties.items() if "history" in prop}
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
            histories={name: list(read_history(name, prop, mentions)) for name, prop in changing.items()},
            _values=values,
            _given_at=made.get(data["id"], 0) if data.get("given") else None,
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
            entry=objects[data["object"]].histories[data["property"]][data["entry"]] if "entry" in data else None,
        )
        for data in record.get("actions") or ()
    ]
