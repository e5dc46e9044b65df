"""Reading gives a record or a failure for each document."""

from typing import NamedTuple

from ..ontology.records import Record


class InputRecord(NamedTuple):
    where: str
    record: Record

    def failure(self, reason: str) -> "Failure":
        return Failure(f"document {self.record.id!r}: {self.where}: {reason}")


class Failure(NamedTuple):
    """Stands in for a document that could not be read or parsed."""

    message: str
