"""A document as an annotation tool wrote it, before anything is checked. Every format is read into this."""

from dataclasses import dataclass, field
from typing import Any

Offsets = tuple[int, int]

# Stand-ins for labels that the tools let an annotator leave empty.
UNLABELLED_SPAN = "SPAN"
UNLABELLED_LINK = "related"


@dataclass
class AnnotatedSpan:
    id: str
    where: str
    label: str
    fragments: list[Offsets]
    quote: str | None = None
    cluster: int | None = None  # spans of one cluster are one object, and never join another
    same_as: str | None = None  # the span that this one gives a further label
    kb_id: str | None = None


@dataclass
class Event:
    id: str
    where: str
    label: str
    trigger: str


@dataclass
class Relation:
    where: str
    label: str
    source: str
    target: str
    is_identity: bool = False
    is_property: bool = False  # the target's text is a value of the source
    evidence: list[str] | None = None  # ids of spans; the two ends if absent


@dataclass
class Attribute:
    where: str
    name: str
    subject: str
    value: str


@dataclass
class Note:
    """Free text or a database reference. Records have no field for it, so it goes to `meta`."""

    where: str
    subject: str
    content: dict[str, Any]


@dataclass
class AnnotatedText:
    id: int | str | None
    where: str
    text: str
    spans: list[AnnotatedSpan] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    attributes: list[Attribute] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    meta: dict[str, Any] = field(default_factory=dict)
    carried: dict[str, Any] | None = None  # what `oonp export` stored beside it, in the form of `carried.Carried`
    is_corrected: bool = True  # false for one of our own exports that nobody has edited
    links_are_known: bool = True
    counts_code_points: bool = False  # known for certain, so no other way is tried
    counted_in_browser: bool = False  # such offsets are UTF-16 units unless the text shows otherwise
