"""What `train` and `distill` share: further options that override the config, and the run itself."""

import gc
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import OonpError

if TYPE_CHECKING:
    from thinc.api import Config


def read_overrides(command: str, arguments: Sequence[str]) -> dict[str, Any]:
    from spacy.cli._util import parse_config_overrides

    for argument in arguments:
        if argument.startswith("--") and "." not in argument.partition("=")[0]:
            raise OonpError(f"There is no option {argument}. See oonp {command} --help.")
    quiet = {} if sys.stderr.isatty() else {"training.logger.progress_bar": None}
    return quiet | parse_config_overrides(list(arguments))


def run_training(config: "Config", folder: Path, *, gpu_id: int = -1) -> None:
    from spacy.cli.train import train

    from ..training.finishing import finish_checkpoint
    from ..training.logger import LOGGER

    gc.set_threshold(100_000)  # rollouts make many small objects, and each full collection walks all examples
    config.to_disk(folder / "config.cfg", interpolate=False)
    train(folder / "config.cfg", folder, use_gpu=gpu_id)
    if config["training"]["logger"]["@loggers"] != LOGGER:
        finish_checkpoint(folder / "model-best")
