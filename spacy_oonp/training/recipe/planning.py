"""Work out the recipe from the corpus and the options of `oonp train`."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.util import get_lang_class

from ...components.given import check_given
from ...convert.event_tables.fields import draft_with_fields
from ...errors import TrainingError
from ...ontology.records import Record
from ...ontology.records.conformance import respell
from ...ontology.schema import Schema
from ...reading.action_space import ActionSpace
from ...reading.given_objects import with_given_objects
from ...reading.supervision.located import is_located
from ...running.parsing import find_reader
from ...schedule import Schedule, plan_schedule
from ...text.scripts import count_words
from ...weak_labels.locator import locate_records, needs_locating
from ..continuing import load_earlier
from ..gold_files import Paths, read_held_out, read_training
from ..long_texts import count_parts
from ..pretrained import ENCODER, Pretrained
from ..streaming import SAMPLE_SIZE, RecordStream, sample_of
from .stages import OUR_FACTORIES, Stages

OBJECTIVES = ("supervised", "reinforce", "hybrid")


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """Every decision about a training run. `pprint` shows it."""

    train: str | list[str]
    stream: str | None  # a file of a teacher's records, which is too large to hold
    dev: str
    has_dev_spans: bool  # whether the development records say where anything stands
    metrics: list[str]  # their mean on the development records chooses the checkpoint and the thresholds
    schema: str | None
    given: list[str]
    seed: int
    objective: str
    locates: bool  # whether the values of weak records have to be searched for in their texts
    cuts_long_texts: bool
    stages: Stages
    pretrained: Pretrained
    schedule: Schedule
    start_from: str | None
    nlp: Language = field(repr=False)  # the pipeline to go on from, the base, or a blank one


def plan(
    train: Paths,
    dev: str | Path,
    *,
    lang: str | None = None,
    schema: str | Path | None = None,
    given: Iterable[str] = (),
    objective: str | None = None,
    seed: int = 0,
    base: str | None = None,
    start_from: str | Path | None = None,
    stream: str | Path | None = None,
    anchors: str | None = None,
    **knowledge: Any,
) -> Recipe:
    """`knowledge` holds the options of `Pretrained`. `stream` and `anchors` are a teacher's, in distilling."""
    given, pretrained = check_given(given), Pretrained(**knowledge)
    if start_from and (base or pretrained.vectors or pretrained.encoder):
        raise TrainingError("--start-from keeps that pipeline's base, vectors and encoder. Leave their options out.")
    if objective and objective.lower() not in OBJECTIVES:
        raise TrainingError(f"Unknown objective {objective!r}. Use one of: {', '.join(OBJECTIVES)}.")
    earlier = load_earlier(start_from) if start_from else None
    declared = Schema.from_file(schema) if schema else find_reader(earlier).schema if earlier else None
    paths = str(train) if isinstance(train, str | Path) else list(map(str, train))
    records = read_training(train, declared)
    n_streamed = len(RecordStream(stream)) if stream else 0
    if not stream:
        _check_split(train, records, given)
    declared = declared or draft_with_fields(records)
    _check_split(dev, held_out := read_held_out(dev, declared), given)
    nlp = earlier or _start(lang or pretrained.language, base)
    if lang and (base or start_from) and lang.lower() != nlp.lang:
        raise TrainingError(f"--lang is {lang!r}, but {base or start_from} is for {nlp.lang!r}. Leave --lang out.")
    if earlier and any(earlier.get_pipe_meta(name).factory not in OUR_FACTORIES for name in earlier.pipe_names):
        base = str(start_from)

    pretrained = pretrained.checked(nlp)

    locates = any(record.objects and needs_locating(record) for record in records)
    lacks_events = locates and any(needs_locating(record) and record.event_spans is None for record in records)
    if lacks_events and "events" in given:
        raise TrainingError(f"{train}: events are to be given, but its weak records have no 'event_spans'. Add them.")
    if locates:
        records = locate_records(records, declared, are_given="objects" in given, keep=True)
        if declared.span_labels():
            _check_located(train, records)
    records = [respell(record, declared) for record in (*records, *(sample_of(stream) if stream else ()))]
    if "objects" in given:
        records = list(map(with_given_objects, records))
    action_space = ActionSpace(declared)
    cuts_long_texts = not (action_space.timed_links or action_space.changing)
    parts = [count_parts(record) if cuts_long_texts else 1 for record in records]
    n_records = sum(parts) + max(n_streamed - SAMPLE_SIZE, 0)
    objective = (objective or _default_objective(records, declared)).lower()

    stages = Stages()
    known = stages.keep_base(base, nlp, is_continued=bool(earlier)) if base else None
    if "mentions" not in given and declared.span_labels():
        if known and not earlier:
            known -= stages.often_missed(nlp, records)
        stages.find_mentions(records, declared, known)
    if (lacks_events or anchors in ("sentences", "tagged_sentences")) and action_space.event_classes:
        stages.find_sentences(records)
    elif "events" not in given:
        stages.find_events(nlp, records, declared)
    if earlier:
        stages.continue_from(earlier)
    schedule = plan_schedule(
        n_records,
        sum(len(record.mentions or ()) for record in records) / sum(parts),
        sum(count_words(record.text) for record in records) / sum(parts),
        objective=objective,
        finds_mentions="mentions" not in given,
        locates=locates,
        is_encoded=bool(pretrained.encoder) or ENCODER in stages.continued,
        is_tuned=bool(pretrained.tune_layers),
        is_continued=bool(earlier),
        is_streamed=bool(stream),
        has_base=bool(base),
        parts_of_text=sum(parts) / len(parts),
    )
    return Recipe(
        train=paths,
        stream=str(stream) if stream else None,
        has_dev_spans=any(record.mentions is not None for record in held_out),
        metrics=_metrics(declared, held_out),
        dev=str(dev),
        schema=str(schema) if schema else None,
        given=sorted(given),
        seed=seed,
        objective=objective,
        locates=locates,
        cuts_long_texts=cuts_long_texts,
        stages=stages,
        pretrained=pretrained,
        schedule=schedule,
        start_from=str(start_from) if start_from else None,
        nlp=nlp,
    )


def _default_objective(records: list[Record], schema: Schema) -> str:
    """Values show where things are, but if links have no times, only a reward can teach when they change."""
    has_changes = any(link.changes for link in schema.links.values())
    has_times = any(link.since is not None for record in records for link in record.links or ())
    needs_reward = (has_changes and not has_times if is_located(record) else record.is_weak for record in records)
    return "hybrid" if any(needs_reward) else "supervised"


def _metrics(schema: Schema, held_out: list[Record]) -> list[str]:
    """Facts alone would favour names that have no right link, and say nothing of times or of later mentions."""
    metrics = ["link_f1"] if schema.links else []
    if any(record.has_histories for record in held_out):
        metrics.append("change_f1")
    if not metrics and any(len(obj.mentions or ()) > 1 for record in held_out for obj in record.objects or ()):
        metrics.append("conll_f1")
    return ["fact_f1", *metrics]


def _check_located(path: Paths, records: list[Record]) -> None:
    if not any(record.mentions for record in records):
        raise TrainingError(
            f"{path}: none of the records' values is in its text, so there is nothing to learn. Write values as the "
            "texts have them, or add those strings as 'aliases'. `oonp check` counts them."
        )


def _check_split(path: Paths, records: list[Record], given: frozenset[str]) -> None:
    if not any(record.objects for record in records):
        raise TrainingError(f"{path}: none of its {len(records)} records has gold 'objects'. Use annotated records.")
    if "mentions" in given and (bare := [record.id for record in records if record.mentions is None]):
        raise TrainingError(f"{path}: mentions are to be given, but record {bare[0]!r} has no 'mentions'. Add them.")


def _start(lang: str | None, base: str | None) -> Language:
    """The base pipeline, or a blank one."""
    if base:
        try:
            return spacy.load(base)
        except (OSError, ValueError) as error:
            raise TrainingError(f"--base {base}: {str(error).strip().splitlines()[0]}") from None
    if not lang:
        raise TrainingError("Name the language with --lang, such as en or zh, or a pipeline with --base.")
    try:
        language = get_lang_class(lang.lower())
    except ImportError:
        raise TrainingError(f"spaCy has no language {lang!r}. Use a code such as en or zh, or xx for any.") from None
    try:
        return language()
    except ImportError as error:  # a tokenizer that needs a package of its own
        raise TrainingError(f"--lang {lang}: {error}") from None
