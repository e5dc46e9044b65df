"""The default settings of each component, for `nlp.add_pipe` and for training alike."""

from pathlib import Path
from typing import Any

from thinc.api import Config


def component_defaults(factory: str) -> dict[str, Any]:
    return Config().from_disk(Path(__file__).with_name(f"{factory}.cfg"), interpolate=False)[factory]
