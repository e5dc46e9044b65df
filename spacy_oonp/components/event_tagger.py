"""The trainable `oonp_events`: each clause is outside any event, continues one, or starts one."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from spacy.language import Language
from spacy.scorer import PRFScore
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model
from torch import Tensor
from torch.nn import functional

from ..configs import component_defaults
from ..errors import TrainingError
from ..evaluation.matching import overlap
from ..legacy.passages import Format1Decoder
from ..models.torch_layer import Job, build_module, shim_of
from ..neural.layers import as_index
from ..neural.taggers import UnitTagger
from ..reading.passages import CONTINUE, EVENT_SETTINGS, OUTSIDE, START, PassageDecoder, Passages
from .batching import split_by_size
from .candidates import Candidate, write_spans
from .event_splitter import trimmed_span
from .saved_pipe import MODEL_VERSION
from .span_groups import covering_span
from .torch_pipe import TorchPipe
from .words import Words


class Tagged(NamedTuple):
    events: Passages
    anchors: list[Candidate] | None  # what the reader is to decide among, if anything


def _in_characters(words: Words, found: Passages) -> Passages:
    return [(*words.offsets(first, stop), label) for first, stop, label in found]


def _trimmed(doc: Doc, found: Passages) -> list[Span]:
    spans = (covering_span(doc, *event) for event in found)
    return [kept for span in spans for kept in trimmed_span(doc, span.start, span.end, span.label_)]


class EventTagger(TorchPipe):
    _defaults = component_defaults("oonp_events")
    _by_word = False

    def __init__(self, vocab: Vocab, model: Model, name: str, *, spans_key: str, normalize_layout: bool | None) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.key = spans_key
        self.cfg = {"version": MODEL_VERSION, "event_labels": [], "weighs": True, **EVENT_SETTINGS}
        self._decoder = PassageDecoder
        self._set_layout(normalize_layout)

    def _after_loading(self) -> None:
        self._decoder = PassageDecoder if self.cfg.get("proposes", True) else Format1Decoder

    @property
    def tags(self) -> list[int | str]:
        """What each output stands for."""
        return [*range(START), *self.cfg["event_labels"]]

    def _units(self, words: Words) -> list[int]:
        return self._decoder(self.cfg).units(words.layout.text, words.layout.to_clean(words.starts))

    def _score(self, tagger: UnitTagger, vectors: Tensor, units: Sequence[list[int]]) -> Tensor:
        shifts = np.cumsum([0, *(cuts[-1] for cuts in units)])
        starts = np.array([cut + shift for cuts, shift in zip(units, shifts) for cut in cuts[:-1]])
        return tagger(vectors, starts, [len(cuts) - 1 for cuts in units])

    def predict(self, docs: Iterable[Doc]) -> list[Tagged]:
        if shim_of(self.model).module is None:
            raise TrainingError(f"{self.name!r} is untrained. Train it, or set its mode to 'paragraph' or 'pattern'.")
        found: list[Tagged] = []
        for batch in split_by_size(docs, len):
            words = [self.words(doc) for doc in batch]
            units = list(map(self._units, words))
            scores = np.zeros((0, len(self.tags)))
            if any(map(len, words)):
                logits = self.model.predict(self._inputs(batch, partial(self._score, units=units)))
                scores = self._probabilities(logits)
            found += self._decode_all(words, units, scores)
        return found

    def _probabilities(self, logits: Tensor) -> np.ndarray:
        return torch.softmax(logits.detach(), dim=1).cpu().numpy()

    def _decode_all(self, words: Sequence[Words], units: Sequence[list[int]], scores: np.ndarray) -> list[Tagged]:
        """Each text's events, in characters."""
        parts = np.split(scores, np.cumsum([len(cuts) - 1 for cuts in units])[:-1])
        return list(map(self._decode, words, units, parts))

    def _decode(self, words: Words, cuts: list[int], scores: np.ndarray) -> Tagged:
        decoder = self._decoder(self.cfg)
        events = decoder.events(cuts, scores)
        if (anchors := decoder.anchors(cuts, scores, events)) is None:
            return Tagged(_in_characters(words, events), None)
        candidates = [Candidate(*anchor) for anchor in _in_characters(words, anchors)]
        if self.cfg["weighs"]:
            candidates = [
                found._replace(probability=decoder.probability(cuts, scores, anchor), is_faint=anchor not in events)
                for found, anchor in zip(candidates, anchors)
            ]
        return Tagged(_in_characters(words, events), candidates)

    def set_annotations(self, docs: Iterable[Doc], found: Sequence[Tagged]) -> None:
        for doc, (events, anchors) in zip(docs, found):
            trimmed = [
                anchor._replace(start=span.start_char, end=span.end_char)
                for anchor in anchors or ()
                for span in _trimmed(doc, [anchor[:3]])
            ]
            write_spans(doc, self.key, _trimmed(doc, events), None if anchors is None else trimmed)

    def _gold(self, example: Example) -> Passages:
        """The reference's events, in the words of the predicted Doc."""
        starts = self.words(example.predicted).starts
        spans = example.reference.spans.get(self.key, ())
        return sorted((bisect_left(starts, s.start_char), bisect_left(starts, s.end_char), s.label_) for s in spans)

    def _tags(self, example: Example, cuts: list[int]) -> list[int]:
        """A unit belongs to the event that holds its middle."""
        middles = [(start + end - 1) / 2 for start, end in pairwise(cuts)]
        tags = [OUTSIDE] * len(middles)
        for start, end, label in self._gold(example):
            first, stop = bisect_left(middles, start), bisect_left(middles, end)
            if first < stop and label in self.cfg["event_labels"]:
                tags[first:stop] = [START + self.cfg["event_labels"].index(label)] + [CONTINUE] * (stop - first - 1)
        return tags

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None) -> None:
        validate_get_examples(get_examples, "EventTagger.initialize")
        examples = list(get_examples())
        if not (labels := {label for example in examples for *_, label in self._gold(example)}):
            raise TrainingError(
                f"No example has events in reference.spans[{self.key!r}], so {self.name!r} has nothing to learn. Add "
                "event_spans to the records, or set its mode to 'paragraph' or 'pattern'."
            )
        self.cfg.pop("proposes", None)
        self.cfg["event_labels"], self._decoder = sorted(labels), PassageDecoder
        build_module(self.model, self._sample(examples, nlp), n_tags=len(self.tags), by_word=self._by_word)

    def _training_job(self, examples: list[Example]) -> Job | None:
        words = [self.words(example.predicted) for example in examples]
        if not any(map(len, words)):
            return None
        units = list(map(self._units, words))

        def job(tagger: UnitTagger, vectors: Tensor) -> Tensor:
            logits = self._score(tagger, vectors, units)
            for each, (events, anchors) in zip(words, self._decode_all(words, units, self._probabilities(logits))):
                each.guesses[self.key] = [Candidate(*event) for event in events] if anchors is None else anchors
            return self._loss(logits, examples, units)

        return job

    def _loss(self, logits: Tensor, examples: list[Example], units: list[list[int]]) -> Tensor:
        # A reference without the span group says nothing about events; cross_entropy ignores -100.
        tags = [
            tag if self.key in example.reference.spans else -100
            for example, cuts in zip(examples, units)
            for tag in self._tags(example, cuts)
        ]
        return functional.cross_entropy(logits, as_index(tags, logits), reduction="sum")

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, float]:
        """An event is found if a predicted one shares more than half of their text with it."""

        def extents(spans: Iterable[Span]) -> list[tuple[int, int]]:
            return [(span.start_char, span.end_char) for span in spans]

        total = PRFScore()
        for example in examples:
            if self.key in example.reference.spans:
                gold, found = (extents(doc.spans.get(self.key, ())) for doc in (example.reference, example.predicted))
                right = sum(any(overlap(event, other) > 0.5 for other in found) for event in gold)
                total += PRFScore(tp=right, fp=len(found) - right, fn=len(gold) - right)
        return {"oonp_events_p": total.precision, "oonp_events_r": total.recall, "oonp_events_f": total.fscore}
