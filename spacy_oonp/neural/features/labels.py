"""Which labels the mentions in and around a sentence have. Only readers of format 2 that learnt from values ask."""

from collections import Counter
from collections.abc import Iterable

from ...reading.objects import ObjectState
from ...reading.state import State
from .bits import Values, sparse


def add_labels(row: Values, state: State, step: int, event: ObjectState | None) -> Values:
    """`row` describes an option for the span at `step`, which concerns `event` if that is not new."""
    found, span = sparse(row), state.document.steps[step]
    if state.anchors and span.is_event:
        held = state.anchors.labels
        sentences = {state.document.steps[step].sentence for step in event.steps} if event else ()
        places: dict[str, Iterable[int | None]] = {
            "anchor": [span.sentence],
            "event": sentences,
            "around": [span.sentence - 1, span.sentence + 1],
            "text": [None],
        }
        for place, own in places.items():
            counts = sum((held[sentence] for sentence in own if sentence in held), Counter[str]())
            found.update((f"{place} holds {label}", count) for label, count in counts.items())
    return found
