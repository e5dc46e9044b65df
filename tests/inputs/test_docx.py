import shutil
import zipfile

import pytest

from spacy_oonp.errors import OonpWarning, RecordError
from tests.inputs.samples import FILES, STATEMENT, read

pytestmark = pytest.mark.filterwarnings("error::spacy_oonp.errors.OonpWarning")


def word_file(path, body, notes="", **parts):
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    space += ' xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f"<w:document {space}><w:body>{body}</w:body></w:document>")
        archive.writestr("word/footnotes.xml", f"<w:footnotes {space}>{notes}</w:footnotes>")
        for name, content in parts.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {space}>{content}</w:{name}>")
    return path


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_a_word_file_gives_all_that_its_reader_sees(tmp_path):
    body = (
        f"<w:p>{run('A')}<w:r><w:rPr><w:b/></w:rPr><w:t>nn</w:t></w:r><w:del>{run(' kept')}</w:del>"
        f'<w:ins>{run(" took &lt;b&gt;.")}</w:ins><w:r><w:footnoteReference w:id="1"/></w:r></w:p>'
        f"<w:tbl><w:tr><w:tc><w:p>{run('One')}</w:p><w:p>{run('two')}</w:p></w:tc>"
        f"<w:tc><w:p>{run('Three')}<w:r><w:br/></w:r>{run('four')}</w:p></w:tc></w:tr></w:tbl>"
        f"<w:sdt><w:sdtContent><w:p>{run('In a form.')}</w:p></w:sdtContent></w:sdt>"
    )
    path = word_file(tmp_path / "a.docx", body, f'<w:footnote w:id="1"><w:p>{run("A note.")}</w:p></w:footnote>')
    assert read(path).text == "Ann took <b>. [1]\nOne\ntwo\nThree\nfour\nIn a form.\n1. A note."
    assert read(shutil.copy(STATEMENT, tmp_path / "download")).text.count("\n") == 1


@pytest.mark.parametrize(("size", "message"), [(0, "has no text"), (51_000_000, "limit of 50 MB")])
def test_a_word_file_that_is_empty_or_too_large_is_refused(tmp_path, size, message):
    with pytest.raises(RecordError, match=message):
        read(word_file(tmp_path / "a.docx", " " * size))


SHOWN = {
    "breaks": "Tom Reed\nAnn Lee\nCarl Whitby\nNina Sokol Smith-Jones",
    "checkboxes": "Taken from the shed:\n☒ kayak\n☐ bicycle",
    "chunk": "Cover note.\nTom Reed took the bike.",
    "equation": "The loss was 450 dollars.",
    "field": "The buyer is Carl Whitby, who paid.",
    "footnote": "Priya Raman stole a bicycle worth $300 [1] from Tobias Wren.\n1. As valued by the shop.",
    "numbering": "1. Nora Quist stole a kayak worth $450 from Ivo Brandt.\n"
    "It was later found.\n2. Nora Quist stole a tent.",
    "ruby": "被告人张某盗窃。",
    "strike": "The price is £200.",
    "superscript": "Nora Quist stole a kayak worth $450 [2] from Ivo Brandt.",
    "report": "Priya Raman stole a bicycle worth $300 [1] from Tobias Wren.\n"
    "Seed 1 x 10⁶ cells in 20 m². A watch worth $400.\nCount 1: Ann took a lamp.\nParticulars follow.\n"
    "Count 2: Bo took a bike.\nNumbered paragraphs:\n7. Seventh paragraph.\nBefore the box. After the box.\nBOX text\n"
    "Item\nQty\nValue\nring\n2\n150\n1. As valued by the shop.",
}


@pytest.mark.parametrize("name", SHOWN)
def test_a_sample_gives_what_word_shows(name):
    if name == "chunk":
        pytest.importorskip("cssselect2")
    assert read(FILES / f"{name}.docx").text == SHOWN[name]


def boundary(kind, state=""):
    return f'<w:r><w:fldChar w:fldCharType="{kind}">{state}</w:fldChar></w:r>'


def field(instruction, result):
    return boundary("begin") + instruction + boundary("separate") + result + boundary("end")


def form_field(state):
    return boundary("begin", f"<w:ffData>{state}</w:ffData>") + boundary("end")


def math(tag, text):
    return f"<m:{tag}><m:r><m:t>{text}</m:t></m:r></m:{tag}>"


STYLES = """
<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:styleId="Aside"><w:basedOn w:val="Secret"/></w:style>
<w:style w:styleId="Mark"><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style>
<w:style w:styleId="Head"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>
"""
PARAGRAPHS = {
    "Ann": run("Ann") + run(" informs", '<w:rStyle w:val="Aside"/>') + run("x", "<w:dstrike/>"),
    "Shown": '<w:pPr><w:pStyle w:val="Aside"/></w:pPr>' + run("Hidden") + run("Shown", '<w:vanish w:val="0"/>'),
    "10¹²": run("10") + run("1", '<w:rStyle w:val="Mark"/>') + run("2", '<w:rStyle w:val="Mark"/>'),
    "Moved.": f"<w:moveFrom>{run('Gone.')}</w:moveFrom><w:moveTo>{run('Moved.')}</w:moveTo>",
    "One line.": f"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('One ')}</w:p><w:p>{run('line.')}",
    "Dear Sir": run("Dear ") + field("<w:r><w:instrText>IF</w:instrText></w:r>" + field("", run("M")), run("Sir")),
    "☒ yes": form_field('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>') + run(" yes"),
    "B": form_field('<w:ddList><w:result w:val="1"/><w:listEntry w:val="A"/><w:listEntry w:val="B"/></w:ddList>'),
    "5 μg ±1": run("5 ")
    + run("m", '<w:rFonts w:ascii="Symbol"/>')
    + run("g ")
    + '<w:r><w:sym w:font="Symbol" w:char="F0B1"/></w:r>'
    + run("1"),
    "3 1/2": f"{run('3')}<m:oMath><m:f>{math('num', 1)}{math('den', 2)}</m:f></m:oMath>",
    "10⁻³": f"<m:oMath><m:sSup>{math('e', 10)}{math('sup', -3)}</m:sSup></m:oMath>",
    "Leeds": f"<w:smartTag><w:customXml><w:hyperlink>{run('Leeds')}</w:hyperlink></w:customXml></w:smartTag>",
}


@pytest.mark.parametrize("text", PARAGRAPHS)
def test_a_paragraph_gives_what_word_shows(tmp_path, text):
    assert read(word_file(tmp_path / "a.docx", f"<w:p>{PARAGRAPHS[text]}</w:p>", styles=STYLES)).text == text


def test_paragraphs_are_numbered_as_word_counts_them(tmp_path):
    levels = [("upperRoman", "Part %1"), ("lowerLetter", "%1(%2)"), ("chineseCounting", "第%3条"), ("bullet", "o")]
    numbering = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{style}"/><w:lvlText w:val="{label}"/></w:lvl>'
        for depth, (style, label) in enumerate(levels)
    )
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride>'
    numbering = f'<w:abstractNum w:abstractNumId="0">{numbering}</w:abstractNum>' + "".join(
        f'<w:num w:numId="{id}"><w:abstractNumId w:val="0"/>{more}</w:num>' for id, more in ((1, ""), (2, restart))
    )
    body = f'<w:p><w:pPr><w:pStyle w:val="Head"/></w:pPr>{run("x")}</w:p>' + "".join(
        f'<w:p><w:pPr><w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{id}"/></w:numPr></w:pPr>{run("x")}</w:p>'
        for id, depth in ((1, 1), (1, 1), (1, 2), (1, 0), (1, 1), (1, 3), (2, 0), (2, 0))
    )
    labels = ["Part I", "I(a)", "I(b)", "第一条", "Part II", "II(a)", "*", "Part IX", "Part X"]
    record = read(word_file(tmp_path / "a.docx", body, numbering=numbering, styles=STYLES))
    assert record.text.split("\n") == [f"{label} x" for label in labels]


def test_what_cannot_be_read_is_named(tmp_path):
    parts = '<w:drawing><chart/></w:drawing><w:drawing><blip/></w:drawing><w:sym w:font="Webdings" w:char="F021"/>'
    path = word_file(tmp_path / "a.docx", f'<w:p>{run("See")}<w:r>{parts}</w:r></w:p><w:altChunk id="gone"/>')
    with pytest.warns(OonpWarning, match=r"charts \(1\), pictures \(1\), signs in a symbol font \(1\), inserted"):
        assert read(path).text == "See \ufffd"


def test_an_inserted_word_file_is_read(tmp_path):
    path = word_file(tmp_path / "a.docx", '<w:altChunk id="c"/>')
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("word/_rels/document.xml.rels", '<all><one Id="c" Type="aFChunk" Target="/part.dat"/></all>')
        archive.write(STATEMENT, "part.dat")
    assert read(path).text == read(STATEMENT).text
