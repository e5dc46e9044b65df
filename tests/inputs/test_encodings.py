import os
from pathlib import Path

import pytest

from spacy_oonp import Schema
from spacy_oonp.errors import OonpError, OonpWarning, RecordError
from spacy_oonp.inputs import Failure, Inputs, read_documents
from spacy_oonp.text.files import read_text
from tests.inputs.samples import FILES

pytestmark = pytest.mark.filterwarnings("ignore:Text that is not UTF-8")

WESTERN = "José Núñez stole a bike worth £300 from Zoë O’Neil. Müller paid €50 – in cash."
CHINESE = "被告人张某盗窃手机一部，价值3000元。"
TEXTS = [
    *((encoding, WESTERN) for encoding in ("utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be", "utf-32")),
    ("cp1252", "Ann took £640."),
    ("cp1252", "Niccolò è andato in città perché era già tardi."),
    ("cp1250", "Łukasz Wałęsa ukradł rower za 500 złotych."),
    ("cp1250", "Jiří Dvořák ukradl kolo a peněženku."),
    ("cp1257", "Vyras pavogė dviratį ir piniginę iš parduotuvės."),
    ("cp1254", "Ayşe Yılmaz dün akşam bisikleti çaldı."),
    ("gbk", CHINESE),
    ("big5", "被告人張某竊取手機一支，價值三萬元。"),
    ("cp932", "田中さんは自転車を盗んだ。"),
    ("cp949", "김씨가 자전거를 훔쳤다."),
    ("cp1251", "Иван украл велосипед."),
]


@pytest.mark.parametrize(("encoding", "text"), TEXTS)
@pytest.mark.parametrize(("name", "form"), [("a.txt", "{}"), ("a.csv", "id,text\r\n1,{}\r\n"), ("a.html", "<p>{}</p>")])
def test_a_file_is_read_in_any_usual_encoding(tmp_path, name, form, encoding, text):
    if name == "a.html":
        pytest.importorskip("w3lib")
    (tmp_path / name).write_bytes(form.format(text).encode(encoding))
    assert [record.text for record in read_documents(tmp_path / name)] == [text]


@pytest.mark.parametrize("encoding", ["utf-16", "gbk"])
def test_a_schema_is_read_in_any_usual_encoding(tmp_path, encoding):
    (tmp_path / "a.yml").write_bytes("objects:\n  物品:\n    mentions: [财物]\n".encode(encoding))
    assert Schema.from_file(tmp_path / "a.yml").objects["物品"].mentions == ["财物"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(tmp_path, encoding):
    text = "Ann took a lamp.\n" * 30_000 + WESTERN
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a.txt") == text


def test_a_detected_code_page_is_named_and_can_be_overruled(tmp_path):
    (tmp_path / "a.txt").write_bytes(WESTERN.encode("cp1252"))
    with pytest.warns(OonpWarning, match="read as cp1252"):
        read_text(tmp_path / "a.txt")
    (tmp_path / "a.txt").write_bytes("Paweł".encode("cp1250"))
    assert [record.text for record in read_documents(tmp_path / "a.txt", encoding="Windows-1250")] == ["Paweł"]
    with pytest.raises(RecordError, match=r"a\.txt, line 1: some bytes are not text in utf-8"):
        read_text(tmp_path / "a.txt", "utf8")
    with pytest.raises(RecordError, match="not utf-16 text"):
        read_text(tmp_path / "a.txt", "utf-16")
    for name in ("ansii", "base64"):
        with pytest.raises(OonpError, match="unknown encoding"):
            Inputs(tmp_path, encoding=name)


def test_a_damaged_character_spoils_only_its_own_row(tmp_path):
    rows = [CHINESE.encode()] * 20 + [CHINESE.encode()[:-1]]
    (tmp_path / "a.csv").write_bytes(b"text\n" + b"\n".join(rows) + b"\n")
    *good, bad = Inputs(tmp_path / "a.csv")
    assert [item.record.text for item in good] == [CHINESE] * 20
    assert isinstance(bad, Failure) and "line 22: some bytes are not text" in bad.message


def test_a_row_in_a_code_page_does_not_garble_a_utf8_file(tmp_path):
    (tmp_path / "a.csv").write_bytes(f"text\n{WESTERN}\n".encode() + "Müller paid £5.\n".encode("cp1252"))
    good, bad = Inputs(tmp_path / "a.csv")
    assert good.record.text == WESTERN
    assert isinstance(bad, Failure) and "line 3: some bytes are not text in utf-8" in bad.message


def test_a_verbatim_text_keeps_its_mark_and_line_ends(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"\xef\xbb\xbfOne.\r\nTwo.")
    assert read_text(tmp_path / "a.txt") == read_text(tmp_path / "a.txt", "utf-8") == "One.\nTwo."
    assert read_text(tmp_path / "a.txt", verbatim=True) == "\ufeffOne.\r\nTwo."


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="needs /dev/fd")
def test_a_pipe_is_read():
    source, sink = os.pipe()
    os.write(sink, WESTERN.encode("utf-16"))
    os.close(sink)
    assert read_text(Path("/dev/fd", str(source))) == WESTERN
    os.close(source)


@pytest.mark.parametrize("name", ["cp1252.csv", "utf16.csv", "unicode_text.txt", "gbk.csv"])
def test_the_tables_that_excel_saves_are_read(name):
    last = "王五盗窃电动车。" if name == "gbk.csv" else "Müller paid €50 – in cash."
    first, *_, final = (record.text for record in read_documents(FILES / name))
    assert final == last and first.startswith(("José Núñez stole a bike worth £300", "被告人张三"))
