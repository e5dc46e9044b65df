"""The default settings of each component, for `nlp.add_pipe` and for training alike."""

from pathlib import Path
from typing import Any

from thinc.api import Config


def component_defaults(name: str, factory: str) -> dict[str, Any]:
    config = Config().from_disk(Path(__file__).with_name(f"{name}.cfg"), interpolate=False)
    return {key: value for key, value in config["components"][factory].items() if key != "factory"}
