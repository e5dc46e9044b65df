"""Get gold records out of Examples, and stop a training run that could learn nothing."""

import warnings
from collections import Counter
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from spacy.tokens import Doc
from spacy.training import Example
from wasabi import msg

from .. import storage
from ..errors import OonpWarning, TrainingError
from ..neural.objectives import Objective, Reinforce
from ..ontology.records import Record
from ..ontology.records.conformance import conform
from ..reading.action_space import ActionSpace
from ..reading.document import Document
from ..text.layout import LAYOUT, Layout
from ..weak_labels.placement import Placement
from .sources import Sources

COPY = "oonp_copy"  # in the user_data of a reference that the corpus reader made from another
_LONGEST_KEPT = 10_000  # characters of JSON; parsed, a record takes some twenty times as much memory

_NO_GOLD = (
    "The example {text!r} has no gold ontology. Its record needs 'objects' (an empty list if there are none). Make "
    "examples with spacy_oonp.make_example, or read them with the reader spacy_oonp.Corpus.v1; spacy.Corpus.v1 drops "
    "the gold when it has max_length, gold_preproc or an augmenter, and so does a DocBin without store_user_data."
)


# For each reference Doc, the JSON that was last parsed, and its record.
_PARSED: WeakKeyDictionary[Doc, tuple[str, Record]] = WeakKeyDictionary()


def find_gold(example: Example) -> Record | None:
    """The reference's record, if it has one that lists its objects."""
    doc = example.reference
    stored = "".join(data for _, data in storage.stored_parts(doc))
    known, record = _PARSED.get(doc, (None, None))
    if known != stored:
        ontology = storage.get_ontology(doc)
        record = None if ontology is None else Record.from_dict(ontology)
        if record and len(stored) <= _LONGEST_KEPT:
            _PARSED[doc] = stored, record
    return record if record and record.objects is not None else None


def require_network(action_space: ActionSpace | None, examples: Sequence[Example]) -> ActionSpace:
    if action_space is not None:
        return action_space
    if find_gold(examples[0]) is None:
        raise TrainingError(_NO_GOLD.format(text=examples[0].text[:40]))
    raise TrainingError("The reader has no network yet. Call nlp.initialize(lambda: examples) before nlp.update.")


def _gold(example: Example, action_space: ActionSpace, objective: Objective) -> Record:
    if (record := find_gold(example)) is None:
        raise TrainingError(_NO_GOLD.format(text=example.text[:40]))
    objective.check(record)
    return conform(record, action_space.schema)


def gold_for_update(example: Example, action_space: ActionSpace, sources: Sources, objective: Objective) -> Record:
    record, doc = _gold(example, action_space, objective), example.predicted
    if len(doc) and not sources.has_mentions(doc):
        missing = "mentions"
    elif len({span.index for span in record.events()}) > 1 and not sources.has_events(doc):
        missing = "events"
    else:
        return record
    raise TrainingError(
        f"Nothing supplies {missing} for the example {record.text[:40]!r}, so the reader has no spans to learn from. "
        f'Give the gold ones (given = ["{missing}"] in spacy_oonp.Corpus.v1 or make_example), or list the component '
        "that finds them in [training] annotating_components."
    )


def check_corpus(examples: Sequence[Example], action_space: ActionSpace, objective: Objective) -> None:
    """Raise if there is nothing to learn."""
    if action_space.changing and isinstance(objective, Reinforce):
        raise TrainingError(
            f"A reward alone cannot teach when {action_space.changing[0].name!r} changes. Use the objective "
            "supervised, or hybrid for weak records."
        )
    labels: set[str] = set()
    has_objects = is_upstream = False
    for example in examples:  # one at a time, since parsed records take much memory
        record = _gold(example, action_space, objective)
        labels.update(mention.label for mention in record.mentions or ())
        has_objects |= bool(record.objects)
        is_upstream |= (
            record.mentions is None
            or any(not obj.mentions for obj in record.objects or () if obj.given)
            or bool(record.event_spans or action_space.document_classes)
        )
    if not has_objects:
        raise TrainingError(f"None of the {len(examples)} training records has an object. Train on annotated records.")
    if not is_upstream and not any(action_space.classes_of(label) for label in labels):
        raise TrainingError(
            f"No span in the training records has a label that the schema reads. They have {sorted(labels)}, and it "
            f"reads {action_space.labels}. Correct the schema's 'mentions', or add spans to the records."
        )


def report_weak(examples: Sequence[Example], action_space: ActionSpace, sources: Sources) -> None:
    """Print how many of the weak records' values the reader's spans hold, and warn of events that have no place."""
    counts: Counter[str] = Counter()
    crowded = []
    for example in examples:
        record, doc = find_gold(example), example.predicted
        if not record or not record.is_weak or COPY in example.reference.user_data:
            continue
        data = conform(record, action_space.schema).to_dict()
        if (mentions := sources.mentions(doc) if sources.has_mentions(doc) else data.get("mentions")) is None:
            continue
        events = data.get("event_spans") or sources.events(doc, action_space, mentions, len(record.text))
        document = Document(
            action_space, Layout(record.text, LAYOUT), doc.to_array("IDX").tolist() or [0], mentions, events
        )
        counts.update(Placement(record, action_space.schema, document).outcomes())
        if len(events) <= 1 < sum(action_space.schema.objects[obj.type].event for obj in record.objects or ()):
            crowded.append(record.id)
    if counts:
        found = ", ".join(f"{counts[name]} {name}" for name in ("matched", "ambiguous", "absent"))
        msg.info(f"Values of weak records in their texts: {found}")
    if crowded:
        warnings.warn(
            f"{len(crowded)} weak record(s), the first {crowded[0]!r}, list several events where the text is read as "
            "one, so the others cannot be learnt. Add 'event_spans' to them; oonp_events finds some by rule.",
            OonpWarning,
            stacklevel=2,
        )
