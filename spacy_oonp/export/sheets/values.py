"""The cells of one record's properties, each with what a person needs to check it."""

from collections.abc import Iterable

from ...convert.event_tables.layout import CURRENCY
from ...ontology.records import Extent, ObjectRecord, Property, Record
from ...ontology.schema import PropertySpec, Schema
from ...text.sentences import sentence_around
from ...validation import find_name
from .cells import Cell, joined, value_cell
from .losses import Losses

DOUBTFUL_BELOW = 0.8  # the viewer marks the same scores


class ValueWriter:
    def __init__(self, record: Record, schema: Schema, losses: Losses, *, with_notes: bool) -> None:
        self._record, self._schema, self._losses, self._with_notes = record, schema, losses, with_notes

    def cells(self, obj: ObjectRecord, name: str, *, is_role: bool = False) -> dict[str, Cell]:
        """A property's cell, under "", and for money that of its currencies, under the ending of their column."""
        specs = self._schema.objects[obj.type].properties
        spec = specs[name]
        prop = (obj.properties or {}).get(name)
        if prop is None and obj.is_weak and obj.id:
            self.lose("values that are unknown, since an empty cell says that there is none", f"{obj.type}.{name}")
        entries = prop.entries if prop else []
        found: dict[tuple[str, str], Cell] = {}  # two spellings of one date are one value
        for entry in entries:
            cell = self._cell(entry, spec, f"{obj.type}.{name}")
            currency = (entry.unit or "") if spec.parse == "money" and entry.number is not None else ""
            if cell.text:
                found.setdefault((cell.text, currency), cell)
        if spec.parse != "money":
            cells = {"": joined(list(found.values()))}
        elif (is_role and spec.many) or find_name(name + CURRENCY, specs):
            # The column's name is taken, or it would have lists within a list. So each amount has its currency with it.
            whole = (cell._replace(text=f"{key[1]} {cell.text}".strip(), data=None) for key, cell in found.items())
            cells = {"": joined(list(whole))}
        else:
            currencies = [Cell(currency) for _, currency in found]
            cells = {"": joined(list(found.values())), CURRENCY: joined(currencies, gap="n/a")}
        if prop and not entries:
            cells[""] = self.checked(Cell(), [prop.score], None)
        return cells

    def _cell(self, entry: Property, spec: PropertySpec, name: str) -> Cell:
        if entry.aliases:
            self.lose("aliases", name)
        cell = value_cell(self._record.value_of(entry) or "", entry, spec, self._schema)
        span = None if entry.mention is None else (self._record.mentions or [])[entry.mention]
        cell = self.checked(cell, [entry.score], span)
        if spec.parse and entry.date is None and entry.number is None:
            return cell._replace(is_doubtful=True, notes=(*cell.notes, f"{cell.text}: it could not be parsed."))
        return cell

    def checked(self, cell: Cell, scores: Iterable[float | None], span: Extent | None) -> Cell:
        """The cell with the lowest of the scores that it rests on, and the sentence of its span."""
        score = min((score for score in scores if score is not None), default=None)
        cell = cell._replace(is_doubtful=score is not None and score < DOUBTFUL_BELOW)
        if not self._with_notes or (score is None and span is None):
            return cell
        note = (cell.text or "No value") + ("" if score is None else f" (score {score:.2f})")
        sentence = f": {sentence_around(self._record.text, span.start, span.end)}" if span else ""
        return cell._replace(notes=(note + sentence,))

    def lose(self, what: str, name: str = "") -> None:
        self._losses.add(what, self._record.id, name)
