"""Choose the components that run before the reader, from what the training records hold."""

import warnings
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import Any

import numpy as np
from spacy.language import Language

from ...components.sources import Sources
from ...components.span_finder import SpanFinder
from ...errors import OonpWarning, TrainingError
from ...ontology.records import Extent, Record
from ...ontology.records.passages import is_passage
from ...ontology.schema import Schema
from ...progress import progress
from ...reading.action_space import ActionSpace
from ...reading.settings import READING
from ...running.parsing import find_reader

OVERLAP_SHARE = 0.005  # fewer overlapping mentions than this are not worth giving up `doc.ents` for
LEAST_RECALL = 0.9  # a label of which a base pipeline finds less is learnt too
TRIED_RECORDS = 200  # at most so many show that
REPLACED = ("oonp", "oonp_events")  # a base pipeline's components that are trained anew
OUR_FACTORIES = (*REPLACED, "oonp_spans", "oonp_encoder")


@dataclass(kw_only=True)
class Stages:
    """The components before the reader, by name, and what it takes from them."""

    base: str | None = None
    frozen: list[str] = field(default_factory=list)  # the components of the base
    new: dict[str, tuple[str, str]] = field(default_factory=dict)  # the factory of each, and the key that it writes
    continued: dict[str, dict[str, Any]] = field(default_factory=dict, repr=False)  # each with its saved config
    spans: list[str] = field(default_factory=lambda: ["ents"])
    anchors: str | None = None
    learnt_labels: list[str] | None = None  # beside a base, the only labels that a span finder learns

    def keep_base(self, path: str, base: Language, *, is_continued: bool) -> set[str]:
        """Keep a pipeline's components, frozen, and read their spans. Returns the labels that they find."""
        replaced = OUR_FACTORIES if is_continued else REPLACED
        self.base = path
        self.frozen = [name for name in base.pipe_names if base.get_pipe_meta(name).factory not in replaced]
        if not is_continued and (dropped := [name for name in base.pipe_names if name not in self.frozen]):
            warnings.warn(
                f"--base {path}: its components {dropped} are left out, and new ones are trained from nothing. A base "
                "only supplies spans: to go on training it, use --start-from.",
                OonpWarning,
                stacklevel=2,
            )
        labels: set[str] = set()
        keys = []
        for name in self.frozen:
            component, assigns = base.get_pipe(name), base.get_pipe_meta(name).assigns
            group = getattr(component, "key", None) if "doc.spans" in assigns else None
            sets_ents = "doc.ents" in assigns or getattr(component, "annotate_ents", False)
            if group or sets_ents:
                keys.append("ents" if sets_ents else str(group))
                labels.update(label.casefold() for label in getattr(component, "labels", ()))
        self.spans = [key for key in dict.fromkeys(keys) if key != "events"]
        return labels

    def often_missed(self, base: Language, records: Sequence[Record]) -> set[str]:
        """The labels whose gold mentions the base often does not touch with a span of that label."""
        if any(record.mentions is None for record in records):  # then no span finder can be trained
            return set()
        sample, found = records[:: ceil(len(records) / TRIED_RECORDS)], defaultdict(list)
        unused = [name for name in base.pipe_names if name not in self.frozen]
        docs = base.pipe((record.text for record in sample), disable=unused, batch_size=16)
        sources = Sources(tuple(self.spans), "events", group_events_by_id=False)
        for record, doc in zip(progress(sample, "Trying the base"), docs):
            spans = [(span["start"], span["end"], span["label"].casefold()) for span in sources.mentions(doc)]
            for mention in record.mentions or ():
                label = mention.label.casefold()
                found[label].append(any(a < mention.end and mention.start < b and own == label for a, b, own in spans))
        return {label for label, hits in found.items() if np.mean(hits) < LEAST_RECALL}

    def find_mentions(self, records: Sequence[Record], schema: Schema, known: Collection[str] | None) -> None:
        """`known` holds the labels that a base pipeline finds well, if there is one. The others are learnt."""
        if known is not None:
            self.learnt_labels = sorted(_labels_to_learn(records, schema, known))
            if self.learnt_labels:
                self.new["oonp_spancat" if "spancat" in self.frozen else "spancat"] = "oonp_spans", "mentions"
                self.spans.append("mentions")
        elif any(record.mentions is None for record in records):
            raise TrainingError(
                "Some training records have no 'mentions', so no NER can be learnt from them. Add the mentions, or "
                "name a pipeline that finds them with --base."
            )
        elif _overlapping(records) <= OVERLAP_SHARE:
            self.new["ner"] = "oonp_spans", "ents"
        else:
            self.new["spancat"], self.spans = ("oonp_spans", "mentions"), ["mentions"]

    def find_events(self, nlp: Language, records: Sequence[Record], schema: Schema) -> None:
        """Passages hold mentions and trigger words do not. Without event spans, each document is one event."""
        events = [(record, span) for record in records for span in record.event_spans or ()]
        if not events or not ActionSpace(schema).event_classes:
            return
        if np.mean([_is_passage(nlp, record, span) for record, span in events]) > 0.5:
            self.new["oonp_events"], self.anchors = ("oonp_events", "events"), "passages"
        else:
            self.new["triggers"], self.anchors = ("oonp_spans", "events"), "triggers"

    def find_sentences(self, records: Sequence[Record]) -> None:
        """Where the records do not say where their events are told. If they have none, no tagger can learn."""
        self.anchors = "sentences"
        if any(record.event_spans for record in records):
            self.new["oonp_events"], self.anchors = ("oonp_events", "events"), "tagged_sentences"

    def continue_from(self, earlier: Language) -> None:
        """Put the earlier pipeline's components in the place of those that the records alone would call for."""
        reader, saved = find_reader(earlier), earlier.config.interpolate()["components"]
        ours = [name for name in earlier.pipe_names if earlier.get_pipe_meta(name).factory in OUR_FACTORIES]
        self.continued = {name: dict(saved[name]) for name in ours if name != reader.name}
        keys = {settings.get("spans_key") for settings in self.continued.values()}
        sources = reader.sources
        if sources.anchors or any(getattr(pipe, "key", None) == sources.events_key for _, pipe in earlier.pipeline):
            keys.add("events")
            tags_events = any(settings.get("mode") == "trained" for settings in self.continued.values())
            self.anchors = sources.anchors or ("passages" if tags_events else None)
        if keys & {"ents", "mentions"}:
            keys |= {"ents", "mentions"}
            self.spans = []
            if self.learnt_labels is not None:
                finders = (pipe for name, pipe in earlier.pipeline if name in ours and isinstance(pipe, SpanFinder))
                learnt = (label for finder in finders if finder.key != "events" for label in finder.labels)
                self.learnt_labels = sorted({*self.learnt_labels, *learnt})
        self.new = {name: finder for name, finder in self.new.items() if finder[1] not in keys}
        self.spans = list(dict.fromkeys([*sources.spans, *self.spans]))


def _labels_to_learn(records: Sequence[Record], schema: Schema, known: Collection[str]) -> set[str]:
    """The labels that the schema reads and the records show, but that a base pipeline lacks."""
    read = set(schema.span_labels())
    lacking = {label for label in read if label.casefold() not in known}
    labels = lacking.intersection(mention.label for record in records for mention in record.mentions or ())
    if read and not labels and lacking == read:
        raise TrainingError(
            f"The base pipeline finds none of the schema's labels {sorted(read)}, and the records have no such "
            "mentions to learn from. List its labels under the schema's 'mentions'."
        )
    if labels and (bare := [record.id for record in records if record.mentions is None]):
        raise TrainingError(
            f"The base pipeline lacks the labels {sorted(labels)}, and record {bare[0]!r} has no 'mentions' to show "
            "where they are. Add its mentions, or first train a base that finds them on the records that have some."
        )
    if lost := sorted(lacking - labels):
        message = f"Neither the base pipeline nor the records have the labels {lost}, so no such span will be found."
        warnings.warn(message, OonpWarning, stacklevel=2)
    return labels


def _is_passage(nlp: Language, record: Record, span: Extent) -> bool:
    """A trigger word may be a mention too, so only shorter mentions count."""
    starts = sorted(m.start for m in record.mentions or () if m.end - m.start < span.end - span.start)
    n_tokens = len(nlp.make_doc(record.text[span.start : span.end]))
    return is_passage(span.start, span.end, n_tokens, starts, READING.max_trigger)


def _overlapping(records: Sequence[Record]) -> float:
    """The share of mentions that begin inside another."""
    inside = total = 0
    for record in records:
        reach = 0
        for start, end in sorted((mention.start, mention.end) for mention in record.mentions or ()):
            inside, total, reach = inside + (start < reach), total + 1, max(reach, end)
    return inside / max(total, 1)
