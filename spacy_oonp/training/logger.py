"""spaCy's console logger, which also says early how long training will take, and finishes the best checkpoint.

A logger is the only part of a config that hears where spaCy saves, and when training ends. With the finishing here,
`spacy train` gives the same model as `oonp train`.
"""

import sys
import time
from collections.abc import Callable
from itertools import pairwise
from math import ceil
from pathlib import Path
from statistics import median
from typing import IO, Any

from spacy.language import Language
from spacy.training.loggers import console_logger_v3
from tqdm import tqdm

LOGGER = "spacy_oonp.Logger.v1"
TIMED_STEPS = range(5, 25)  # the first few are slower


def make_logger(
    progress_bar: str | None = None, console_output: bool = True, output_file: str | None = None
) -> Callable:
    set_up_console = console_logger_v3(progress_bar, console_output, output_file)

    def set_up(nlp: Language, stdout: IO = sys.stdout, stderr: IO = sys.stderr) -> tuple[Callable, Callable]:
        log_to_console, close_console = set_up_console(nlp, stdout, stderr)
        total = nlp.config["training"]["max_steps"]
        times: list[float] = []
        saved: list[Path] = []

        def log(info: dict[str, Any] | None) -> None:
            log_to_console(info)
            if info and "output_path" in info:
                saved.append(Path(info["output_path"]))
            if len(times) <= TIMED_STEPS.stop:
                times.append(time.monotonic())
                if len(times) > TIMED_STEPS.stop and total > TIMED_STEPS.stop and console_output:
                    minutes = median(b - a for a, b in pairwise(times[TIMED_STEPS.start :])) * total / 60
                    tqdm.write(
                        f"Expect about {ceil(minutes)} min for {total:,} updates, or less if dev stops improving.",
                        stdout,
                    )
                    stdout.flush()

        def finish() -> None:
            from .finishing import finish_checkpoint  # not above, since spaCy imports this module for every Language

            close_console()
            if saved and not sys.exception():  # spaCy also calls this where training has failed or was interrupted
                finish_checkpoint(saved[0].with_name("model-best"), nlp)

        return log, finish

    return set_up
