"""What an export takes out of a database, and which of that needs the user's consent."""

from collections import Counter

from ..tables import COLUMNS, Row

# Each cause of a loss that is likely a mistake, with its remedy. Any other loss is a newer reading of the same text.
OTHER_TEXT = "If they are different documents, give them different ids."
NOT_PARSED = "Some records lack objects, links or mentions that are stored. Export the output of `oonp parse`."
STEP_LEFT_OUT = "Check that --schema and --known are as before."
USERS_WORK = "You added those rows, or filled columns of your own in them. Copy what you need first."


class Losses:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.other_texts: list[str] = []
        self._first_documents: dict[str | None, str | None] = {}  # by cause

    @property
    def need_consent(self) -> bool:
        return any(self._first_documents)

    def add(self, what: str, document: str | None, cause: str | None) -> None:
        self.counts[what] += 1
        self._first_documents.setdefault(cause, document)

    def add_row(self, table: str, row: Row, document: str | None, cause: str | None) -> None:
        has_own_cells = any(value is not None for column, value in row.items() if column not in COLUMNS[table])
        is_own_row = table not in ("documents", "evidence", "entities") and "#" not in row["id"]
        self.add(f"rows of {table}", document, cause or (USERS_WORK if has_own_cells or is_own_row else None))

    def describe(self) -> str:
        return "; ".join(f"{what}: {count:,}" for what, count in self.counts.items())

    def causes(self) -> str:
        sentences = []
        for cause, document in self._first_documents.items():
            if cause == OTHER_TEXT:
                count = len(self.other_texts)
                sentences += [f"It holds another text under {count:,} of these ids, such as {document!r}.", cause]
            elif cause:
                sentences += [cause, f"See the document {document!r}."] if document else [cause]
        return " ".join(sentences)
