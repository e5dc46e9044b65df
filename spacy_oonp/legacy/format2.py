"""Add to a component of model format 2 the settings that it took for granted, and the layers that it lacks."""

from typing import Any

import torch
from torch import Tensor, nn

_READING = {
    "pronouns": [],
    "nearest": 0,
    "common_words": [],
    "follows_names": False,
    "given_classes": [],
    "unnamed_links": [],
}


def upgrade_cfg(cfg: dict[str, Any]) -> dict[str, Any]:
    if "window" in cfg:  # an encoder, which keeps to the float vectors that the other components were trained on
        return cfg | {"compact": False}
    if "rival_below" in cfg:  # a span finder, whose reader has not learnt to weigh faint spans or probabilities
        return cfg | {"least": None, "shares_extents": True}
    if "event_labels" in cfg:  # an event tagger, likewise
        return cfg | {"weighs": False}
    cfg = cfg | {"longest": None}  # a reader, which did not note the length of its training texts
    cfg["reading"] = cfg["reading"] | _READING
    if curves := cfg.get("calibration"):  # a reader that began in format 1 has no curve of its own for events
        return cfg | {"calibration": {"event": curves["object"]} | curves}
    return cfg


def added_weights(reader: nn.Module) -> dict[str, Tensor]:
    """The layers that add to a score are zero, so the reader gives what it gave. Further training can use them."""
    fresh = reader.state_dict()
    added = "inline.direct.weight", "inline.labels.weight", "pairs.between.weight"
    silent = {name: torch.zeros_like(fresh[name]) for name in added}
    return silent | {name: fresh[name] for name in ("inline.words.weight", "inline.words.bias")}
