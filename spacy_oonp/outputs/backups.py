"""Keep what is replaced. The folder is hidden, so that commands which read a whole folder pass over it."""

import filecmp
import shutil
import warnings
from itertools import count
from pathlib import Path

from ..errors import OonpWarning

BACKUPS = ".oonp-backups"


def keep(path: Path) -> None:
    """Keep a copy of a file, or move a folder away, and say where. Backups are numbered, and none is ever deleted."""
    folder = path.parent / BACKUPS
    folder.mkdir(exist_ok=True)
    backups = (folder / f"{path.name}.{number}" for number in count(1))
    backup = next(backup for backup in backups if not backup.exists() or same_content(backup, path))
    if path.is_dir():
        path.rename(backup)
    elif not backup.exists():
        shutil.copy2(path, backup)
    warnings.warn(f"{path} is replaced. The earlier one is kept as {backup}", OonpWarning, stacklevel=1)


def same_content(one: Path, other: Path) -> bool:
    filecmp.clear_cache()  # The cache goes by size and time, and a quick rerun can leave both as they were.
    return one.is_file() and other.is_file() and filecmp.cmp(one, other, shallow=False)
