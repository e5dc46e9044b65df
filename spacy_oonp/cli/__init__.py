"""The `oonp` command. Each module in `commands` holds one function of its own name, which is one subcommand."""

import functools
import io
import sys
import warnings
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import typer

from ..errors import OonpError
from ..outputs import STANDARD_OUTPUT, reserving_standard_output
from .commands.check import check
from .commands.convert import convert
from .commands.distill import distill
from .commands.evaluate import evaluate
from .commands.export import export
from .commands.init import init
from .commands.label import label
from .commands.parse import parse
from .commands.review import review
from .commands.train import train
from .commands.view import view

_OUTPUT_OPTIONS = ("output", "predictions", "report", "schema_output")


def _with_plain_errors(command: Callable[..., None]) -> Callable[..., None]:
    """Print bad input and warnings as one message each, with no traceback or source line."""

    @functools.wraps(command)
    def run(*args: Any, **kwargs: Any) -> None:
        # Redirected on Windows, it has a code page that lacks most scripts. Python itself does this for stderr.
        if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
            sys.stdout.reconfigure(errors="backslashreplace")
        outputs = [Path(kwargs[name]) for name in _OUTPUT_OPTIONS if kwargs.get(name)]
        try:
            with (
                warnings.catch_warnings(),
                reserving_standard_output() if STANDARD_OUTPUT in outputs else nullcontext(),
            ):
                warnings.showwarning = lambda message, *_, **__: typer.secho(
                    f"Warning: {message}", fg="yellow", err=True
                )
                command(*args, **kwargs)
        except BrokenPipeError:
            raise
        except (OonpError, OSError) as error:
            typer.secho(f"Error: {error}", fg="red", err=True)
            raise typer.Exit(1) from None

    return run


app = typer.Typer(name="oonp", no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def _describe() -> None:
    """Turn documents into structured records."""


for _command in (check, convert, distill, evaluate, export, init, label, parse, review, train, view):
    # These hand the options that they do not know to spaCy, as overrides of the config.
    _settings = {"allow_extra_args": True, "ignore_unknown_options": True} if _command in (distill, train) else None
    app.command(context_settings=_settings)(_with_plain_errors(_command))


def main() -> None:
    app(prog_name="oonp")
