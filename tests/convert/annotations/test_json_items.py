import pytest

from spacy_oonp import OonpError
from spacy_oonp.convert.annotations.json_items import read_items
from spacy_oonp.convert.annotations.report import Report


def read(tmp_path, content, name="a.json"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [(where.split(", ", 1)[1], item) for where, item in read_items(tmp_path / name, Report())]


@pytest.mark.parametrize(
    ("content", "places"),
    [
        ('\ufeff{"a": 1}\r\n\r\n{"a": "\u2028"}\r\n', ["line 1", "line 3"]),
        ('[\n {\n  "a": 1\n },\n {"a": "\u2028"}\n]', ["line 2", "line 5"]),
        ('[{"a": 1}, {"a": "\u2028"}]', ["line 1, item 1", "line 1, item 2"]),
    ],
)
def test_lines_and_arrays_give_the_same_items(tmp_path, content, places):
    assert read(tmp_path, content) == list(zip(places, [{"a": 1}, {"a": "\u2028"}]))


def test_nan_from_pandas_is_null(tmp_path):
    assert read(tmp_path, '{"court": NaN}')[0][1] == {"court": None}


def test_half_an_emoji_keeps_its_width(tmp_path):
    assert read(tmp_path, r'{"a": "\ud83d \ud83d\udeb2"}')[0][1] == {"a": "\ufffd 🚲"}


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ('{"a": 1}\n{"a": }', "a.jsonl", "line 2: not valid JSON"),
        ("{}".encode("utf-16"), "a.json", "Save it as UTF-8"),
        (b"PK\x03\x04\xff", "a.zip", "Unpack it"),
        ("[" * 100_000, "a.json", "nested over 50 levels"),
    ],
    ids=["syntax", "encoding", "archive", "depth"],
)
def test_refusals(tmp_path, content, name, message):
    with pytest.raises(OonpError, match=message):
        read(tmp_path, content, name)
