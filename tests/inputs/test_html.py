import pytest

from spacy_oonp.errors import OonpWarning, RecordError
from tests.inputs.samples import FILES, read

pytest.importorskip("cssselect2")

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
    assert read(tmp_path / name, content).text == "Café\nAnn took £640.\nBo left.\nOne\ntwo\nThree\nA\nB"


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"<p>Ann\0", "not text"), (b"", "no text"), (b"<b>" * 3000 + b"Ann", "cannot read")],
    ids=["binary", "empty", "deep"],
)
def test_a_page_that_cannot_be_read_is_refused(tmp_path, content, message):
    with pytest.raises(RecordError, match=message):
        read(tmp_path / "a.html", content)


def test_the_samples_give_what_a_browser_shows():
    assert read(FILES / "superscript.html").text == "Nora Quist stole a kayak worth $450 [2] from Ivo Brandt."
    assert read(FILES / "inline.html").text.split("\n") == [
        "Ann took a lamp worth $300 [1] and 20 m² of carpet. Cells: 10⁶. Price $400. $19⁹⁹",
        *("4. Count one", "5. Count two", "a. alpha", "* bullet", "Caption", "Addr", "Main", "Leg", "Field"),
        *("One Two", "svg", "漢"),
    ]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<style>p {display: none} #a {display: block}</style><p id=a>Ann<p>Bo", "Ann"),
        ("<style>.a > b {DISPLAY: none !important}</style><p class=a>Ann<b style='display: inline'>Bo", "Ann"),
        ("<style>@media print {p {display: none}} @media screen {b {display: none}}</style><p>Ann<b>Bo", "Ann"),
        ("<style>p:odd(, p::before, p:hover {display: none} body {display: none}</style><p>Ann", "Ann"),
        ("<p style='visibility: hidden'>Bo<b style='visibility: visible'>Ann</b><i>Cy", "Ann"),
        ("<p style='font-size: 0'>Bo<b style='font-size: 12px'>Ann", "Ann"),
        ("<s>$5</s><b style='text-decoration: red line-through'>$6</b>$7", "$7"),
        ("$300<span style='vertical-align: super'>1</span>, $5<sup>m</sup>", "$300 [1], $5 [m]"),
        ("Wren.<sup>1,2</sup> In 2020<a href=#n><sup>3</sup></a> Lee<sup>[4]</sup>", "Wren. [1,2] In 2020 [3] Lee [4]"),
        ("1<sup>st</sup>, 10<sup>-3</sup>, 2<sup>n</sup>, CO<sub>2</sub>, 11<sub>2</sub>", "1st, 10⁻³, 2^n, CO2, 11₂"),
        ("张三<sup>1</sup>盗窃 Acme<sup>®</sup>", "张三 [1] 盗窃 Acme®"),
        ("3<math><mfrac><mn>1</mn><msup><mn>2</mn><mn>4</mn></msup></mfrac></math>", "3 1/2⁴"),
        ("<div style='display: flex'><span>12</span><span>34</span></div>", "12 34"),
        ("<ol type=I reversed><li><p>A<li>B<ol><li value=7>C<li>D</ol></ol>", "II. A\nI. B\n7. C\n8. D"),
        ("<input value=Ann><input type=hidden value=x><input type=checkbox checked>", "Ann ☒"),
        ("<select><option>No<option selected>Yes</select><pre>a\nb</pre>", "Yes\na\nb"),
        ("<meta charset=windows-1250>Paweł".encode("cp1250"), "Paweł"),
    ],
)
def test_a_page_gives_what_a_browser_shows(tmp_path, markup, text):
    assert read(tmp_path / "a.html", markup).text == text


def test_a_frame_is_named(tmp_path):
    with pytest.warns(OonpWarning, match=r"not read: embedded pages or files \(1\)"):
        assert read(tmp_path / "a.html", "Ann<iframe src=b.html>No frames</iframe>").text == "Ann"
