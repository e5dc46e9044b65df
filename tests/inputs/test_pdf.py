import pytest

from spacy_oonp.errors import OonpWarning, RecordError
from spacy_oonp.inputs.documents import pdf
from tests.inputs.samples import EXAMPLES, FILES, REPORT, read

pytest.importorskip("pypdfium2")
pytestmark = pytest.mark.filterwarnings("error::spacy_oonp.errors.OonpWarning")

SCAN = "q 600 0 0 800 0 0 cm /I Do Q "
FONT = "/Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding"


def stream(content, keys=""):
    return f"<<{keys}/Length {len(content)}>>stream\n{content}\nendstream"


def pdf_file(path, *contents, page="", catalog="", font="", extra=()):
    """Pages of 600 by 800 points, with the font /F, the picture /I and a group /G that scales it to the whole page.

    The `extra` objects are numbered from 6.
    """
    first = 6 + len(extra)
    kids = " ".join(f"{first + 2 * index} 0 R" for index in range(len(contents)))
    resources = "/Resources<</Font<</F 3 0 R>>/XObject<</I 4 0 R/G 5 0 R>>>>"
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(contents)}>>",
        f"<<{FONT}{font}>>",
        stream("A", "/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8"),
        stream("/I Do", "/Subtype/Form/BBox[0 0 1 1]/Resources<</XObject<</I 4 0 R>>>>"),
        *extra,
    ]
    for content in contents:
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {len(objects) + 2} 0 R{resources}{page}>>"
        )
        objects.append(stream(content))
    data, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, item in enumerate(objects, 1):
        table += f"{len(data):010} 00000 n \n"
        data += f"{number} 0 obj\n{item}\nendobj\n"
    size = len(objects) + 1
    path.write_bytes(
        f"{data}xref\n0 {size}\n{table}trailer<</Size {size}/Root 1 0 R>>\nstartxref\n{len(data)}\n%%EOF".encode()
    )
    return path


def line(height, text):
    return f"BT /F 12 Tf 50 {height} Td ({text}) Tj ET "


@pytest.fixture
def pypdf():
    return pytest.importorskip("pypdf")


def test_a_pdf_keeps_its_words_and_says_where_its_pages_lie(pypdf, tmp_path):
    record = read(REPORT)
    paragraphs = (EXAMPLES / "report.txt").read_text(encoding="utf-8").splitlines()
    pages = {page["number"]: record.text[page["start"] : page["end"]] for page in record.meta["pages"]}
    assert {number: text.replace("\n", " ") for number, text in pages.items()} == dict(enumerate(paragraphs, 1))
    assert "\n" in pages[1]
    assert read(tmp_path / "misnamed.txt", REPORT.read_bytes()).text == record.text


def test_a_pdf_is_locked_only_if_it_needs_a_password_to_open(pypdf, tmp_path):
    for name, password in (("locked.pdf", "secret"), ("restricted.pdf", "")):
        writer = pypdf.PdfWriter(clone_from=REPORT)
        writer.encrypt(password, "owner", algorithm="AES-128")
        writer.write(tmp_path / name)
    assert read(tmp_path / "restricted.pdf").text == read(REPORT).text
    with pytest.raises(RecordError, match=r"locked\.pdf: .*password"):
        read(tmp_path / "locked.pdf")


def test_a_pdf_that_is_too_large_or_cut_is_refused(pypdf, tmp_path, monkeypatch):
    writer, content = pypdf.PdfWriter(clone_from=REPORT), pypdf.generic.DecodedStreamObject()
    content.set_data(b" " * 80_000_000)
    writer.pages[1].replace_contents(content.flate_encode())
    writer.write(tmp_path / "large.pdf")
    with pytest.raises(RecordError, match=r"large\.pdf: .*limit of 75 MB"):
        read(tmp_path / "large.pdf")
    with pytest.raises(RecordError, match=r"cut\.pdf: cannot read it as a PDF"):
        read(tmp_path / "cut.pdf", REPORT.read_bytes()[:700])
    monkeypatch.setattr(pdf, "MAX_PAGES", 1)
    with pytest.raises(RecordError, match="limit of 1 pages"):
        read(REPORT)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("footnote", "Priya Raman stole a bicycle worth $300 [1] from Tobias Wren.\n1 As valued by the shop."),
        ("pagebreak", "Priya Raman stole a bicycle worth $300 from\nTobias Wren."),
        ("cff_font", "Nora Quist stole a kayak worth $450 from Ivo Brandt."),
    ],
)
def test_a_pdf_gives_its_text_quietly(name, text, capfd, caplog):
    assert read(FILES / f"{name}.pdf").text == text
    assert (capfd.readouterr(), caplog.text) == (("", ""), "")


@pytest.mark.parametrize(("name", "cause"), [("stamp", "scanned"), ("nomap", "fonts do not say")])
def test_a_pdf_without_readable_text_is_refused(name, cause):
    with pytest.raises(RecordError, match=cause):
        read(FILES / f"{name}.pdf")


def test_one_bad_character_spoils_no_other():
    with pytest.warns(OonpWarning, match="on page 1, \ufffd stands for"):
        assert read(FILES / "one_bad_glyph.pdf").text == "\ufffd Nora Quist stole a kayak worth $450 from Ivo Brandt."


@pytest.mark.parametrize("scan", [SCAN, SCAN.replace("/I", "/G")])
def test_scanned_pages_are_named(tmp_path, scan):
    recognised = scan + "3 Tr " + line(720, "Read by OCR.")
    pages = scan, line(500, "Typed."), "", scan + line(780, "Filed 3 May"), recognised, scan + line(400, "COPY")
    with pytest.warns(OonpWarning) as caught:
        record = read(pdf_file(tmp_path / "a.pdf", *pages))
    assert (record.text, [page["number"] for page in record.meta["pages"]]) == ("Typed.\nRead by OCR.\nCOPY", [2, 5, 6])
    assert "no text was found on page 1, 4." in str(caught[0].message)
    assert "page 6 is mostly a picture" in str(caught[1].message)


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("/F 12 Tf 50 500 Td (Seed 10) Tj /F 8 Tf 4 Ts (6) Tj /F 12 Tf 0 Ts ( cells.) Tj", "Seed 10⁶ cells."),
        ("/F 12 Tf 50 500 Td (Paid $300) Tj 4 Ts (1) Tj 0 Ts ( then.) Tj", "Paid $300 [1] then."),
        ("/F 1 Tf 12 0 0 12 50 500 Tm ($300) Tj 8 0 0 8 77 505 Tm (2) Tj", "$300 [2]"),
        ("/F 12 Tf 0 1 -1 0 300 100 Tm ($300) Tj /F 8 Tf 4 Ts (2) Tj", "$300 [2]"),
        ("/F 12 Tf 50 500 Td (A moun-) Tj 0 -14 Td (tain.) Tj 0 900 Td (Off the page.) Tj", "A moun-\ntain."),
    ],
)
def test_characters_are_read_by_their_places(tmp_path, content, text):
    assert read(pdf_file(tmp_path / "a.pdf", f"BT {content} ET")).text == text


@pytest.mark.parametrize(
    "running",
    [
        lambda page: line(30, f"Page {page} of 4") + line(770, "In the High Court") + line(756, "Draft"),
        lambda page: line(770, f"{page + 210} Law Review" if page % 2 else f"Thefts {page + 210}"),
        lambda page: line(100, f"- {page + 7} -"),
        lambda page: line(20, f"ABC{page + 98:06}"),
    ],
)
def test_running_lines_are_left_out(tmp_path, running):
    bodies = {page: [f"Invoice {page + 16}", "Paid in cash.", f"Total: ${page * 25}"] for page in range(1, 5)}
    pages = (running(page) + "".join(map(line, (720, 700, 120), body)) for page, body in bodies.items())
    assert read(pdf_file(tmp_path / "a.pdf", *pages)).text == "\n".join(map("\n".join, bodies.values()))


def test_what_was_typed_into_a_form_is_read(tmp_path):
    field = "<</Type/Annot/Subtype/Widget/FT/Tx/T(name)/V(Ann Lee)/F 4/Rect[100 495 300 515]/DA(/F 12 Tf 0 g)>>"
    form = "/AcroForm<</Fields[6 0 R]/DR<</Font<</F 3 0 R>>>>>>"
    path = pdf_file(tmp_path / "a.pdf", line(500, "Name:"), page="/Annots[6 0 R]", catalog=form, extra=[field])
    assert read(path).text.split() == ["Name:", "Ann", "Lee"]


def test_ligatures_and_radicals_become_plain_characters(tmp_path):
    names = stream(
        "begincmap 5 beginbfchar <31> <FB03> <32> <2F08> <33> <2ECB> <34> <00B2> <35> <D842DFB7> endbfchar endcmap"
    )
    path = pdf_file(tmp_path / "a.pdf", line(500, "o1ce, 235, m4"), font="/ToUnicode 6 0 R", extra=[names])
    assert read(path).text == "office, 人车𠮷, m²"
