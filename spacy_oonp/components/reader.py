"""The `oonp` component."""

import random
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

import catalogue
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_get_examples
from spacy.util import registry
from spacy.vocab import Vocab
from thinc.api import Model
from torch import Tensor

from .. import storage
from ..configs import component_defaults
from ..errors import ModelError, OonpWarning, RuleError
from ..evaluation.calibration import rescore
from ..models.pretrained import ENCODED
from ..models.reader import initialize_reader
from ..models.torch_layer import Job, shim_of
from ..neural.network import Network
from ..neural.objectives import Objective
from ..neural.policy import read
from ..ontology.records import Record
from ..ontology.records.conformance import respell
from ..ontology.records.draft import draft_schema
from ..ontology.schema import Schema
from ..reading.action_space import ActionSpace, action_space_of_labels
from ..reading.anchors import as_anchors
from ..reading.boundaries import sentences
from ..reading.document import Document
from ..reading.names import Lexicon
from ..reading.output import to_record
from ..reading.rollout import rollout
from ..reading.rules import PythonRule
from ..reading.settings import READING, ReadingSettings
from ..reading.spans import is_faint
from ..reading.state import State
from ..reading.string_match import StringMatchPolicy
from ..reading.supervision.noise import add_noise
from ..reading.supervision.parts import whole_length
from ..reading.supervision.reach import fit_reach
from ..values import add_values, require_libraries
from ..values.parsing import parses_values
from . import gold
from .batching import collector_paused, split_by_size
from .clusters import numbered_keys
from .documents import make_document
from .foreign_labels import LabelWatch
from .given import given_of
from .saved_pipe import MODEL_VERSION
from .sources import Sources, Spans
from .torch_pipe import TorchPipe
from .words import forget_words

LONG_TEXT = 1000  # tokens
FAR_LONGER = 5  # times the longest training text
_UNTRAINED = {"is_trained": False, "updates": 0, "calibration": None, "longest": 0}


class Reader(TorchPipe):
    """Reads the mentions and events that earlier components found, and sets `Doc._.ontology`."""

    _defaults = component_defaults("oonp")

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        schema: str | Path | None,
        sources: Sources,
        lexicon: Lexicon,
        rules: Sequence[str],
        actions: bool,
        span_noise: float,
        upstream_rate: float,
        normalize_layout: bool | None,
        objective: Objective,
        scorer: Callable | None,
    ) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.cfg = {"version": MODEL_VERSION, "schema": None, "reading": READING.to_dict(), **_UNTRAINED}
        self.cfg |= {"schema_path": schema and str(schema), "upstream_labels": []}
        self._set_layout(normalize_layout)
        self.sources = sources
        self.lexicon = lexicon
        self.actions = actions
        self.span_noise = span_noise
        self.upstream_rate = upstream_rate
        self.objective = objective
        self.scorer = scorer
        self._schema_path = schema
        self._rules = [_find_rule(name) for name in rules]
        self._action_space: tuple[object, ActionSpace] | None = None
        self._warned: set[str] = set()
        self._label_watch = LabelWatch()
        self.corpus: Sequence[Record] = ()  # set by a lazy corpus, of which `initialize` gets only the first examples

    @property
    def labels(self) -> tuple[str, ...]:
        """The classes, and then the link types. spaCy asks before it loads, so this never reads the schema's file."""
        schema = self.cfg["schema"] or {}
        return (*schema.get("objects", ()), *schema.get("links", ()))

    @property
    def schema(self) -> Schema | None:
        action_space = self.action_space
        return action_space.schema if action_space else None

    @property
    def action_space(self) -> ActionSpace | None:
        """The schema file is read on first use and not before, since a saved pipeline brings its own copy."""
        if self.cfg["schema"] is None and self._schema_path is not None:
            self.cfg["schema"] = Schema.from_file(self._schema_path).to_dict()
        if self.cfg["schema"] is None:
            return None
        if self._action_space is None or self._action_space[0] is not self.cfg["schema"]:
            second_look = shim_of(self.model).options["second_look"]
            action_space = ActionSpace(
                Schema.from_dict(self.cfg["schema"]), self._reading, second_look=second_look, rules=self._rules
            )
            require_libraries(action_space.schema)
            self._action_space = self.cfg["schema"], action_space
        return self._action_space[1]

    @property
    def _reading(self) -> ReadingSettings:
        return ReadingSettings.from_dict(self.cfg["reading"])

    def adjust(self, **settings: Any) -> None:
        """Change those of the `ReadingSettings` that no weight depends on."""
        self.cfg["reading"], self._action_space = self.cfg["reading"] | settings, None

    def use_schema(self, schema: Schema) -> None:
        """A trained reader takes one that differs only in descriptions and in how values are parsed."""
        if shim_of(self.model).module and (trained := self.schema):
            if not trained.differs_only_in_notes(schema):
                raise ModelError(
                    f"{self.name!r} was trained with other classes, properties, links or rules than this schema has. "
                    "Only descriptions and the parsing of values can change afterwards. Train again with it."
                )
            schema = trained.with_notes_of(schema)
        self.cfg["schema"] = schema.to_dict()

    def _after_loading(self) -> None:
        """The file that the saved schema came from may have changed or gone since, so only another path is read."""
        if self.cfg["updates"] == 1:
            self._warn_once(
                f"{self.name!r} was saved after its first update, so it has learnt next to nothing. Training was "
                "stopped early, or never improved on dev. Train it again."
            )
        if self._schema_path is not None and str(self._schema_path) != self.cfg["schema_path"]:
            self.use_schema(Schema.from_file(self._schema_path))
            self.cfg["schema_path"] = str(self._schema_path)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        _ = self.action_space  # reads the schema file, so that its copy is saved
        return super().to_bytes(exclude=exclude)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        _ = self.action_space
        super().to_disk(path, exclude=exclude)

    def document(self, doc: Doc, *, is_train: bool = False) -> Document:
        """The Doc as the reader sees it. In training, its spans may be damaged, or be the earlier stages' guesses."""
        words, mentions = self.words(doc), self.sources.mentions(doc)
        if (action_space := self.action_space) is None:
            labels = tuple(sorted({mention["label"] for mention in mentions}))
            action_space = action_space_of_labels(labels, self._reading)
        text = words.layout.source
        events = self.sources.events(doc, action_space, mentions, len(text))
        if is_train and words.guesses and random.random() < self.upstream_rate:
            mentions, events = self.sources.guessed(doc, words.guesses, mentions, events)
        elif is_train and self.span_noise:
            mentions, events = add_noise(text, words.starts, mentions, events, self.span_noise)
        elif not is_train and self.cfg["is_trained"]:
            mentions = self.sources.with_candidates(doc, mentions)
        anchors = (
            self._anchors(doc, events, action_space.settings, is_train=is_train) if action_space.event_classes else None
        )
        spans = events if anchors is None else as_anchors(anchors)
        if action_space.timed_links:  # such a link is decided while reading, too early to weigh a faint span
            mentions, spans = ([span for span in each if not is_faint(span)] for each in (mentions, spans))
        elif anchors is None:
            spans = [span for span in spans if not is_faint(span)]
        return make_document(
            doc,
            words,
            action_space,
            self.sources,
            self.lexicon,
            mentions=mentions,
            events=spans,
            is_open=anchors is not None,
            is_untrained=not is_train and not self.cfg["is_trained"],
            # In training, the gold mentions stand in for those of the earlier stages.
            may_add=not self.sources.are_mentions_given(doc) or (is_train and bool(self.upstream_rate)),
        )

    def _anchors(self, doc: Doc, events: Spans, settings: ReadingSettings, *, is_train: bool) -> Spans | None:
        """None if the events are to be taken as they are. In training, gold ones are anchors too."""
        if not self.sources.anchors or not (is_train or self.cfg["is_trained"]):
            return None
        if not is_train and self.sources.has_own_events(doc):
            return None
        if self.sources.anchors == "sentences":
            words = self.words(doc)
            places = sentences(words.layout, words.starts, settings.boundary_pattern) if len(words) else []
            events = [{"start": start, "end": end} for start, end in places]
        elif not is_train:
            if (candidates := self.sources.offered(doc, self.sources.events_key)) is None:
                return None
            events = [found.as_span() for found in candidates]
        if self.sources.anchors in ("triggers", "passages"):
            return events
        return events + [span for span in events if not is_faint(span)] * (settings.sharing - 1)

    @collector_paused()
    def predict(self, docs: Iterable[Doc]) -> list[State]:
        docs = list(docs)
        needs_mentions = self.action_space is None or self.action_space.labels
        if needs_mentions and not all(self.sources.has_mentions(doc) for doc in docs if len(doc)):
            self._warn_once(
                f"Nothing before {self.name!r} supplies mentions in {list(self.sources.spans)}, so the ontology is "
                "empty. Add an NER or a ruler before it, or name your span group in its 'spans' setting."
            )
        if (classes := self.cfg["reading"]["given_classes"]) and any("objects" not in given_of(doc) for doc in docs):
            self._warn_once(
                f"{self.name!r} was trained with the objects of {classes} given, and has not learnt to find them. "
                'List them in each record, and use --given objects, or parse_records(nlp, records, given=["objects"]).'
            )
        self._check_clusters_key(docs)
        states = [State(self.document(doc)) for doc in docs]
        if action_space := self.action_space:
            found = {mention["label"] for state in states for mention in state.document.mention_data}
            for message in self._label_watch.warnings(found, action_space.schema, self.cfg["upstream_labels"]):
                self._warn_once(message)
        if not self.cfg["is_trained"]:
            self._warn_once(
                f"The component {self.name!r} is untrained: it joins mentions by their names, and finds no links. "
                "Train it with `oonp train`."
            )
            rollout(states, StringMatchPolicy(self.lexicon))
            return states
        if (longest := self.cfg["longest"]) and any(len(s.document.text) > FAR_LONGER * longest for s in states):
            self._warn_once(
                f"A text is over {FAR_LONGER} times as long as any that {self.name!r} was trained on, which had up to "
                f"{longest:,} characters. Expect more mistakes in it. Train on texts like those that you parse."
            )
        # An empty text still has the object of a document class.
        rollout([state for state in states if not state.document.token_starts], StringMatchPolicy())
        with_spans = [(doc, state) for doc, state in zip(docs, states) if not state.is_read]
        for batch in split_by_size(with_spans, lambda pair: len(pair[0])):
            batch_docs, batch_states = map(list, zip(*batch))
            self.model.predict(self._inputs(batch_docs, partial(read, states=batch_states)))
        return states

    def _check_clusters_key(self, docs: Sequence[Doc]) -> None:
        """A text may have no cluster, so a wrong key shows only where other groups are numbered as clusters are."""
        if key := self.sources.clusters_key:
            for doc in docs:
                if (found := numbered_keys(doc)) and key not in found and key not in doc.spans:
                    self._warn_once(
                        f"No span group is named after the 'clusters_key' of {self.name!r}, {key!r}. If the groups "
                        f"that begin with {min(found)!r} are the clusters, set it to that."
                    )

    @collector_paused()
    def set_annotations(self, docs: Iterable[Doc], states: Sequence[State]) -> None:
        for doc, state in zip(docs, states):
            record = to_record(state, actions=self.actions)
            if curves := self.cfg["calibration"]:
                is_given = self.sources.anchors and not state.anchors  # the curve is for events that it decides
                rescore(record, curves | {"event": [1, 0]} if is_given else curves)
            schema = state.action_space.schema
            add_values(record, schema if parses_values(schema) else None)
            storage.store(doc, record)
            if ENCODED not in self.words(doc).doc.user_data:  # all else that was computed is cheap to compute again
                forget_words(doc)

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None) -> None:
        """Check the examples and size the network. Without any gold the component stays untrained."""
        validate_get_examples(get_examples, "Reader.initialize")
        examples = list(get_examples())
        if not any(map(gold.find_gold, examples)):
            return
        if self.action_space is None:
            self.cfg["schema"] = draft_schema(filter(None, map(gold.find_gold, examples))).to_dict()
        originals = (gold.find_gold(example) for example in examples if gold.COPY not in example.reference.user_data)
        assert self.schema is not None
        records = [respell(record, self.schema) for record in self.corpus or originals if record]
        self.corpus = ()
        reading = fit_reach(READING, records, triggers=self.sources.anchors == "triggers")
        if "objects" in given_of(examples[0].predicted):
            classes = {obj.type for record in records for obj in record.objects or ()}
            named = {name for name, spec in self.schema.objects.items() if not (spec.event or spec.document)}
            reading = replace(reading, given_classes=frozenset(classes & named))
        self.cfg["reading"], self._action_space = reading.to_dict(), None
        action_space = self.action_space
        assert action_space is not None
        gold.check_corpus(examples, action_space, self.objective)
        gold.report_weak(examples, action_space, self.sources)
        seen = {span.label for record in records for span in (*(record.mentions or ()), *record.events())}
        labels = sorted({label.casefold() for label in (*seen, *action_space.labels) if label})
        skipped = action_space.event_classes if self.sources.anchors == "sentences" else ()
        is_long = bool(action_space.document_classes) or mean(len(eg.predicted) for eg in examples) >= LONG_TEXT
        sample, shape = self._sample(examples, nlp), action_space.shape
        initialize_reader(
            self.model, sample, shape, labels, skipped, is_long=is_long, has_pronouns=bool(reading.pronouns)
        )
        upstream = {mention["label"] for eg in examples for mention in self.sources.mentions(eg.predicted)}
        self.cfg |= _UNTRAINED | {"upstream_labels": sorted({*labels, *map(str.casefold, upstream)})}

    def _training_job(self, examples: list[Example]) -> Job | None:
        action_space = gold.require_network(self.action_space if shim_of(self.model).module else None, examples)
        records = [gold.gold_for_update(example, action_space, self.sources, self.objective) for example in examples]
        documents = [self.document(example.predicted, is_train=True) for example in examples]
        pairs = [(document, record) for document, record in zip(documents, records) if document.token_starts]
        if not any(document.steps for document, _ in pairs):
            return None

        step = self.cfg["updates"]
        if self.cfg["longest"] is not None:
            self.cfg["longest"] = max(self.cfg["longest"], *map(whole_length, records))
        self.cfg |= {"is_trained": True, "updates": step + 1, "calibration": None}  # the old curves no longer fit

        def job(network: Network, vectors: Tensor) -> Tensor:
            inline = network.inline(vectors, [document for document, _ in pairs])
            return self.objective.loss(network, inline, pairs, step)

        return job

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        examples = list(examples)
        if stages := sorted({stage for example in examples for stage in self.sources.overruled(example.predicted)}):
            self._warn_once(
                f"The examples give the gold {' and '.join(stages)}, so the reader's scores leave out the mistakes of "
                "the components before it. To score from raw text, use make_example(nlp, record, given=())."
            )
        return super().score(examples, **settings)

    def _warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            warnings.warn(message, OonpWarning, stacklevel=2)


def _find_rule(name: str) -> PythonRule:
    try:
        function: Any = registry.misc.get(name)
    except catalogue.RegistryError:
        raise RuleError(
            f"No rule is registered as {name!r}. Import the module that has @spacy.registry.misc({name!r}) before "
            "loading the pipeline, or pass it with --code."
        ) from None
    return PythonRule(name, function)
