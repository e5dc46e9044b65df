"""Training examples from records, in JSON Lines or in `.spacy` files."""

import random
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import filter_spans

from .. import storage
from ..components.given import UPSTREAM_STAGES, check_given, give
from ..components.gold import COPY
from ..components.reader import Reader
from ..components.span_groups import PARTIAL
from ..convert.event_tables.fields import draft_with_fields
from ..errors import OonpWarning, RecordError
from ..ontology.records import Extent, Record
from ..ontology.records.conformance import respell
from ..ontology.schema import Schema
from ..progress import progress
from ..reading.given_objects import with_given_objects
from ..reading.supervision.located import UNFOUND, is_located
from ..text.keys import name_key
from ..weak_labels.events import with_kinds
from ..weak_labels.locator import locate_records, needs_locating
from .augment.excerpts import outside_events, passages
from .augment.layouts import vary_layout
from .augment.stretches import restrict
from .augment.swapping import Swapper
from .gold_files import read_training
from .long_texts import in_parts
from .streaming import RecordStream, sample_of

# spaCy makes each reader twice, to initialise and to train, and a frozen encoder is too slow to run for both.
_MADE: WeakKeyDictionary[Language, dict[tuple[str, str], list[Example]]] = WeakKeyDictionary()
_STREAMS: WeakKeyDictionary[Language, tuple[object, RecordStream, Swapper]] = WeakKeyDictionary()


def make_example(
    nlp: Language, record: Record | Mapping[str, Any], *, given: Iterable[str] = UPSTREAM_STAGES
) -> Example:
    """An Example whose reference holds the record, and whose predicted Doc holds only the `given` stages.

    The reference also has the mentions in `ents` and `spans["mentions"]`, and the events in `spans["events"]`, for
    the components that predict them. There, a span that misses a token boundary is widened to the tokens it touches.
    """
    record, stages = Record.from_dict(record), check_given(given)
    if "objects" in stages:
        record = with_given_objects(record)
    predicted = nlp.make_doc(record.text)
    reference = predicted.copy()
    give(predicted, record, stages)
    storage.set_ontology(reference, record)
    if record.mentions is not None:
        mentions = [span for m in record.mentions if (span := _widen(reference, m.start, m.end, m.label))]
        reference.spans["mentions"] = mentions
        if is_located(record):
            reference.spans["mentions"].attrs[PARTIAL] = (record.model_extra or {}).get(UNFOUND, [])
        reference.set_ents(filter_spans(mentions))
    if record.event_spans is not None or record.events():
        # spancat cannot learn an empty label, so an event without one has its class.
        classes = {obj.event: obj.type for obj in record.objects or ()}
        events = (
            _widen(reference, event.start, event.end, event.label or classes.get(event.index, ""), str(event.index))
            for event in record.events()
        )
        reference.spans["events"] = [span for span in events if span]
    return Example(predicted, reference)


def _widen(doc: Doc, start: int, end: int, label: str, id: str = "") -> Span | None:
    return doc.char_span(start, end, label, span_id=id, alignment_mode="expand")


def make_corpus(
    path: str | Path | list[str] | None,
    given: list[str],
    swapped_copies: int = 0,
    swap_rate: float = 0.5,
    excerpts: float = 0.0,
    annotated_by: Sequence[str] = (),
    span_labels: list[str] | None = None,
    layout_rate: float = 0.0,
    locate: bool = False,
    outside: float = 0.0,
    stream: str | None = None,
    lazy: bool = False,
    parts: bool = False,
) -> Callable[[Language], Iterator[Example]]:
    """Reads its file once for a pipeline. `given` names the stages that the reader takes from the gold.

    Each record is joined by `swapped_copies` in which a share `swap_rate` of the mentions have other words, so that the
    models learn from context and not from names. A share `excerpts` of those copies also give one event on its own,
    and a share `outside` of these a sentence that lies outside all events. A share `layout_rate` have other line
    breaks or are in capitals.
    The frozen components in `annotated_by` run over the examples once, and not at every update. With `span_labels`,
    `spans["mentions"]` has only the gold mentions with those labels. With `locate`, the values of weak records that
    have no mentions are searched for in their texts, and marked.
    With `parts`, a very long record is cut into several. With `lazy`, each example is made when it is needed, which
    takes `max_epochs = -1`. The records in the file `stream` join those of `path`, and are always lazy.
    """
    settings = repr(
        (given, swapped_copies, swap_rate, excerpts, annotated_by, span_labels, layout_rate, locate, outside, parts)
    )

    def prepared(nlp: Language, sample: list[Record]) -> list[Record]:
        records = read_training(path) if path else []
        if "objects" in given:
            records = list(map(with_given_objects, records))
        for reader in _readers(nlp)[:1] if locate or stream or lazy or parts else ():
            schema = _schemas(nlp, sample or records)[0]
            if reader.schema is None and (stream or lazy):  # it would draft one from the first examples alone
                reader.use_schema(schema := draft_with_fields(records + sample))
            records = [respell(record, schema) for record in records]
            records = locate_records(records, schema, are_given="objects" in given) if locate or stream else records
            if reader.sources.anchors == "tagged_sentences":
                records = [with_kinds(record, schema) for record in records]
        return list(in_parts(records)) if parts else records

    def lazy_corpus(nlp: Language) -> Iterator[Example]:
        if nlp not in _STREAMS or _STREAMS[nlp][0] != (path, stream, settings):
            sample = sample_of(stream) if stream else []
            held = prepared(nlp, sample)
            for reader in _readers(nlp):
                reader.corpus = held + sample
            swapper = Swapper(held + sample, swap_rate, categories=_categories(nlp, sample or held))
            _STREAMS[nlp] = (path, stream, settings), RecordStream(stream, held), swapper
        _, records, swapper = _STREAMS[nlp]
        chance = random.Random(random.random())
        for record in in_parts(records) if parts and stream else records:
            is_copied = random.randint(0, swapped_copies) > 0
            copies = _augment([swapper(record)], excerpts, outside, layout_rate, chance) if is_copied else [record]
            yield from (make_example(nlp, each, given=given) for each in copies)

    def corpus(nlp: Language) -> Iterator[Example]:
        if path is None:
            raise RecordError("The corpus has no path. Set --paths.train and --paths.dev.")
        made, key = _MADE.setdefault(nlp, {}), (str(path), settings)
        if key not in made:
            records = prepared(nlp, [])
            examples = [make_example(nlp, record, given=given) for record in progress(records, "Reading")]
            _count_widened(path, records, examples)
            swapper = Swapper(records, swap_rate, categories=_categories(nlp, records) if swapped_copies else ())
            swapped = map(swapper, progress(records * swapped_copies, "Making copies"))
            for record in _augment(swapped, excerpts, outside, layout_rate, random.Random(0)):
                examples.append(copy := make_example(nlp, record, given=given))
                copy.reference.user_data[COPY] = True
            _annotate(nlp, examples, annotated_by, span_labels)
            made[key] = examples
        return iter(made[key])

    return lazy_corpus if stream or lazy else corpus


def _readers(nlp: Language) -> list[Reader]:
    return [component for _, component in nlp.pipeline if isinstance(component, Reader)]


def _schemas(nlp: Language, records: list[Record]) -> list[Schema]:
    """A reader without one gets its draft here, since located records would show less than the user's do."""
    readers = _readers(nlp)
    for reader in readers:
        if reader.schema is None and any(record.objects and needs_locating(record) for record in records):
            reader.use_schema(draft_with_fields(records))
    return [reader.schema or draft_with_fields(records) for reader in readers]


def _categories(nlp: Language, records: list[Record]) -> list[str]:
    schemas = _schemas(nlp, records)
    properties = (prop for schema in schemas for spec in schema.objects.values() for prop in spec.properties.values())
    return [value for prop in properties for value in prop.values]


def _augment(
    swapped: Iterable[Record], excerpts: float, outside: float, layout_rate: float, chance: random.Random
) -> Iterator[Record]:
    for copy in swapped:
        if chance.random() < layout_rate:
            copy = vary_layout(copy, chance)
        yield copy
        if chance.random() < excerpts and (events := passages(copy)):
            yield _excerpt(copy, chance.choice(events))
            if outside and chance.random() < outside and (stretches := outside_events(copy)):
                yield _excerpt(copy, chance.choice(stretches))


def _excerpt(record: Record, passage: Extent) -> Record:
    return restrict(record, [(passage.start, passage.end)])


def _annotate(nlp: Language, examples: list[Example], components: Sequence[str], labels: list[str] | None) -> None:
    for name in components:
        docs = (example.predicted for example in examples)
        component = nlp.get_pipe(name)
        annotated = component.pipe(docs, batch_size=16) if hasattr(component, "pipe") else map(component, docs)
        for example, doc in zip(progress(examples, f"Running {name}"), annotated):
            example.predicted = doc
    keys = set(map(name_key, labels or ()))
    for example in examples if labels is not None else ():
        group = example.reference.spans.get("mentions")
        spans = [span for span in group or () if name_key(span.label_) in keys]
        example.reference.spans["mentions"] = spans
        example.reference.spans["mentions"].attrs.update({} if group is None else group.attrs)
        if components:  # the reader learns from these, where it is not given all mentions
            found = (_widen(example.predicted, span.start_char, span.end_char, span.label_) for span in spans)
            example.predicted.spans["mentions"] = [span for span in found if span]


def _count_widened(path: object, records: list[Record], examples: list[Example]) -> None:
    missed = [
        (record.id, record.text[mention.start : mention.end])
        for record, example in zip(records, examples)
        for mention in record.mentions or ()
        if not is_located(record) and example.reference.char_span(mention.start, mention.end) is None
    ]
    if missed:
        warnings.warn(
            f"{path}: {len(missed)} gold mention(s) miss a token boundary, the first {missed[0][1]!r} in record "
            f"{missed[0][0]!r}. All are kept: the reader uses their exact offsets, and an NER learns them widened to "
            "whole tokens.",
            OonpWarning,
            stacklevel=2,
        )
