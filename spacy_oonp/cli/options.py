"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

SOME_FAILED = 3  # an exit status: 1 means that the run stopped, and 2 is for a wrong command line

Given = Annotated[
    str,
    typer.Option(
        metavar="STAGES",
        help="Take these from the input instead of predicting them: mentions, events or objects, with commas between.",
    ),
]
Code = Annotated[
    Path | None,
    typer.Option(exists=True, dir_okay=False, help="A Python file to import first, such as one with rules."),
]
GpuId = Annotated[int, typer.Option(help="The GPU to use, or -1 for the CPU.")]

InputFormat = Annotated[
    str | None,
    typer.Option(
        "--from", help="text, jsonl, csv, tsv, xlsx, parquet, pdf, docx, html or spacy. By default each file's own."
    ),
]
TextColumn = Annotated[str, typer.Option(metavar="NAME", help="In a table, the column of texts.")]
IdColumn = Annotated[
    str | None, typer.Option(metavar="NAME", help="In a table, the column of ids. By default id, or else row numbers.")
]
Sheet = Annotated[str | None, typer.Option(metavar="NAME", help="In a workbook, the sheet to read.")]
Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="The encoding of text, CSV and HTML files, such as cp1250. By default it is detected."
    ),
]
