"""Count what an export takes out of a database, and collect the reasons to ask for the user's consent first."""

from collections import Counter

from ..tables import COLUMNS, Row

_USERS_COLUMNS = "You filled columns of your own in rows that would go. Copy what you need first."


class Losses:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.kept_corrections = 0  # rows that were changed by hand, and that only --replace would undo
        self._documents: dict[str, dict[str | None, None]] = {}  # for each cause, the documents that it concerns

    @property
    def need_consent(self) -> bool:
        return bool(self._documents)

    def doubt(self, cause: str, document: str | None) -> None:
        """Note a loss that is likely a mistake.

        `cause` says why and what to do, in whole sentences. It may place the documents' ids with "{documents}".
        """
        self._documents.setdefault(cause, {})[document] = None

    def add_row(self, table: str, row: Row) -> None:
        self.counts[f"rows of {table}"] += 1
        if any(value is not None for column, value in row.items() if column not in COLUMNS[table]):
            self.doubt(_USERS_COLUMNS, row["id"] if table == "documents" else row.get("document_id"))

    def describe(self) -> str:
        return "; ".join(f"{what}: {count:,}" for what, count in self.counts.items())

    def causes(self) -> str:
        sentences = []
        for cause, documents in self._documents.items():
            ids = [id for id in documents if id is not None]
            examples = ", ".join(map(repr, ids[:5]))
            if "{documents}" in cause:
                sentences.append(cause.replace("{documents}", f"{len(ids):,} of these ids, such as {examples}"))
            elif len(ids) > 1:
                sentences.append(f"{cause} This concerns {len(ids):,} documents, such as {examples}.")
            else:
                sentences.append(f"{cause} See the document {examples}." if ids else cause)
        return " ".join(sentences)
