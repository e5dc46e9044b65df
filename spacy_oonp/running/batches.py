"""Parse a batch so that a bad document fails alone, and memory does not grow in a long run."""

import hashlib
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import torch

from ..errors import OonpError
from ..ontology.records import Record
from ..ontology.records.files import format_record
from ..ontology.schema import Schema
from .origin import Origin, fingerprint
from .parsing import find_reader, load_pipeline, parse_records

# spaCy keeps every word that it sees, which is fast but uses ever more memory.
# After this many new strings, each batch frees the ones that it added.
_NEW_STRINGS = 50_000


class BatchParser:
    def __init__(self, model: str, schema: Schema | None = None) -> None:
        torch.set_num_threads(1)  # the network is too small to gain from more, and workers would fight over the cores
        self.nlp = load_pipeline(model)
        self._reader = find_reader(self.nlp)
        self._saved_schema = self._reader.schema
        if schema:
            self._reader.use_schema(schema)
        self._string_limit = len(self.nlp.vocab.strings) + _NEW_STRINGS

    def origin(self, given: frozenset[str]) -> Origin:
        """Another schema or other given stages lead to other records, so they count as another pipeline."""
        schema, digest = self._reader.schema, fingerprint(self.nlp.path) if self.nlp.path else ""
        changes = sorted(given)
        if schema and schema != self._saved_schema:
            changes.append(schema.model_dump_json())
        if changes:
            digest = hashlib.sha256("\n".join([digest, *changes]).encode()).hexdigest()
        return Origin(digest, schema)

    def parse(self, records: Sequence[Record], *, given: frozenset[str], actions: bool) -> list[bytes | str]:
        """For each record, its line of output as bytes, or the reason that it failed as a string."""
        with self.nlp.memory_zone() if len(self.nlp.vocab.strings) > self._string_limit else nullcontext():
            return self._parse(records, given, actions) if records else []

    def _parse(self, records: Sequence[Record], given: frozenset[str], actions: bool) -> list[bytes | str]:
        try:
            return [_line(output, actions) for output in parse_records(self.nlp, records, given=given)]
        except Exception as error:  # any component may raise anything, for one document's sake
            if len(records) == 1:
                reason = str(error) if isinstance(error, OonpError) else f"{type(error).__name__}: {error}"
                return [reason.removeprefix(f"record {records[0].id!r}: ")]
        middle = len(records) // 2
        return self._parse(records[:middle], given, actions) + self._parse(records[middle:], given, actions)


def _line(output: dict[str, Any], actions: bool) -> bytes:
    return format_record({key: value for key, value in output.items() if actions or key != "actions"}).encode()
