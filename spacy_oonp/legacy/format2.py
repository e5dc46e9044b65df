"""Add to a component of model format 2 the settings that it took for granted."""

from typing import Any


def upgrade_cfg(cfg: dict[str, Any]) -> dict[str, Any]:
    if "window" in cfg:  # an encoder, which keeps to the float vectors that the other components were trained on
        return cfg | {"compact": False}
    if curves := cfg.get("calibration"):  # a reader that began in format 1 has no curve of its own for events
        return cfg | {"calibration": {"event": curves["object"]} | curves}
    return cfg
