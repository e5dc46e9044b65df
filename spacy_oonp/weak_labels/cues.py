"""Find cue words: those that are much commoner in the texts that have a kind of event.

They stand in for triggers, which a table of events does not give.
"""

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
MARGIN = 4.0  # a cue's G statistic must exceed by this much the highest that any word would reach by chance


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
            kind: {words[number] for number in _choose_cues(table, np.array([kind in own for own in kinds]))}
            for kind in sorted(set().union(*kinds))
        }

    def _words(self, record: Record) -> list[str]:
        """A text's words, without those in its record's values. A name in many reports of one case is no cue."""
        properties = (p for obj in record.objects or () for p in (obj.properties or {}).values())
        values = " ".join(value for p in properties for value in p.spellings)
        own = {token.text.casefold() for token in self.tokenize(values)}
        return sorted({token.text.casefold() for token in self.tokenize(record.text) if token.text.isalpha()} - own)

    def find(self, tokens: Iterable[Any], kind: str) -> list[tuple[int, int]]:
        words = self.words[kind]
        return [(token.idx, token.idx + len(token.text)) for token in tokens if token.text.casefold() in words]


def _choose_cues(table: csr_array, has_kind: np.ndarray) -> Iterator[int]:
    """Take the word that best predicts the kind, and repeat on the texts without it until no word is significant."""
    left = np.ones(len(has_kind))
    for _ in range(MAX_CUES if table.shape[1] else 0):
        yes, no = left * has_kind, left * ~has_kind
        hits, false = yes @ table, no @ table
        strength = 2 * (
            _log_likelihood(hits, false)
            + _log_likelihood(yes.sum() - hits, no.sum() - false)
            - _log_likelihood(yes.sum(), no.sum())
        )
        best = int(np.argmax(strength := strength * (hits * no.sum() > false * yes.sum())))
        if strength[best] < 2 * math.log(table.shape[1]) + MARGIN:
            return
        yield best
        left *= table[:, [best]].toarray().ravel() == 0


def _log_likelihood(yes: Any, no: Any) -> Any:
    """The log-likelihood of these counts under their own shares."""
    return xlogy(yes, yes) + xlogy(no, no) - xlogy(yes + no, yes + no)
