import gzip
import shutil
import zipfile
import zlib

import pytest

from spacy_oonp.errors import OonpWarning, RecordError
from spacy_oonp.inputs import read_documents
from spacy_oonp.inputs.documents import pdf
from tests.corpora import ROOT

EXAMPLES = ROOT / "assets" / "examples"
REPORT, STATEMENT = EXAMPLES / "cases" / "report.pdf", EXAMPLES / "cases" / "statement.docx"


def read(path, content=None, **options):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    (record,) = read_documents(path, **options)
    return record


@pytest.fixture
def pypdf():
    return pytest.importorskip("pypdf")


def add_page(pypdf, writer, content):
    stream = pypdf.generic.DecodedStreamObject()
    stream.set_data(content)
    writer.insert_blank_page(100, 100, index=0)
    writer.pages[0].replace_contents(stream.flate_encode())


def test_a_pdf_keeps_its_words_and_says_where_its_pages_lie(pypdf, tmp_path):
    record = read(REPORT)
    paragraphs = (EXAMPLES / "report.txt").read_text(encoding="utf-8").splitlines()
    pages = {page["number"]: record.text[page["start"] : page["end"]] for page in record.meta["pages"]}
    assert {number: text.replace("\n", " ") for number, text in pages.items()} == dict(enumerate(paragraphs, 1))
    assert "\n" in pages[1]
    assert read(tmp_path / "misnamed.txt", REPORT.read_bytes()).text == record.text


def test_scanned_pages_are_named(pypdf, tmp_path):
    for name, writer in (("some.pdf", pypdf.PdfWriter(clone_from=REPORT)), ("all.pdf", pypdf.PdfWriter())):
        add_page(pypdf, writer, b"q 100 0 0 100 0 0 cm /Scan Do Q")
        writer.add_blank_page()
        writer.write(tmp_path / name)
    with pytest.warns(OonpWarning, match=r"some\.pdf: no text was found on page 1\."):
        assert [page["number"] for page in read(tmp_path / "some.pdf").meta["pages"]] == [2, 3]
    with pytest.raises(RecordError, match=r"all\.pdf: .*scanned"):
        read(tmp_path / "all.pdf")


def test_a_pdf_is_locked_only_if_it_needs_a_password_to_open(pypdf, tmp_path):
    for name, password in (("locked.pdf", "secret"), ("restricted.pdf", "")):
        writer = pypdf.PdfWriter(clone_from=REPORT)
        writer.encrypt(password, "owner", algorithm="AES-128")
        writer.write(tmp_path / name)
    assert read(tmp_path / "restricted.pdf").text == read(REPORT).text
    with pytest.raises(RecordError, match=r"locked\.pdf: .*password"):
        read(tmp_path / "locked.pdf")


def test_a_pdf_that_is_too_large_or_cut_is_refused(pypdf, tmp_path, monkeypatch):
    writer = pypdf.PdfWriter()
    add_page(pypdf, writer, b" " * 80_000_000)
    writer.write(tmp_path / "large.pdf")
    with pytest.raises(RecordError, match=r"large\.pdf: .*Limit"):
        read(tmp_path / "large.pdf")
    with pytest.raises(RecordError, match=r"cut\.pdf: cannot read it as a PDF"):
        read(tmp_path / "cut.pdf", REPORT.read_bytes()[:700])
    monkeypatch.setattr(pdf, "MAX_PAGES", 1)
    with pytest.raises(RecordError, match="limit of 1 pages"):
        read(REPORT)


def word_file(path, body, notes=""):
    pytest.importorskip("mammoth")
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f"<w:document {space}><w:body>{body}</w:body></w:document>")
        archive.writestr("word/footnotes.xml", f"<w:footnotes {space}>{notes}</w:footnotes>")
    return path


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_a_word_file_gives_all_that_its_reader_sees(tmp_path):
    body = (
        f"<w:p>{run('A')}<w:r><w:rPr><w:b/></w:rPr><w:t>nn</w:t></w:r><w:del>{run(' kept')}</w:del>"
        f'<w:ins>{run(" took &lt;b&gt;.")}</w:ins><w:r><w:footnoteReference w:id="1"/></w:r></w:p>'
        f"<w:tbl><w:tr><w:tc><w:p>{run('One')}</w:p><w:p>{run('two')}</w:p></w:tc>"
        f"<w:tc><w:p>{run('Three')}<w:r><w:br/></w:r>{run('four')}</w:p></w:tc></w:tr></w:tbl>"
        f"<w:sdt><w:sdtContent><w:p>{run('In a form.')}</w:p></w:sdtContent></w:sdt>"
    )
    path = word_file(tmp_path / "a.docx", body, f'<w:footnote w:id="1"><w:p>{run("A note.")}</w:p></w:footnote>')
    assert read(path).text == "Ann took <b>.[1]\nOne\ntwo\nThree\nfour\nIn a form.\n1. A note."
    assert read(shutil.copy(STATEMENT, tmp_path / "download")).text.count("\n") == 1


@pytest.mark.parametrize(("size", "message"), [(0, "has no text"), (51_000_000, "limit of 50 MB")])
def test_a_word_file_that_is_empty_or_too_large_is_refused(tmp_path, size, message):
    with pytest.raises(RecordError, match=message):
        read(word_file(tmp_path / "a.docx", " " * size))


PAGE = """<!DOCTYPE html><html><head>{}<title>T</title><style>p {{}}</style></head><body><script>x()</script>
<h1>Caf&eacute;</h1><p>Ann  took
£<b>6</b>40.<br>Bo <!-- note --> left.<span style="display: none">Hidden</span>
<table><tr><td>One<br>two<td>Three</table><section>A</section><section>B</section>"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", PAGE.format("")),
        ("a.HTM", "\ufeff" + PAGE.format("").replace("\n", "\r\n")),
        ("a.html", PAGE.format('<meta charset="windows-1252">').encode("cp1252")),
        ("a.html", PAGE.format("").replace("<body>", "<body>" + "<font>" * 300)),
        ("a.html", PAGE.format("").replace("<table>", "</body></html><table>")),
        ("index.php", '<?xml version="1.0" encoding="utf-8"?>' + PAGE.format("")),
    ],
    ids=["clean", "windows", "declared", "unclosed", "closed early", "xhtml"],
)
def test_a_page_gives_its_visible_text(tmp_path, name, content):
    pytest.importorskip("inscriptis")
    assert read(tmp_path / name, content).text == "Café\nAnn took £640.\nBo left.\nOne\ntwo\nThree\nA\nB"


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"<p>Ann\0", "not text"), (b"", "no text"), (b"<b>" * 3000 + b"Ann", "cannot read")],
    ids=["binary", "empty", "deep"],
)
def test_a_page_that_cannot_be_read_is_refused(tmp_path, content, message):
    pytest.importorskip("inscriptis")
    with pytest.raises(RecordError, match=message):
        read(tmp_path / "a.html", content)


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
        assert read(tmp_path / "a.txt", "id\ttext\n1\tAnn").id == "a.txt"
    assert read(tmp_path / "a.txt", format="tsv").to_dict() == {"id": "1", "text": "Ann"}


def test_ligatures_and_radicals_in_a_pdf_become_plain_characters(pypdf, monkeypatch):
    monkeypatch.setattr(pypdf.PageObject, "extract_text", lambda _: "o\ufb03ce, \u2f08\u2ecb, 5 m²")
    record = read(REPORT)
    assert [record.text[page["start"] : page["end"]] for page in record.meta["pages"]] == ["office, 人车, 5 m²"] * 2
