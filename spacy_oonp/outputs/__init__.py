"""The one rule for whatever is written to disk.

1. Nothing is written over an input, nor over a file of another kind.
2. An output replaces its own kind only once it is complete. A run that fails or yields nothing leaves the old one.
3. A replaced file that may have been edited by hand moves to `.oonp-backups` beside it, and a warning says where.
4. A write that fails names its path.

An output of one file may be "-", for standard output.

A command checks all its outputs before it starts to work, and then writes each through a stage:

    check_outputs((scores, kinds.SCORES), (report, kinds.PAGE), inputs=[gold])
    write_text(scores, text, kinds.SCORES)
    with staged_file(report, kinds.PAGE) as file: ...
    with staged_folder(tables, kinds.CSV_TABLES, inputs=[gold]) as folder: ...
"""

from . import kinds
from .checking import check_not_input, check_outputs, is_empty, naming_failures
from .kinds import Kind
from .staging import move_in, staged_checkpoints, staged_file, staged_folder, write_text
from .streams import STANDARD_OUTPUT, is_stream, open_stream, reserving_standard_output

__all__ = [
    "STANDARD_OUTPUT",
    "Kind",
    "check_not_input",
    "check_outputs",
    "is_empty",
    "is_stream",
    "kinds",
    "move_in",
    "naming_failures",
    "open_stream",
    "reserving_standard_output",
    "staged_checkpoints",
    "staged_file",
    "staged_folder",
    "write_text",
]
