"""Count the values that stayed empty, so that none is missed silently."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from ..ontology.schema import Schema
from .parsing import parses_values, properties_to_parse

_REMEDIES = {
    ("money", "currency"): " Set 'currency' in the schema if they share one.",
    ("date", "date"): " Set 'date_order' in the schema for 03/04/2020, and 'date' in a record's meta for 'yesterday'.",
}


class ValueCounts:
    def __init__(self, schema: Schema | None) -> None:
        self._schema = schema
        self.is_needed = schema is not None and parses_values(schema)
        self.total: Counter[str] = Counter()  # by Class.property
        self.lacking: Counter[tuple[str, str]] = Counter()  # by Class.property and the missing part
        self._examples: dict[tuple[str, str], str] = {}

    def add(self, record: Mapping[str, Any]) -> None:
        """Count a record that has been through `add_values`."""
        for name, spec, text, prop in properties_to_parse(record, self._schema) if self._schema else ():
            self.total[name] += 1
            kind = str(spec.parse)
            if part := _lacking_part(kind, prop):
                self.lacking[name, part] += 1
                example = repr(text[:60]) if part in ("currency", "unit") else _with_neighbours(record, prop, text)
                self._examples.setdefault((name, part), f"{example}.{_REMEDIES.get((kind, part), '')}")

    def lines(self) -> list[str]:
        """One message for each property whose values lack a number, a currency, a unit or a date."""
        return [
            f"{name}: {count:,} of {self.total[name]:,} values have no {part}, such as {self._examples[name, part]}"
            for (name, part), count in sorted(self.lacking.items())
        ]


def _with_neighbours(record: Mapping[str, Any], prop: Mapping[str, Any], text: str) -> str:
    """The words beside a value may be why it is empty, so an example shows them."""
    if "mention" not in prop:
        return repr(text[:60])
    mention = record["mentions"][prop["mention"]]
    passage = record["text"][max(mention["start"] - 20, 0) : mention["end"] + 20]
    return f"{text[:60]!r} in {' '.join(passage.split())[:100]!r}"


def _lacking_part(kind: str, prop: Mapping[str, Any]) -> str | None:
    main = "date" if kind == "date" else "number"
    if main not in prop:
        return main
    return None if "unit" in prop else {"money": "currency", "quantity": "unit"}.get(kind)
