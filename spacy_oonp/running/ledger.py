"""Which documents are done. It is rebuilt from the output, so it cannot disagree with that after a kill."""

import sqlite3
import zlib

from ..errors import OonpError
from ..inputs import Failure, InputRecord


class Ledger:
    """The ids in the output, and those that this run has met."""

    def __init__(self) -> None:
        # A database with no name lives in a temporary file, behind a small cache: memory stays flat.
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE ids (id BLOB PRIMARY KEY, checksum INTEGER, met INTEGER) WITHOUT ROWID")

    def close(self) -> None:
        self._db.close()

    def add_done(self, id: object, text: str) -> None:
        self._db.execute("INSERT OR IGNORE INTO ids VALUES (?, ?, FALSE)", _entry(id, text))

    def admit(self, document: InputRecord) -> InputRecord | Failure | None:
        """The document if it is still to do, None if it is done, or a failure if its id is taken."""
        key, checksum = _entry(document.record.id, document.record.text)
        known = self._db.execute("SELECT checksum, met FROM ids WHERE id = ?", (key,)).fetchone()
        if known is None:
            self._db.execute("INSERT INTO ids VALUES (?, ?, TRUE)", (key, checksum))
            return document
        if known[1]:
            return document.failure("an earlier document has this id. Give each its own.")
        if known[0] != checksum:
            reason = "the output has another text under this id. Resume with the same input, or pass --overwrite."
            raise OonpError(document.failure(reason).message)
        self._db.execute("UPDATE ids SET met = TRUE WHERE id = ?", (key,))
        return None


def _entry(id: object, text: str) -> tuple[bytes, int]:
    return str(id).encode(errors="surrogatepass"), zlib.crc32(text.encode(errors="surrogatepass"))
