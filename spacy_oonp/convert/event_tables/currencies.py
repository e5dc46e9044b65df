"""Join a column such as "fee.currency" to its amounts, so that each is one value: EUR 4000."""

from collections.abc import Mapping, Sequence
from functools import partial

from ...ontology.schema import PropertySpec, Schema
from ...text.keys import name_key
from ...values import parse_value
from ..annotations.report import Report
from .columns import property_columns
from .layout import CURRENCY
from .rows import EventRow, Filler


def currency_columns(
    columns: Sequence[str], specs: Mapping[str, Sequence[PropertySpec]] | None, *, has_fields: bool
) -> dict[str, str]:
    """For each column of currencies, that of its amounts. `specs` is None without a schema."""
    parts = property_columns(columns)
    found = {column: owner for column, (owner, name) in parts.items() if f".{name_key(name)}" == CURRENCY}
    if specs is None:  # After a role, "currency" is an ordinary property of its fillers.
        return {column: owner for column, owner in found.items() if has_fields or owner in parts}
    return {
        column: owner
        for column, owner in found.items()
        if name_key(column) not in specs and any(spec.parse == "money" for spec in specs.get(name_key(owner), ()))
    }


def join_currencies(row: EventRow, columns: Mapping[str, str], schema: Schema | None, report: Report) -> None:
    parse = partial(parse_value, kind="money", decimal_mark=schema.decimal_mark if schema else None)

    def joined(amount: Filler, currency: Filler, column: str) -> Filler:
        if not amount or not currency:
            return amount
        whole, own = f"{currency[0]} {amount[0]}", parse(amount[0]).unit
        # A price such as 1.100 is read only once the schema has a decimal mark, and then it needs its currency.
        is_bare = parse_value(amount[0], "number").number is not None
        if is_bare or (not own and parse(whole).number is not None):
            return [whole]
        if not own or own != parse(f"{currency[0]} 1").unit:
            report.drop("currencies that do not fit their amount", row.where, f"{column}: {whole}")
        return amount

    for column, owner in columns.items():
        currencies, amounts = row.cells.pop(column, []), row.cells.get(owner, [])
        if not currencies or not amounts:
            continue
        if len(currencies) == 1:
            currencies *= len(amounts)
        if len(currencies) == len(amounts):
            row.cells[owner] = [joined(amount, currency, column) for amount, currency in zip(amounts, currencies)]
        else:
            report.drop(f"values that do not pair up with those of {owner!r}", row.where, column)
