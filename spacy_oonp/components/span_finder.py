"""The `oonp_spans` component: finds mentions or trigger words, by scoring every run of words for each label."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import accumulate
from typing import Any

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

from ..configs import component_defaults
from ..errors import TrainingError
from ..models.torch_layer import Job, build_module, shim_of
from ..neural.likelihood import UNLISTED_WEIGHT, any_place_loss
from ..neural.taggers import SpanTagger
from ..text.keys import words_key
from .batching import collector_paused, split_by_size
from .candidates import LEAST_PROBABILITY, Candidate, write_spans
from .saved_pipe import MODEL_VERSION
from .span_groups import PARTIAL, covering_span
from .torch_pipe import TorchPipe
from .words import Words

COVERED = 99.8  # percent of gold spans that are no longer than the longest run that is scored
RIVAL_BELOW = 0.8  # in a span group, a span that overlaps a likelier one with its label needs this probability
LONG_SPAN = 24  # tokens; with runs this long, their ends are matched by vectors of this size

Run = tuple[int, int, int]  # a place among the logits: the first token, the label and the length less one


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
        self.cfg = {"version": MODEL_VERSION, "labels": [], "rival_below": RIVAL_BELOW, "least": LEAST_PROBABILITY}
        self.cfg["shares_extents"] = True  # whether one run of words may have two labels
        self._set_layout(normalize_layout)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    @collector_paused()
    def predict(self, docs: Iterable[Doc]) -> list[list[Candidate]]:
        if shim_of(self.model).module is None:
            raise TrainingError(f"{self.name!r} is untrained. Train it with `oonp train`.")
        found: list[list[Candidate]] = []
        for batch in split_by_size(docs, len):
            words = [self.words(doc) for doc in batch]
            if not (counts := [len(each) for each in words if len(each)]):
                found += [[] for _ in batch]
                continue
            logits = self.model.predict(self._inputs(batch, partial(SpanTagger.__call__, counts=counts)))
            found += self._decode(words, logits)
        return found

    @property
    def _least_logit(self) -> float:
        """Of a candidate. A finder of format 2 has no `least`, and offers nothing under its threshold."""
        return logit(min(self.cfg["least"] or 1, self.threshold))

    def _decode(self, words: Sequence[Words], logits: Tensor) -> list[list[Candidate]]:
        """The likeliest spans first, each unless it clashes with one that is taken. A faint one clashes with any."""
        values = logits.cpu().numpy()
        above = np.flatnonzero(values > self._least_logit)
        places, scores = np.transpose(np.unravel_index(above, values.shape)), expit(values.ravel()[above]).tolist()
        bases = [0, *accumulate(map(len, words))]
        owners = np.searchsorted(bases, places[:, 0], "right") - 1
        found: list[list[Candidate]] = [[] for _ in words]
        taken: dict[int | None, set[int]] = defaultdict(set)  # tokens by their label, and under None with any label
        is_flat, runs = self.key == "ents", set()
        for score, (first, label, more), owner in sorted(zip(scores, places.tolist(), owners.tolist()), reverse=True):
            tokens, is_faint = range(first, first + more + 1), score <= self.threshold
            is_free = taken[None if is_flat or is_faint else label].isdisjoint(tokens)
            if tokens in runs and not self.cfg["shares_extents"]:
                continue
            if is_free or not (is_flat or is_faint or score < self.cfg["rival_below"]):
                runs.add(tokens)
                taken[None].update(tokens)
                taken[label].update(tokens)
                start, end = words[owner].offsets(first - bases[owner], tokens.stop - bases[owner])
                found[owner].append(Candidate(start, end, self.cfg["labels"][label], score, is_faint))
        return list(map(sorted, found))

    def set_annotations(self, docs: Iterable[Doc], found: Sequence[list[Candidate]]) -> None:
        for doc, candidates in zip(docs, found):
            # As with spaCy's NER, what an earlier component found stays.
            preset = doc.ents if self.key == "ents" else ()
            for ent in preset:
                candidates = [c for c in candidates if c.end <= ent.start_char or ent.end_char <= c.start]
            spans = [covering_span(doc, *c[:3]) for c in candidates if not c.is_faint]
            offers = self._offers(candidates) if self.cfg["least"] or self.key == "events" else None
            if self.key == "ents":
                write_spans(doc, self.key, [*preset, *filter_spans(_beside(spans, preset))], offers)
            else:
                scores = [c.probability for c in candidates if not c.is_faint]
                write_spans(doc, self.key, spans, offers, scores=scores)

    def _offers(self, candidates: list[Candidate]) -> list[Candidate]:
        """A finder of format 2 offers its spans as certain, as its reader has learnt them."""
        return candidates if self.cfg["least"] else [Candidate(*found[:3]) for found in candidates]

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
        by_text = list(map(self._gold, examples))
        if not (gold := [span for spans in by_text for span in spans]):
            raise TrainingError(f"No example has {self.key!r}, so {self.name!r} has nothing to learn. Add such spans.")
        self.cfg["labels"] = sorted({label for *_, label in gold})
        self.cfg["shares_extents"] = any(len({span[:2] for span in spans}) < len(set(spans)) for spans in by_text)
        max_length = int(np.percentile([stop - first for first, stop, _ in gold], COVERED)) + 1
        sizes = {"n_labels": len(self.cfg["labels"]), "max_length": max_length}
        build_module(self.model, self._sample(examples, nlp), **sizes, rank=LONG_SPAN if max_length >= LONG_SPAN else 0)

    def _training_job(self, examples: list[Example]) -> Job | None:
        words = [self.words(example.predicted) for example in examples]
        if not (counts := [len(each) for each in words if len(each)]):
            return None
        shape = sum(counts), len(self.cfg["labels"]), shim_of(self.model).cfg["max_length"]
        bases = accumulate(map(len, words), initial=0)
        wanted = [runs for example, base in zip(examples, bases) for runs in self._wanted(example, base, shape)]
        weights = self._weights(examples, list(map(len, words)), [run for runs in wanted for run in runs], shape[2])
        places = [np.ravel_multi_index(np.transpose(runs), shape) for runs in wanted]

        def job(tagger: SpanTagger, vectors: Tensor) -> Tensor:
            logits = tagger(vectors, counts)
            if (logits > self._least_logit).sum() < len(logits):  # not at the very start, when most runs would pass
                for each, found in zip(words, self._decode(words, logits.detach())):
                    each.guesses[self.key] = self._offers(found)
            return any_place_loss(logits, places, weights)

        return job

    def _wanted(self, example: Example, base: int, shape: tuple[int, int, int]) -> list[list[Run]]:
        """Each gold span on its own. In a weak record, all places of one string together."""
        words, is_weak = self.words(example.predicted), _is_partial(example)
        runs: dict[object, list[Run]] = defaultdict(list)
        for first, stop, label in dict.fromkeys(self._gold(example)):
            if label in self.cfg["labels"] and stop - first <= shape[2]:
                key = words_key(words.doc[first:stop].text) if is_weak else (first, stop)
                runs[label, key].append((base + first, self.cfg["labels"].index(label), stop - first - 1))
        return list(runs.values())

    def _weights(self, examples: list[Example], counts: list[int], gold: list[Run], max_length: int) -> np.ndarray:
        """Each run's weight as a negative, [first token, label, length - 1]. One that touches gold counts fully."""
        is_partial = np.repeat(list(map(_is_partial, examples)), counts)
        is_known = np.repeat([self._spans(example.reference) is not None for example in examples], counts)
        weights = is_known[:, None].astype(np.float32)
        if is_partial.any():
            is_marked = np.zeros(len(weights) + max_length, dtype=bool)
            for first, _, more in gold:
                is_marked[first : first + more + 1] = True
            runs = np.lib.stride_tricks.sliding_window_view(is_marked, max_length)[: len(weights)]
            is_sure = np.logical_or.accumulate(runs, axis=1) | ~is_partial[:, None]
            weights = weights * np.where(is_sure, 1, UNLISTED_WEIGHT).astype(np.float32)
        is_found = [[label not in _unfound(example) for label in self.cfg["labels"]] for example in examples]
        return weights[:, None] * np.repeat(is_found, counts, axis=0)[:, :, None]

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


def _beside(spans: Sequence[Span], others: Sequence[Span]) -> list[Span]:
    """The spans that share no token with the others. A merged token may hold words of both."""
    taken = {token for other in others for token in range(other.start, other.end)}
    return [span for span in spans if taken.isdisjoint(range(span.start, span.end))]


def _is_partial(example: Example) -> bool:
    group = example.reference.spans.get("mentions")
    return group is not None and PARTIAL in group.attrs


def _unfound(example: Example) -> list[str]:
    """The labels of values that may stand anywhere in the text, so that no run is a sure negative for them."""
    return example.reference.spans["mentions"].attrs[PARTIAL] if _is_partial(example) else []
