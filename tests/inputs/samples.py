"""Sample files for the tests of the readers."""

from pathlib import Path

from spacy_oonp.inputs import read_documents
from tests.corpora import ROOT

FILES = Path(__file__).with_name("files")
EXAMPLES = ROOT / "assets" / "examples"
REPORT, STATEMENT = EXAMPLES / "cases" / "report.pdf", EXAMPLES / "cases" / "statement.docx"


def read(path, content=None, **options):
    """The one record in a file, which is first written if `content` is given."""
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    (record,) = read_documents(path, **options)
    return record
