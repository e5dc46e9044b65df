"""A property's values as an Ontology hands them out: each with its evidence and, in a history, with its times."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..errors import OonpError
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
class Period:
    """One entry of a property's history. `value` is None where the text does not name it."""

    property: str
    value: str | None
    since: int | None
    until: int | None
    score: float | None = field(compare=False)
    parsed: Parsed = field(compare=False, repr=False)
    mention: TextSpan | None = field(compare=False, repr=False)  # what the value is copied from
    evidence: list[TextSpan] = field(compare=False, repr=False)

    def holds_at(self, offset: int) -> bool:
        return (self.since or 0) <= offset and (self.until is None or offset < self.until)

    def __str__(self) -> str:
        return f"{self.property} = {'(unnamed)' if self.value is None else repr(self.value)}"


def read_values(prop: Data, mentions: list[TextSpan]) -> Iterator[Value]:
    """Those that hold at the end."""
    for entry in prop.get("values", [prop]):
        text, mention = _text_and_mention(entry, mentions)
        if text is not None:
            yield Value(text, entry.get("score"), mention, Parsed(*map(entry.get, PARSED_KEYS)))


def read_history(name: str, prop: Data, mentions: list[TextSpan]) -> Iterator[Period]:
    for entry in prop["history"]:
        text, mention = _text_and_mention(entry, mentions)
        yield Period(
            property=name,
            value=text,
            since=entry["since"],
            until=entry.get("until"),
            score=entry.get("score"),
            parsed=Parsed(*map(entry.get, PARSED_KEYS)),
            mention=mention,
            evidence=[mentions[i] for i in entry.get("evidence") or ()],
        )


def without_times(name: str, value: Value) -> Period:
    """The value of a property that has no history."""
    evidence = [value.evidence] if value.evidence else []
    return Period(name, value.text, None, None, value.score, value.parsed, value.evidence, evidence)


def _text_and_mention(entry: Data, mentions: list[TextSpan]) -> tuple[str | None, TextSpan | None]:
    mention = mentions[entry["mention"]] if "mention" in entry else None
    return entry.get("value", mention and mention.text), mention
