"""The `oonp_spans` component: finds mentions or trigger words, by scoring every run of words for each label."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, logit
from spacy.language import Language
from spacy.scorer import PRFScore, get_ner_prf
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_get_examples
from spacy.util import filter_spans
from spacy.vocab import Vocab
from thinc.api import Model
from torch import Tensor
from torch.nn import functional

from ..configs import component_defaults
from ..errors import TrainingError
from ..models.torch_layer import Job, build_module, shim_of
from ..neural.layers import to_device_of
from ..neural.taggers import SpanTagger
from ..reading.supervision.located import CUE
from .batching import collector_paused, split_by_size
from .saved_pipe import MODEL_VERSION
from .span_groups import CUES, PARTIAL, AnchoredGroup, anchor_attrs, covering_span
from .torch_pipe import TorchPipe
from .words import Words

COVERED = 99.8  # percent of gold spans that are no longer than the longest run that is scored
UNMARKED_WEIGHT = 0.3  # of a run that touches no gold span, where the gold may lack some
RIVAL_BELOW = 0.8  # in a span group, a span that overlaps a likelier one with its label needs this probability


class Found(NamedTuple):
    start: int  # characters
    end: int
    label: str
    score: float


class SpanFinder(TorchPipe):
    """With the key "ents" it writes spans that never overlap to `doc.ents`, and with any other a span group."""

    _defaults = component_defaults("oonp_spans")

    def __init__(
        self, vocab: Vocab, model: Model, name: str, *, spans_key: str, threshold: float, normalize_layout: bool | None
    ) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.key = spans_key
        self.threshold = threshold
        self.cfg = {"version": MODEL_VERSION, "labels": [], "rival_below": RIVAL_BELOW}
        self._set_layout(normalize_layout)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(label for label in self.cfg["labels"] if not label.startswith(CUE))

    @collector_paused()
    def predict(self, docs: Iterable[Doc]) -> list[list[Found]]:
        if shim_of(self.model).module is None:
            raise TrainingError(f"{self.name!r} is untrained. Train it with `oonp train`.")
        found: list[list[Found]] = []
        for batch in split_by_size(docs, len):
            words = [self.words(doc) for doc in batch]
            if not (counts := [len(each) for each in words if len(each)]):
                found += [[] for _ in batch]
                continue
            logits = self.model.predict(self._inputs(batch, partial(SpanTagger.__call__, counts=counts)))
            found += self._decode(words, logits)
        return found

    def _decode(self, words: Sequence[Words], logits: Tensor) -> list[list[Found]]:
        """The likeliest spans first, each unless it clashes with one that is taken."""
        values = logits.cpu().numpy()
        above = np.flatnonzero(values > logit(self.threshold))
        places, scores = np.transpose(np.unravel_index(above, values.shape)), expit(values.ravel()[above]).tolist()
        bases = [0, *accumulate(map(len, words))]
        owners = np.searchsorted(bases, places[:, 0], "right") - 1
        found: list[list[Found]] = [[] for _ in words]
        taken: set[tuple[int, int]] = set()
        is_flat = self.key == "ents"
        for score, (first, label, more), owner in sorted(zip(scores, places.tolist(), owners.tolist()), reverse=True):
            cells = [(token, 0 if is_flat else label) for token in range(first, first + more + 1)]
            if taken.isdisjoint(cells) or (not is_flat and score >= self.cfg["rival_below"]):
                taken.update(cells)
                first -= bases[owner]
                start, end = words[owner].offsets(first, first + more + 1)
                found[owner].append(Found(start, end, self.cfg["labels"][label], score))
        return list(map(sorted, found))

    def set_annotations(self, docs: Iterable[Doc], found: Sequence[list[Found]]) -> None:
        has_cues = any(label.startswith(CUE) for label in self.cfg["labels"])
        for doc, spans in zip(docs, found):
            if has_cues:
                cues = [covering_span(doc, *span[:3]) for span in spans if span.label.startswith(CUE)]
                doc.spans[CUES] = AnchoredGroup(doc, CUES, cues)
                spans = [span for span in spans if not span.label.startswith(CUE)]
            made = [covering_span(doc, start, end, label) for start, end, label, _ in spans]
            if self.key != "ents":
                attrs = {"scores": [span.score for span in spans]}
                attrs |= anchor_attrs(made, spans) if self.key == "events" else {}
                doc.spans[self.key] = AnchoredGroup(doc, self.key, made, attrs)
                continue
            preset = doc.ents  # as with spaCy's NER, what an earlier component found stays
            free = [span for span in made if not any(e.start < span.end and span.start < e.end for e in preset)]
            doc.set_ents([*preset, *filter_spans(free)])

    def _spans(self, doc: Doc) -> Iterable[Span] | None:
        """None if the Doc does not say where they are."""
        if self.key == "ents":
            return doc.ents if doc.has_annotation("ENT_IOB") else None
        return doc.spans.get(self.key)

    def _gold(self, example: Example) -> list[tuple[int, int, str]]:
        words = self.words(example.predicted)
        spans = [(*words.touched_by(span), span.label_) for span in self._spans(example.reference) or () if len(span)]
        return [span for span in spans if span[0] < span[1]]

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None) -> None:
        validate_get_examples(get_examples, "SpanFinder.initialize")
        examples = list(get_examples())
        if not (gold := [span for example in examples for span in self._gold(example)]):
            raise TrainingError(f"No example has {self.key!r}, so {self.name!r} has nothing to learn. Add such spans.")
        self.cfg["labels"] = sorted({label for *_, label in gold})
        max_length = int(np.percentile([stop - first for first, stop, _ in gold], COVERED)) + 1
        build_module(self.model, self._sample(examples, nlp), n_labels=len(self.cfg["labels"]), max_length=max_length)

    def _training_job(self, examples: list[Example]) -> Job | None:
        words = [self.words(example.predicted) for example in examples]
        if not (counts := [len(each) for each in words if len(each)]):
            return None
        numbers = {label: number for number, label in enumerate(self.cfg["labels"])}
        truth = np.zeros((sum(counts), len(numbers), shim_of(self.model).cfg["max_length"]), dtype=np.float32)
        for example, base in zip(examples, np.cumsum([0, *map(len, words)])):
            for first, stop, label in self._gold(example):
                if label in numbers and stop - first <= truth.shape[2]:
                    truth[base + first, numbers[label], stop - first - 1] = 1
        weights = self._weights(examples, list(map(len, words)), truth)

        def job(tagger: SpanTagger, vectors: Tensor) -> Tensor:
            logits = tagger(vectors, counts)
            if (logits > 0).sum() < len(logits):  # not at the very start, when most runs would pass
                for each, found in zip(words, self._decode(words, logits.detach())):
                    each.guesses[self.key] = [{"start": s.start, "end": s.end, "label": s.label} for s in found]
            return functional.binary_cross_entropy_with_logits(
                logits, to_device_of(truth, logits), to_device_of(weights, logits), reduction="sum"
            )

        return job

    def _weights(self, examples: list[Example], counts: list[int], truth: np.ndarray) -> np.ndarray:
        """How much each run counts, [first token, 1, length - 1]."""
        groups = [example.reference.spans.get("mentions") for example in examples]
        is_partial = np.repeat([group is not None and PARTIAL in group.attrs for group in groups], counts)
        is_known = np.repeat([self._spans(example.reference) is not None for example in examples], counts)
        weights = is_known[:, None].astype(np.float32)
        if is_partial.any():
            is_marked = np.zeros(len(truth) + truth.shape[2], dtype=bool)
            for first, _, more in np.argwhere(truth):
                is_marked[first : first + more + 1] = True
            runs = np.lib.stride_tricks.sliding_window_view(is_marked, truth.shape[2])[: len(truth)]
            is_sure = np.logical_or.accumulate(runs, axis=1) | ~is_partial[:, None]
            weights = weights * np.where(is_sure, 1, UNMARKED_WEIGHT).astype(np.float32)
        return weights[:, None]

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        """Under the names that spaCy's `ner` and `spancat` use."""
        if self.key == "ents":
            return get_ner_prf(examples)
        total = PRFScore()
        for example in examples:
            if self.key in example.reference.spans:
                groups = (doc.spans.get(self.key, ()) for doc in (example.predicted, example.reference))
                total.score_set(
                    *({(span.start_char, span.end_char, span.label_) for span in group} for group in groups)
                )
        return {f"spans_{self.key}_{name}": value for name, value in total.to_dict().items()}
