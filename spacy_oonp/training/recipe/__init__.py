"""Decide how to train on a corpus, and write that down as an ordinary spaCy config."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from thinc.api import Config

from ..gold_files import Paths
from .planning import plan
from .rendering import render


def make_config(
    train: Paths,
    dev: str | Path,
    *,
    extra: Iterable[str | Path] = (),
    overrides: Mapping[str, Any] | None = None,
    **options: Any,
) -> Config:
    """The config that `oonp train` runs, given its `options`. `extra` are partial config files, laid over ours."""
    return render(plan(train, dev, **options), extra, overrides or {})
