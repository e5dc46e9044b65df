import gzip
import zlib

import pytest

from spacy_oonp.errors import OonpWarning, RecordError
from tests.inputs.samples import STATEMENT, read


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.RTF", b"Ann", ".rtf files are not read"),
        ("a.xls", b"id\ttext", ".xls files are not read"),
        ("a.xml", b"<a>Ann</a>", "--from text"),
        ("a.txt", b"{\\rtf1 Ann}", "RTF"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0", "password"),
        ("a.csv", gzip.compress(b"text", mtime=0), "gzip"),
        ("a.docx", STATEMENT.read_bytes()[:50], "damaged"),
        ("a.dat", bytes(range(256)), "not text"),
        ("a.spacy", b"Ann", "as a DocBin"),
        ("a.spacy", zlib.compress(bytes(51_000_000)), "limit of 50 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_format_that_is_not_read_is_refused_by_name(tmp_path, name, content, message):
    with pytest.raises(RecordError, match=f"{name}(, line 1)?: .*{message}"):
        read(tmp_path / name, content)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["a.log", "a.rst", "NOTES"])
def test_any_other_text_file_is_one_document(tmp_path, name):
    text = "PK took the pictures, text, and all.\nHe ran, hid, and slept."
    assert read(tmp_path / name, text).to_dict() == {"id": name, "text": text}


def test_a_format_can_be_named(tmp_path):
    assert read(tmp_path / "a.xml", "<a/>", format="TXT").text == "<a/>"
    with pytest.warns(OonpWarning, match="--from csv"):
        assert read(tmp_path / "a.txt", "id\tbody\n1\tAnn").id == "a.txt"
        for text in ("Audio, text, video\nAnn, Bo, Cy", "Ann sent this.\nid,text\n1,Bo"):
            assert read(tmp_path / "b.txt", text).text == text
    assert read(tmp_path / "a.txt", text_column="body").to_dict() == {"id": "1", "text": "Ann"}
    assert read(tmp_path / "a.txt", "id\ttext\n1\tAnn", format="text").id == "a.txt"
