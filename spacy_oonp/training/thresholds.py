"""Choose how readily spans, events and links are accepted, on development records. Weak ones will do."""

from collections.abc import Sequence
from functools import cache
from statistics import mean

from spacy.language import Language

from .. import storage
from ..components.reader import Reader
from ..components.span_finder import SpanFinder
from ..evaluation.metrics import score_records
from ..ontology.records import Record

MAX_RECORDS = 300
LEAST_GAIN = 0.1  # points; less is taken for chance
# Each is changed in turn, a step at a time, for as long as that helps.
CANDIDATES = {
    "threshold": (0.1, 0.15, 0.25, 0.4, 0.55, 0.7, 0.85),
    "link_lean": (-1.5, -0.75, 0.0, 0.5, 1.0, 1.5, 2.25),
    "event_lean": (-1.5, -0.75, 0.0, 0.5, 1.0, 1.5, 2.25),
    "further_lean": (-2.0, -1.25, -0.5, 0.0, 0.5, 1.0, 1.75),
}
_SCORES = ("fact_f1", "link_f1")  # the first alone would favour names that have no right link
_DEFAULT = 3  # the position of each one's value in training


def choose_thresholds(nlp: Language, reader: Reader, gold: Sequence[Record], *, overlap: bool) -> dict[str, float]:
    """Sets them, and returns each span finder's new threshold by its name."""
    gold = gold[:MAX_RECORDS]
    finders = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, SpanFinder) and pipe.key in reader.sources.spans]
    finders = [pipe for pipe in finders if pipe.name not in nlp.config["training"]["frozen_components"]]
    repeated = [pipe.name for pipe in (*finders, reader)]
    docs = list(nlp.pipe((record.text for record in gold), disable=repeated))

    def apply(positions: tuple[int, ...]) -> None:
        chosen = {name: values[i] for (name, values), i in zip(CANDIDATES.items(), positions)}
        threshold = chosen.pop("threshold")
        reader.adjust(**chosen)
        for finder in finders:
            finder.threshold = threshold

    @cache
    def score(positions: tuple[int, ...]) -> float:
        apply(positions)
        for finder in finders:
            for doc in docs if finder.key == "ents" else ():
                doc.set_ents([])
            finder.set_annotations(docs, finder.predict(docs))
        reader.set_annotations(docs, reader.predict(docs))
        found = [{**(storage.get_ontology(doc) or {}), "id": record.id} for doc, record in zip(docs, gold)]
        scores = score_records(gold, found, overlap=overlap)
        return mean([scores[name] for name in _SCORES if name in scores] or [0.0])

    best = (_DEFAULT,) * len(CANDIDATES)
    for axis, values in enumerate(CANDIDATES.values()):
        for step in (1, -1):
            while 0 <= best[axis] + step < len(values):
                trial = (*best[:axis], best[axis] + step, *best[axis + 1 :])
                if score(trial) < score(best) + LEAST_GAIN:
                    break
                best = trial
    apply(best)
    return {finder.name: finder.threshold for finder in finders}
