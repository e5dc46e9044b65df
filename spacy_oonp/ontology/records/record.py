"""Records: the one form of gold data, input and output. Offsets count code points, end exclusive."""

import reprlib
from difflib import get_close_matches
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    ValidationError,
    model_validator,
)

from ...errors import RecordError
from ...text.keys import same_value
from ...validation import Fault, Key, Model, check_storable, find_name, first_fault
from .mentions import mention_text, shared_kb_id
from .properties import Property, Value, as_property
from .versions import FORMAT_VERSION, PARSED_KEYS, check_version

EventIndex = Annotated[int, Field(gt=-(2**63), lt=2**63)]  # what a database column holds
KbId = Annotated[str | None, AfterValidator(lambda id: id or None)]  # spaCy writes "" for none


class Extent(Model):
    start: NonNegativeInt
    end: NonNegativeInt


def _as_extent(value: Any) -> Any:
    return {"start": value[0], "end": value[1]} if isinstance(value, list | tuple) and len(value) == 2 else value


class Mention(Extent):
    """A labelled span. `text`, where it is given, must be what the offsets select."""

    label: str = Field(min_length=1)
    text: str | None = None
    fragments: list[Annotated[Extent, BeforeValidator(_as_extent)]] | None = None
    kb_id: KbId = None


class EventSpan(Extent):
    """A passage or trigger word. Spans with one `index` are one event."""

    index: EventIndex
    label: str | None = None


class ObjectRecord(Model):
    id: str
    type: str
    event: int | None = None
    document: Literal[True] | None = None  # it stands for the whole text, and has neither mentions nor an event
    given: Literal[True] | None = None  # it was listed beforehand, so the text need not mention it
    mentions: list[NonNegativeInt] | None = None
    properties: dict[str, Annotated[Property, BeforeValidator(as_property)]] | None = None
    score: float | None = None
    kb_id: KbId = None
    kb_score: float | None = None  # how well it fits that row, where a table of known things gave the id

    @property
    def is_unplaced(self) -> bool:
        """Whether nothing ties this object to a place in the text."""
        return not self.mentions and self.event is None and not self.document

    @property
    def is_weak(self) -> bool:
        """Whether its place is still to be found. A given object needs none."""
        return self.is_unplaced and not self.given


class LinkRecord(Model):
    """A changing link holds after reading to offset t if since <= t < until."""

    type: str
    source: str
    target: str
    since: NonNegativeInt | None = None
    until: NonNegativeInt | None = None
    evidence: list[NonNegativeInt] | None = None
    score: float | None = None


class ActionRecord(Model):
    """One entry of the trace. `mention` and `link` are positions in the record's lists.

    For a property that changes, "update" begins the `entry` of its history, and "clear" ends one that has no successor.
    """

    offset: NonNegativeInt
    action: Literal["new_object", "assign", "skip", "update", "clear", "new_link", "del_link"]
    by: Literal["policy", "rule", "limit"] = "policy"
    rule: str | None = None
    mention: NonNegativeInt | None = None
    object: str | None = None
    property: str | None = None
    entry: NonNegativeInt | None = None
    link: NonNegativeInt | None = None
    score: float | None = None


def _check_id(value: Any) -> Any:
    if isinstance(value, bool | list | dict):
        raise ValueError(f"found {reprlib.repr(value)}. It should be a string or a whole number.")
    return value


# The keys by which an entry of each list is recognised.
_ENTRY_KEYS = {
    "mentions": {"start", "end"},
    "event_spans": {"start", "end"},
    "objects": {"id", "type"},
    "links": {"source", "target"},
    "actions": {"offset", "action"},
    "snapshots": set(),
}


class Record(Model):
    """A document and what is known about it. An absent list is unknown; an empty one says that there is none."""

    model_config = ConfigDict(extra="allow")

    version: int | None = Field(default=None, ge=1, le=FORMAT_VERSION)
    id: Annotated[int | str | None, BeforeValidator(_check_id)] = None
    text: str
    mentions: list[Mention] | None = None
    event_spans: list[EventSpan] | None = None
    objects: list[ObjectRecord] | None = None
    links: list[LinkRecord] | None = None
    snapshots: list[NonNegativeInt] | None = None
    actions: list[ActionRecord] | None = None
    meta: Any = None
    oonp_derived: dict[str, dict[str, dict[Literal["number", "unit", "date"], Any]]] | None = None  # see derived.py

    @classmethod
    def from_dict(cls, data: Any, where: str = "record") -> "Record":
        """Check a record. A fault raises RecordError with `where` and the key."""
        if isinstance(data, Record):
            return data
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise RecordError(f"{where}: {first_fault(error)[1]}") from None

    def to_dict(self) -> dict[str, Any]:
        data = self.model_dump(exclude_none=True)
        for obj in data.get("objects", ()):
            for prop in obj.get("properties", {}).values():
                for entry in (prop, *prop.get("history", ())):
                    if "mention" not in entry and "values" not in entry:
                        entry.setdefault("value", None)
        if self.version is not None:
            data["version"] = FORMAT_VERSION
        return data | (self.model_extra or {})

    @property
    def is_weak(self) -> bool:
        """Whether some object is known only by its values and links. Without `mentions`, a given one is too."""
        return any(obj.is_unplaced if self.mentions is None else obj.is_weak for obj in self.objects or ())

    def never_mentions(self, obj: ObjectRecord) -> bool:
        """Whether the record says that its text has no mention of the object."""
        return self.mentions is not None and obj.is_unplaced and (obj.mentions == [] or bool(obj.given))

    @property
    def has_histories(self) -> bool:
        return any(prop.history for obj in self.objects or () for prop in (obj.properties or {}).values())

    def value_of(self, prop: Value) -> str | None:
        if prop.value is not None or prop.mention is None or not self.mentions:
            return prop.value
        mention = self.mentions[prop.mention]
        fragments = ((part.start, part.end) for part in mention.fragments or ())
        return mention_text(self.text, mention.start, mention.end, fragments)

    def values_of(self, prop: Property) -> list[str]:
        return [value for entry in prop.entries if (value := self.value_of(entry)) is not None]

    def kb_id_of(self, obj: ObjectRecord) -> str | None:
        """The object's own `kb_id`, or else the one that its mentions agree on."""
        mentions = self.mentions or []
        return obj.kb_id or shared_kb_id(mentions[index].kb_id for index in obj.mentions or ())

    def events(self) -> list[EventSpan]:
        """The event spans. Where they are absent and an object is an event, the whole text is that event."""
        if self.event_spans is None and self.text and any(obj.event is not None for obj in self.objects or ()):
            return [EventSpan(index=1, start=0, end=len(self.text))]
        return self.event_spans or []

    @model_validator(mode="before")
    @classmethod
    def _check_form(cls, data: Any) -> Any:
        check_storable(data)
        # Before the other keys, which a newer format may have changed.
        return check_version(data) if isinstance(data, dict) else data

    @classmethod
    def _is_own_key(cls, key: Any, data: dict[Any, Any]) -> bool:
        """A key that is spelled nearly as one of ours is the user's, unless it holds what ours would."""
        close = get_close_matches(str(key).lower(), cls.model_fields, n=1, cutoff=0.85)
        given = {find_name(str(name), cls.model_fields) for name in data}
        if close == ["text"]:
            return "text" in given
        if not close or close[0] not in _ENTRY_KEYS:
            return True
        value = data[key]
        if value == [] or close == ["snapshots"]:
            return not (isinstance(value, list) and given & _ENTRY_KEYS.keys())
        entries = value if isinstance(value, list) else [value]
        return not any(isinstance(entry, dict) and entry.keys() >= _ENTRY_KEYS[close[0]] for entry in entries)

    @model_validator(mode="after")
    def _check(self) -> Self:
        self._check_spans()
        self._check_objects()
        self._check_links()
        self._check_entries_of_actions()
        return self

    def _check_spans(self) -> None:
        for name, spans in (("mentions", self.mentions), ("event_spans", self.event_spans)):
            for i, span in enumerate(spans or ()):
                if not span.start < span.end <= len(self.text):
                    raise Fault(
                        (name, i),
                        f"{span.start}-{span.end} is not a span of a text of {len(self.text)} characters. "
                        "Count code points, with the end exclusive and after the start.",
                    )
        for i, mention in enumerate(self.mentions or ()):
            found = self.text[mention.start : mention.end]
            if mention.text not in (None, found):
                raise Fault(("mentions", i), f"the offsets select {found!r}, not {mention.text!r}. Correct them.")
            if any(not mention.start <= part.start < part.end <= mention.end for part in mention.fragments or ()):
                raise Fault(("mentions", i, "fragments"), f"keep them inside {mention.start}-{mention.end}.")
        for i, offset in enumerate(self.snapshots or ()):
            self._check_offset(offset, ("snapshots", i))

    def _check_offset(self, offset: int | None, key: Key) -> None:
        if offset is not None and offset > len(self.text):
            raise Fault(key, f"{offset} lies beyond a text of {len(self.text)} characters. Give a character offset.")

    def _check_mention(self, index: int | None, key: Key) -> None:
        count = len(self.mentions or ())
        if index is not None and index >= count:
            raise Fault(key, f"there is no mention {index}. The record has {count}, counted from 0.")

    def _check_objects(self) -> None:
        ids: set[str] = set()
        owners: dict[int, str] = {}
        free_events = {span.index for span in self.events()}
        for i, obj in enumerate(self.objects or ()):
            if obj.id in ids:
                raise Fault(("objects", i, "id"), f"the id {obj.id!r} is used twice. Give each object its own.")
            ids.add(obj.id)
            for index in obj.mentions or ():
                self._check_mention(index, ("objects", i, "mentions"))
                if index in owners:
                    message = f"mention {index} already belongs to {owners[index]!r}. List it once, under one object."
                    raise Fault(("objects", i, "mentions"), message)
                owners[index] = obj.id
            for name, prop in (obj.properties or {}).items():
                for entry in prop.entries:
                    self._check_mention(entry.mention, ("objects", i, "properties", name))
                if prop.history is not None:
                    self._check_history(prop, ("objects", i, "properties", name))
            if obj.document and (obj.mentions or obj.event is not None):
                raise Fault(("objects", i, "document"), "it cannot have mentions or an event too. Remove either.")
            if obj.event is not None:
                if obj.event not in free_events:
                    message = f"event {obj.event} has no span, or has an object already. Add it to event_spans."
                    raise Fault(("objects", i, "event"), message)
                free_events.remove(obj.event)

    def _check_history(self, prop: Property, key: Key) -> None:
        for i, entry in enumerate(prop.history or ()):
            self._check_offset(entry.since, (*key, "history", i, "since"))
            self._check_offset(entry.until, (*key, "history", i, "until"))
            for index in (entry.mention, *(entry.evidence or ())):
                self._check_mention(index, (*key, "history", i))
        last = next((self.value_of(entry) for entry in prop.history or () if entry.until is None), None)
        if prop.entries and not same_value(self.value_of(prop), last):
            ending = "no value" if last is None else repr(last)
            message = f"it is {self.value_of(prop)!r}, but its history ends with {ending}. Correct one of them."
            raise Fault((*key, "value"), message)
        for entry in (entry for entry in prop.history or () if entry.until is None):
            for part in PARSED_KEYS:
                own, final = getattr(prop, part), getattr(entry, part)
                if own is None:
                    setattr(prop, part, final)
                elif final not in (None, own):
                    message = f"it is {own!r}, but the last entry of its history has {final!r}. Give both the same."
                    raise Fault((*key, part), message)

    def _check_entries_of_actions(self) -> None:
        properties = {obj.id: obj.properties or {} for obj in self.objects or ()}
        for i, action in enumerate(self.actions or ()):
            if action.entry is not None:
                prop = properties.get(action.object or "", {}).get(action.property or "")
                if prop is None or action.entry >= len(prop.history or ()):
                    message = "it names an entry of a history that the record lacks. Remove the actions."
                    raise Fault(("actions", i), message)

    def _check_links(self) -> None:
        ids = {obj.id for obj in self.objects or ()}
        for i, link in enumerate(self.links or ()):
            for end, name in (("source", link.source), ("target", link.target)):
                if name not in ids:
                    raise Fault(("links", i, end), f"no object has the id {name!r}. Add it, or correct the link.")
            self._check_offset(link.since, ("links", i, "since"))
            self._check_offset(link.until, ("links", i, "until"))
            if link.until is not None and link.until < (link.since or 0):
                raise Fault(("links", i, "until"), f"{link.until} lies before since, {link.since}. Swap them.")
            for index in link.evidence or ():
                self._check_mention(index, ("links", i, "evidence"))
        for i, action in enumerate(self.actions or ()):
            self._check_offset(action.offset, ("actions", i, "offset"))
            self._check_mention(action.mention, ("actions", i, "mention"))
            lacks_object = action.object is not None and action.object not in ids
            if lacks_object or (action.link is not None and action.link >= len(self.links or ())):
                raise Fault(("actions", i), "it names an object or link that the record lacks. Remove the actions.")
