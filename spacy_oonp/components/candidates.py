"""What our span finders and event taggers hand to the reader: all that they found likely, each with its probability.

It is kept in a span group's `attrs`, so it survives saving. Other components see only the spans that are not faint.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, SpanGroup

from ..reading.spans import CERTAINTY, Certainty
from .span_groups import AnchoredGroup

LEAST_PROBABILITY = 0.05  # of a candidate
_OFFERED = "oonp_anchors"  # the key in `attrs`
_FOR_ENTS = "oonp_candidates"  # the empty group that holds them for `doc.ents`, which has no `attrs`


class Candidate(NamedTuple):
    start: int  # characters
    end: int
    label: str
    probability: float = 1.0
    is_faint: bool = False  # under the threshold of the component that found it

    def as_span(self) -> dict[str, Any]:
        """In the form that the reader takes."""
        certainty = Certainty(self.probability, self.is_faint)
        return {"start": self.start, "end": self.end, "label": self.label, CERTAINTY: certainty}


def write_spans(
    doc: Doc, key: str, spans: Sequence[Span], candidates: Iterable[Candidate] | None, **attrs: Any
) -> None:
    """Set `doc.ents` or a span group to `spans`, and offer the reader the candidates."""
    if candidates is not None:
        attrs[_OFFERED] = {"count": len(spans), "spans": list(map(list, candidates))}
    if key != "ents":
        doc.spans[key] = AnchoredGroup(doc, key, spans, attrs)
        return
    doc.set_ents(list(spans))
    if candidates is not None:
        doc.spans[_FOR_ENTS] = SpanGroup(doc, name=_FOR_ENTS, attrs={_OFFERED: attrs[_OFFERED]})


def offered(doc: Doc, key: str) -> list[Candidate] | None:
    """None if the spans are not ours, or if another component has added or removed some since."""
    group = doc.spans.get(_FOR_ENTS if key == "ents" else key)
    if group is None or not (saved := group.attrs.get(_OFFERED)):
        return None
    count = doc.to_array("ENT_IOB").tolist().count(3) if key == "ents" else len(group)  # 3 begins an entity
    return [Candidate(*fields) for fields in saved["spans"]] if saved["count"] == count else None
