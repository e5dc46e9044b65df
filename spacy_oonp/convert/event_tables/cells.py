"""The values in one cell of a table of events."""

import re
from functools import cached_property
from typing import Any

from ...inputs.tables.placeholders import may_be_placeholder
from ...ontology.schema import Schema
from ...text.keys import name_key
from ...text.search import TextSearch

_LIST_MARKS = re.compile("[;|\n；、]")  # not the comma of "Aldous, Dominic" or "1,200"


def as_text(value: Any) -> str:
    """A spreadsheet keeps 17 as 17.0."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else " ".join(str(value).split())


class CellReader:
    """Reads the cells of one document's rows. The document's text settles what a cell alone leaves open."""

    def __init__(self, text: str, separator: str | None, schema: Schema | None) -> None:
        self._text, self._separator, self._schema = text, separator, schema

    def split(self, cell: Any) -> list[str]:
        if isinstance(cell, list):
            parts = cell
        elif not isinstance(cell, str):
            parts = [cell]
        elif self._separator:
            parts = cell.split(self._separator)
        else:
            parts = _LIST_MARKS.split(cell) if self._is_list(cell) else [cell]
        return [text for text in map(as_text, parts) if text]

    def is_placeholder(self, value: str, column: str | None) -> bool:
        """`column` is None for the column of types."""
        if not may_be_placeholder(value) or self._is_declared(value, column):
            return False
        # "Nan" and "NA" can be names, and then the text writes them in the same way.
        is_name = value.isalpha() and value[0].isupper()
        return not (is_name and re.search(rf"\b{value}\b", self._text))

    def _is_declared(self, value: str, column: str | None) -> bool:
        """Whether the schema has the value in this column's category. For None, any category or class counts."""
        classes = self._schema.objects if self._schema else {}
        names = [] if column else list(classes)
        for name, prop in (item for spec in classes.values() for item in spec.properties.items()):
            if not column or name_key(name) == name_key(column.rpartition(".")[2]):
                names += prop.values
        return name_key(value) in map(name_key, names)

    def _is_list(self, cell: str) -> bool:
        """Whether the text has a part of a cell such as "rake; hoe", and does not have it as one phrase."""
        parts = [part for part in _LIST_MARKS.split(cell) if part.strip()]
        if len(parts) < 2 or self._is_declared(cell, None):
            return False
        # In Chinese, 、 also stands between the items of a list in the text itself.
        is_phrase = "、" not in cell and self._search.find(cell)
        return not is_phrase and any(map(self._search.find, parts))

    @cached_property
    def _search(self) -> TextSearch:
        return TextSearch(self._text)
