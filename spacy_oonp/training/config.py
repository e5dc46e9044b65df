"""Fill an ordinary spaCy config for a corpus."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import spacy
from spacy.language import DEFAULT_CONFIG, Language
from spacy.util import get_lang_class, load_config, load_config_from_str
from thinc.api import Config

from ..components.factories import SCORE_WEIGHTS
from ..components.sources import check_given
from ..configs import read_config
from ..errors import TrainingError
from ..ontology.records import Record
from ..ontology.records.conformance import respell
from ..ontology.records.draft import draft_schema
from ..ontology.schema import Schema
from ..reading.action_space import ActionSpace
from ..reading.supervision.located import is_located
from ..running.parsing import find_reader
from ..validation import unknown
from ..weak_labels.locator import locate_records, needs_locating
from . import continuing, upstream
from .gold_files import Paths, read_held_out, read_training
from .pretrained import ENCODER, Pretrained, add_pretrained, vectors_language
from .schedule import end_on_checkpoint, scale_to_corpus

OBJECTIVES = ("supervised", "reinforce", "hybrid")


def make_config(
    train: Paths,
    dev: str | Path,
    *,
    lang: str | None = None,
    schema: str | Path | None = None,
    given: Iterable[str] = (),
    objective: str | None = None,
    seed: int = 0,
    base: str | None = None,
    encoder: str | None = None,
    freeze_encoder: bool = False,
    encoder_layers: int | None = None,
    encoder_cache: str | Path | None = None,
    vectors: str | None = None,
    start_from: str | Path | None = None,
    extra: Iterable[str | Path] = (),
    overrides: Mapping[str, Any] | None = None,
) -> Config:
    """The config that `oonp train` runs. `extra` are partial config files, laid over ours in turn."""
    stages = check_given(given)
    if start_from and (base or vectors or encoder):
        raise TrainingError("--start-from keeps that pipeline's base, vectors and encoder. Leave their options out.")
    earlier = continuing.load_earlier(start_from) if start_from else None
    declared = Schema.from_file(schema) if schema else find_reader(earlier).schema if earlier else None
    train = str(train) if isinstance(train, str | Path) else list(map(str, train))
    records = read_training(train, declared)
    _check_split(train, records, stages)
    declared = declared or draft_schema(records)
    _check_split(dev, read_held_out(dev, declared), stages)
    if objective and objective.lower() not in OBJECTIVES:
        raise TrainingError(f"Unknown objective {objective!r}. Use one of: {', '.join(OBJECTIVES)}.")
    pretrained = Pretrained(
        vectors=vectors,
        encoder=encoder,
        freeze_encoder=freeze_encoder,
        encoder_layers=encoder_layers,
        encoder_cache=encoder_cache,
    )
    nlp = earlier or _start(lang or (vectors_language(vectors) if vectors and not base else None), base)
    if lang and (base or start_from) and lang.lower() != nlp.lang:
        raise TrainingError(f"--lang is {lang!r}, but {base or start_from} is for {nlp.lang!r}. Leave --lang out.")
    if earlier and continuing.has_other_components(earlier):
        base = str(start_from)
    is_locating = any(record.objects and needs_locating(record) for record in records)
    has_no_spans = is_locating and any(needs_locating(record) and record.event_spans is None for record in records)
    if has_no_spans and "events" in stages:
        raise TrainingError(f"{train}: events are to be given, but its weak records have no 'event_spans'. Add them.")
    if is_locating:
        records = locate_records(records, declared, nlp.make_doc)
        _check_located(train, records)
    objective = (objective or _default_objective(records, declared)).lower()

    config = DEFAULT_CONFIG.merge(nlp.default_config)
    for name in ["training", "reader", *([objective] if objective != "supervised" else [])]:
        config = config.merge(read_config(name))
    config["paths"].update(train=train, dev=str(dev))
    config["system"]["seed"] = seed
    config["nlp"]["lang"] = nlp.lang
    config["components"]["oonp"]["schema"] = str(schema) if schema else None
    config["corpora"]["dev"]["given"] = sorted(stages)

    known = upstream.add_base(config, base, nlp, is_continued=bool(earlier)) if base else None
    records = [respell(record, declared) for record in records]
    if "mentions" not in stages:
        upstream.add_mention_finder(config, records, declared, known)
        config = config.merge(read_config("raw"))
    if is_locating:
        config = config.merge(read_config("located"))
    if has_no_spans and ActionSpace(declared).event_classes:
        config["components"]["oonp"]["anchors"] = "sentences"
    elif "events" not in stages:
        upstream.add_event_finder(config, nlp, records, declared)
    if not earlier:
        if not pretrained.is_fine_tuned:
            upstream.share_encoder(config, narrow=not (encoder or vectors or nlp.vocab.vectors.size))
        config = add_pretrained(config, pretrained, nlp)
    is_encoded = ENCODER in earlier.pipe_names if earlier else freeze_encoder
    scale_to_corpus(config, records, scale_steps=objective != "reinforce", is_encoded=is_encoded)
    if earlier:
        continuing.keep_networks(config, str(start_from), earlier)
    _weigh_scores(config, nlp)
    for path in extra:
        config = config.merge(load_config(path, interpolate=False))
    return _finish(config, overrides or {})


def _default_objective(records: list[Record], schema: Schema) -> str:
    """Values show where things are, but only a reward can teach when a link changes."""
    has_changes = any(link.changes for link in schema.links.values())
    return "hybrid" if any(r.is_weak or (has_changes and is_located(r)) for r in records) else "supervised"


def _check_located(path: Paths, records: list[Record]) -> None:
    if not any(record.mentions for record in records):
        raise TrainingError(
            f"{path}: none of the records' values is in its text, so there is nothing to learn. Write values as the "
            "texts have them, or add those strings as 'aliases'. `oonp check` counts them."
        )


def _finish(config: Config, overrides: Mapping[str, Any]) -> Config:
    for key in overrides:
        section, _, name = key.rpartition(".")
        if section in ("training", "nlp", "system", "paths") and name not in config[section]:
            raise TrainingError(f"--{key}: {unknown('setting', name, config[section])}")
    config = load_config_from_str(config.to_str(interpolate=False), overrides=dict(overrides), interpolate=False)
    end_on_checkpoint(config)
    return config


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


def _weigh_scores(config: Config, base: Language) -> None:
    """The reader's output alone chooses the checkpoint. The stages that we train are shown, and a base's are not."""
    weights: dict[str, float | None] = dict.fromkeys(base.config["training"]["score_weights"])
    for settings in config["components"].values():
        if settings.get("factory") == "oonp_spans":
            weights["ents_f" if settings["spans_key"] == "ents" else f"spans_{settings['spans_key']}_f"] = 0.0
        elif settings.get("factory") == "oonp_events":
            weights["oonp_events_f"] = 0.0
    config["training"]["score_weights"] = weights | SCORE_WEIGHTS
