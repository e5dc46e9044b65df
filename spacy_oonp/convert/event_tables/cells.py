"""The values in one cell of a table."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any

from ...inputs.tables.placeholders import may_be_placeholder
from ...ontology.schema import PropertySpec, Schema
from ...text.keys import name_key
from ...text.search import TextSearch
from .lists import LIST_MARKS, SEPARATOR, Part, split_parts


def as_text(value: Any) -> str:
    """A spreadsheet keeps 17 as 17.0, and 0.00001 as 1e-05."""
    if isinstance(value, float):
        value = int(value) if value.is_integer() else format(Decimal(repr(value)), "f")
    return "" if value is None else " ".join(str(value).split())


class CellReader:
    """Reads the cells of one document's rows. The document's text settles what a cell alone leaves open."""

    def __init__(self, text: str, separator: str | None, schema: Schema | None, *, has_fields: bool = False) -> None:
        """With `has_fields`, the cells are to be drafted as a document's fields."""
        self._text, self._separator, self._schema, self._has_fields = text, separator, schema, has_fields

    def split(self, cell: Any, specs: Sequence[PropertySpec] = ()) -> list[Part]:
        """`specs` are the properties that the schema has for the cell's column."""
        if isinstance(cell, str):
            parts = split_parts(cell, self._separator) if self._separator else self._split_unasked(cell, specs)
        else:
            parts = [Part(as_text(value)) for value in (cell if isinstance(cell, list) else [cell])]
        return [Part(text, part.is_quoted) for part in parts if (text := as_text(part.text))]

    def _split_unasked(self, cell: str, specs: Sequence[PropertySpec]) -> list[Part]:
        parts = split_parts(cell, SEPARATOR)
        if any(part.is_quoted for part in parts):
            return parts
        if len(parts) > 1 and not self._is_declared(cell, None):
            if any(spec.many or spec.parse or spec.values for spec in specs):
                return parts
            # A field's parts may be dates, amounts or categories, which the text does not spell in the same way.
            if self._has_fields and not self._search.find(cell):
                return parts
        return [Part(part) for part in (LIST_MARKS.split(cell) if self._is_list(cell) else [cell])]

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
            if not column or f".{name_key(column)}".endswith(f".{name_key(name)}"):
                names += prop.values
        return name_key(value) in map(name_key, names)

    def _is_list(self, cell: str) -> bool:
        """Whether the text has a part of a cell such as "rake; hoe", and does not have it as one phrase."""
        parts = [part for part in LIST_MARKS.split(cell) if part.strip()]
        if len(parts) < 2 or self._is_declared(cell, None):
            return False
        # In Chinese, 、 also stands between the items of a list in the text itself.
        is_phrase = "、" not in cell and self._search.find(cell)
        return not is_phrase and any(map(self._search.find, parts))

    @cached_property
    def _search(self) -> TextSearch:
        return TextSearch(self._text)
