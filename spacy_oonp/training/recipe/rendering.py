"""Write a recipe down as a spaCy config. The template beside this file holds the settings that it does not vary."""

import json
from collections.abc import Iterable, Mapping
from math import ceil
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from spacy.language import DEFAULT_CONFIG
from spacy.util import load_config, load_config_from_str
from thinc.api import Config

from ...components.factories import SCORE_WEIGHTS
from ...configs import component_defaults
from ...errors import TrainingError
from ...running.parsing import find_reader
from ...validation import unknown
from ..pretrained import ENCODER
from .planning import Recipe

# The first updates move every weight by the full rate, which would damage a trained network. So where training goes
# on from one, the rate starts at zero. The first checkpoint is then that pipeline, and only a better one replaces it.
WARMUP_STEPS = 100
# The settings of an earlier reader that are kept.
_CONTINUED_SETTINGS = (
    "model",
    "label_map",
    "group_mentions_by_id",
    "clusters_key",
    "events_key",
    "group_events_by_id",
    "rules",
    "actions",
)


def render(recipe: Recipe, extra: Iterable[str | Path], overrides: Mapping[str, Any]) -> Config:
    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), undefined=StrictUndefined, trim_blocks=True)
    templates.filters["json"] = lambda value: json.dumps(value).replace("$", "$$")
    names, nlp = _pipeline(recipe), recipe.nlp
    text = templates.get_template("config.cfg.jinja").render(
        vars(recipe), pipeline=names, spans_defaults=component_defaults("oonp_spans")
    )
    config = DEFAULT_CONFIG.merge(nlp.default_config).merge({"components": _default_components(recipe)})
    config = config.merge(Config().from_str(text, interpolate=False))
    config["training"]["score_weights"] = _score_weights(config, recipe)
    if recipe.stages.base or recipe.start_from:
        config["nlp"]["tokenizer"] = nlp.config["nlp"]["tokenizer"]
    if recipe.start_from:
        reader = nlp.config.interpolate()["components"][find_reader(nlp).name]
        config["components"]["oonp"] |= {name: reader[name] for name in _CONTINUED_SETTINGS}
    for path in extra:
        config = config.merge(load_config(path, interpolate=False))
    for key in overrides:
        section, _, name = key.rpartition(".")
        if section in ("training", "nlp", "system", "paths") and name not in config[section]:
            raise TrainingError(f"--{key}: {unknown('setting', name, config[section])}")
    config = load_config_from_str(config.to_str(interpolate=False), overrides=dict(overrides), interpolate=False)
    _end_on_checkpoint(config["training"])
    if recipe.start_from or recipe.objective != "reinforce":
        _schedule_rate(config["training"], WARMUP_STEPS if recipe.start_from else 0)
    return config


def _pipeline(recipe: Recipe) -> list[str]:
    stages = recipe.stages
    encoder = [ENCODER] if recipe.pretrained.encoder or ENCODER in stages.continued else []
    ours = [*encoder, *stages.new, *(name for name in stages.continued if name != ENCODER), "oonp"]
    if taken := set(ours).intersection(stages.frozen):
        raise TrainingError(f"The base pipeline has a component named {min(taken)!r}, as one of ours is. Rename it.")
    return [*stages.frozen, *ours]


def _default_components(recipe: Recipe) -> dict[str, Any]:
    new = {name: factory for name, (factory, _) in recipe.stages.new.items()} | {"oonp": "oonp"}
    return {name: {"factory": kind, **component_defaults(kind)} for name, kind in new.items()} | recipe.stages.continued


def _score_weights(config: Config, recipe: Recipe) -> dict[str, float | None]:
    """The reader's output alone chooses the checkpoint. The stages that we train are shown, and a base's are not."""
    weights: dict[str, float | None] = dict.fromkeys(recipe.nlp.config["training"]["score_weights"])
    of_spans = 0.0 if recipe.has_dev_spans else None
    for settings in config["components"].values():
        if settings.get("factory") == "oonp_spans":
            weights["ents_f" if settings["spans_key"] == "ents" else f"spans_{settings['spans_key']}_f"] = of_spans
        elif settings.get("factory") == "oonp_events":
            weights["oonp_events_f"] = of_spans
    weights |= SCORE_WEIGHTS | {"oonp_order_acc": of_spans}
    return weights | {"oonp_link_f1": None} | {f"oonp_{name}": 1 / len(recipe.metrics) for name in recipe.metrics}


def _end_on_checkpoint(training: dict[str, Any]) -> None:
    """spaCy saves model-best only where it evaluates, so the last step must be such a one."""
    steps, every = training["max_steps"], training["eval_frequency"]
    if isinstance(steps, int) and isinstance(every, int) and min(steps, every) > 0:
        checkpoints = ceil(steps / every)
        training["eval_frequency"] = ceil(steps / checkpoints)
        training["max_steps"] = training["eval_frequency"] * checkpoints


def _schedule_rate(training: dict[str, Any], warmup_steps: int) -> None:
    """The learning rate rises from zero for `warmup_steps`, and then falls to zero by the last update."""
    if isinstance(rate := training["optimizer"].get("learn_rate"), float) and training["max_steps"]:
        training["optimizer"]["learn_rate"] = {
            "@schedules": "warmup_linear.v1",
            "initial_rate": rate,
            "warmup_steps": warmup_steps,
            "total_steps": max(training["max_steps"], 2 * warmup_steps),
        }
