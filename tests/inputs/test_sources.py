import io
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_oonp import read_records
from spacy_oonp.errors import OonpWarning, RecordError
from spacy_oonp.inputs import Failure, Inputs, read_documents
from spacy_oonp.storage import set_ontology


def read(path, **options):
    inputs = Inputs(path, **options)
    return [item.message if isinstance(item, Failure) else (item.record.id, item.record.text) for item in inputs]


def test_a_folder_gives_its_texts_and_records_in_order(tmp_path):
    files = {
        "b.TXT": b"\xef\xbb\xbfOne.\r\nTwo.",
        "a/cases.jsonl": b'\xef\xbb\xbf{"ID": 7, "text": "x"}\r\n\r\n{"text": "y"}\r\n{"id": "4", "text": "z"}',
        "a/b.md": b"",
        ".git/c.txt": b"hidden",
        "out.jsonl": b'{"text": "the output"}',
        "scan.png": b"",
        "~$open.docx": b"",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    with pytest.warns(OonpWarning, match=r"Left out: 1, such as .*scan\.png"):
        found = read(tmp_path, output=tmp_path / "out.jsonl")
        assert Inputs(tmp_path, output=tmp_path / "out.jsonl").count() == 5
    assert found == [("a/b.md", ""), (7, "x"), ("a/cases.jsonl:3", "y"), ("4", "z"), ("b.TXT", "One.\nTwo.")]


def test_a_bad_line_spoils_no_other(tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_bytes(b'{"id": "caf", "text": "caf\xe9"}\n{"id": "none"}\n{"id": "cut\n{"text": "Fine."}\n')
    latin, textless, cut, fine = read(path)
    assert latin.startswith(f"document 'caf': {path}, line 1: this is not UTF-8")
    assert textless.startswith(f"document 'none': {path}, line 2: text: this key is missing")
    assert cut.startswith(f"{path}, line 3: not valid JSON")
    assert fine == ("4", "Fine.")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "x"}\n{"text": "y"}\n'.encode("utf-16"), "not UTF-8"),
        ("a.json", b'[\n  {"text": "x"}\n]\n', "not JSON Lines"),
    ],
)
def test_a_wrong_file_gets_one_message(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    [found] = read(tmp_path / name)
    assert message in found


def test_no_input_is_an_error(tmp_path):
    with pytest.raises(RecordError, match="no such file"):
        Inputs(tmp_path / "absent.txt")
    with pytest.raises(RecordError, match="no file in this folder"):
        Inputs(tmp_path)


def test_a_docbin_gives_its_records_or_else_its_texts_and_entities(tmp_path):
    plain, tagged, known = map(spacy.blank("en"), ["Ann left.", "Bo left.", "Cy left."])
    tagged.ents = [tagged.char_span(0, 2, "PERSON")]
    set_ontology(known, {"id": "c", "text": "Cy left.", "meta": {"a": 1}})
    DocBin(docs=[plain, tagged, known], store_user_data=True).to_disk(tmp_path / "a.spacy")
    assert [record.to_dict() for record in read_documents(tmp_path / "a.spacy")] == [
        {"id": "1", "text": "Ann left."},
        {"id": "2", "text": "Bo left.", "mentions": [{"start": 0, "end": 2, "label": "PERSON"}]},
        {"id": "c", "text": "Cy left.", "meta": {"a": 1}},
    ]


@pytest.mark.parametrize(
    ("name", "content"), [("a.spacy", DocBin().to_bytes()), ("a.csv", b"id,text")], ids=["bin", "csv"]
)
def test_another_format_in_place_of_records_is_named(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(RecordError, match=rf"a \{name[1:]} file, where JSON Lines is needed"):
        list(read_records(tmp_path / name))


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        (b'\xef\xbb\xbf\n{"text": "a"}\r\n{"id": 7, "text": "b"}', {}, [("2", "a"), (7, "b")]),
        (b"\nAnn left,\r\nBo too.", {}, [("stdin", "\nAnn left,\nBo too.")]),
        (b"Cases\nid;text\n7;a", {}, [("7", "a")]),
        (b"body\na", {"text_column": "body"}, [("1", "a")]),
        (b"id,text\n7,a", {"format": "text"}, [("stdin", "id,text\n7,a")]),
        (b"\xb3", {"encoding": "cp1250"}, [("stdin", "ł")]),
        ("id\ttext\r\n7\tZoë".encode("utf-16"), {}, [("7", "Zoë")]),
        (b"", {}, []),
        (b"id,text\n", {}, []),
        (
            b"id,body\n7,a",
            {},
            ["stdin: there is no column 'text'. Its columns are 'id', 'body'. Name one, or rename it."],
        ),
        (b"| id | text |", {}, [("stdin", "| id | text |")]),
    ],
)
def test_standard_input_is_told_by_its_content(monkeypatch, content, options, expected):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert read(Path("-"), **options) == expected
