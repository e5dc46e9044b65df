"""Choose how readily spans, events and links are accepted, on development records. Weak ones will do."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from .. import storage
from ..components.given import check_given, give
from ..components.reader import Reader
from ..components.span_finder import SpanFinder
from ..evaluation.intervals import count_by_document, resample
from ..evaluation.metrics import Comparison
from ..ontology.records import Record
from ..progress import progress

MAX_RECORDS = 300
# A change is kept if it gains in this share of the bootstrap's draws. A gain in one document alone does not.
CONFIDENCE = 0.75
# Each is changed in turn, a step at a time, for as long as that helps.
CANDIDATES = {
    "threshold": (0.1, 0.15, 0.25, 0.4, 0.55, 0.7, 0.85),
    "link_lean": (-1.5, -0.75, 0.0, 0.5, 1.0, 1.5, 2.25),
    "event_lean": (-1.5, -0.75, 0.0, 0.5, 1.0, 1.5, 2.25),
    "further_lean": (-2.0, -1.25, -0.5, 0.0, 0.5, 1.0, 1.75),
}
_METRICS = ("fact_f1", "link_f1", "change_f1", "conll_f1")


def choose_thresholds(
    nlp: Language, reader: Reader, gold: Sequence[Record], *, given: Iterable[str], overlap: bool
) -> dict[str, float]:
    """Sets them, starting from those that the pipeline has. Returns each span finder's threshold by its name."""
    gold, stages = gold[:MAX_RECORDS], check_given(given)
    finders = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, SpanFinder) and pipe.key in reader.sources.spans]
    finders = [pipe for pipe in finders if pipe.name not in nlp.config["training"]["frozen_components"]]

    weights = nlp.config["training"]["score_weights"]
    metrics = [name for name in _METRICS if weights.get(f"oonp_{name}")] or ["fact_f1"]  # as for the checkpoint

    def prepare(record: Record) -> Doc:
        give(doc := nlp.make_doc(record.text), record, stages)
        return doc

    repeated = [pipe.name for pipe in (*finders, reader)]
    docs = list(nlp.pipe(map(prepare, progress(gold, "Reading dev")), disable=repeated))
    best = {name: reader.cfg["reading"][name] for name in CANDIDATES if name != "threshold"}
    if finders:
        best["threshold"] = finders[0].threshold

    def apply(*, threshold: float = 0.0, **leans: float) -> None:
        reader.adjust(**leans)
        for finder in finders:
            finder.threshold = threshold

    @cache
    def scores(**settings: float) -> np.ndarray:
        apply(**settings)
        for finder in finders:
            for doc in docs if finder.key == "ents" else ():
                doc.set_ents([])
            finder.set_annotations(docs, finder.predict(docs))
        reader.set_annotations(docs, reader.predict(docs))
        found = (Record.from_dict(storage.get_ontology(doc) or {}) for doc in docs)
        counts = count_by_document(
            Comparison(*pair, overlap=overlap, schema=reader.schema) for pair in zip(gold, found)
        )
        return np.mean([resample(counts[name]) for name in metrics], axis=0)

    decides_events = reader.sources.anchors and "events" not in stages
    matters = {
        "threshold": finders and "mentions" not in stages,
        "link_lean": reader.action_space and reader.action_space.slots,
        "event_lean": decides_events,
        "further_lean": decides_events,
    }
    for name in progress([name for name in CANDIDATES if matters[name]], "Choosing thresholds", unit="settings"):
        higher = [value for value in CANDIDATES[name] if value > best[name]]
        lower = [value for value in reversed(CANDIDATES[name]) if value < best[name]]
        for values in (higher, lower):
            for value in values:
                if np.mean(scores(**best | {name: value}) > scores(**best)) < CONFIDENCE:
                    break
                best[name] = value
    apply(**best)
    return {finder.name: finder.threshold for finder in finders}
