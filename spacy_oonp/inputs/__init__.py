"""The documents in a file, a folder or standard input. A fault in one does not hide the others."""

from .items import Failure, InputRecord
from .sources import Inputs, read_documents

__all__ = ["Failure", "InputRecord", "Inputs", "read_documents"]
