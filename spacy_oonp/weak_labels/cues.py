"""Find the words that betray a kind of event, from which texts have it. A table names participants, but no triggers."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.special import xlogy

from ..ontology.records import ObjectRecord, Record
from ..ontology.schema import Schema
from ..reading.supervision.located import CUE

Tokenize = Callable[[str], Iterable[Any]]  # gives tokens that have a `text` and an `idx`

MAX_CUES = 12  # of one kind
MARGIN = 4.0  # a cue's G statistic is this far above what the likeliest of all words reaches by chance


def kinds_of(obj: ObjectRecord, schema: Schema) -> list[str]:
    """The labels of an event's cues: one for each of its categories, or else for its class."""
    spec = schema.objects[obj.type]
    values = [p.value for name, p in (obj.properties or {}).items() if spec.properties[name].values and p.value]
    return [CUE + kind for kind in values or [obj.type]] if spec.event else []


class Cues:
    def __init__(self, records: Sequence[Record], schema: Schema, tokenize: Tokenize) -> None:
        self.tokenize = tokenize
        numbers: dict[str, int] = {}
        rows = [[numbers.setdefault(word, len(numbers)) for word in self._words(record)] for record in records]
        columns = [number for row in rows for number in row]
        starts = np.cumsum([0, *map(len, rows)])
        table = csr_array((np.ones(len(columns)), columns, starts), shape=(len(rows), len(numbers)))
        kinds = [{kind for obj in record.objects or () for kind in kinds_of(obj, schema)} for record in records]
        words = list(numbers)
        self.words = {
            kind: {words[number] for number in _telling(table, np.array([kind in own for own in kinds]))}
            for kind in sorted(set().union(*kinds))
        }

    def _words(self, record: Record) -> list[str]:
        """Those of its own values are left out, since one much reported case would make a cue of a name."""
        properties = (p for obj in record.objects or () for p in (obj.properties or {}).values())
        values = " ".join(value for p in properties for value in p.spellings)
        own = {token.text.casefold() for token in self.tokenize(values)}
        return sorted({token.text.casefold() for token in self.tokenize(record.text) if token.text.isalpha()} - own)

    def find(self, tokens: Iterable[Any], kind: str) -> list[tuple[int, int]]:
        words = self.words[kind]
        return [(token.idx, token.idx + len(token.text)) for token in tokens if token.text.casefold() in words]


def _telling(table: csr_array, has_kind: np.ndarray) -> Iterator[int]:
    """The most telling word, and then that of the texts without it, for as long as one is beyond chance."""
    left = np.ones(len(has_kind))
    for _ in range(MAX_CUES if table.shape[1] else 0):
        yes, no = left * has_kind, left * ~has_kind
        hits, false = yes @ table, no @ table
        strength = 2 * (_fit(hits, false) + _fit(yes.sum() - hits, no.sum() - false) - _fit(yes.sum(), no.sum()))
        best = int(np.argmax(strength := strength * (hits * no.sum() > false * yes.sum())))
        if strength[best] < 2 * math.log(table.shape[1]) + MARGIN:
            return
        yield best
        left *= table[:, [best]].toarray().ravel() == 0


def _fit(yes: Any, no: Any) -> Any:
    """The log-likelihood of these counts under their own shares."""
    return xlogy(yes, yes) + xlogy(no, no) - xlogy(yes + no, yes + no)
