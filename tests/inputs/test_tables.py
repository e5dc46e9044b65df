import datetime
import subprocess
import sys
import zipfile
from decimal import Decimal

import pytest

from spacy_oonp.errors import RecordError
from spacy_oonp.inputs import Failure, Inputs, read_documents
from spacy_oonp.inputs.tables import read_table
from spacy_oonp.inputs.tables.xlsx import shared_strings
from tests.inputs.samples import FILES

CLEAN = 'id,court,text\n007,Leeds,"Ann said ""no"", and left;\nBo stayed."\n8,,张三走了。\n'
RECORDS = [
    {"id": "007", "text": 'Ann said "no", and left;\nBo stayed.', "meta": {"court": "Leeds"}},
    {"id": "8", "text": "张三走了。", "meta": {"court": None}},
]
ROWS = [("ID", "Court", "Text"), ("007", "Leeds", RECORDS[0]["text"]), (8, None, RECORDS[1]["text"])]


def separated(separator):
    return CLEAN.replace(",", separator).replace(f'"{separator} and', '", and')


def read(path, content=None, **options):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [record.to_dict() for record in read_documents(path, **options)]


def write_workbook(path, **sheets):
    workbook = pytest.importorskip("openpyxl").Workbook()
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    workbook.save(path)
    return path


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *map(separated, [";", "\t", "|", ", "]),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r").rstrip(),
        "sep=;\n" + separated(";"),
        'Text\n"Thefts, 2023",,\n\nFormat:,text\n' + CLEAN,
        CLEAN.replace("\n8", "\n\n,,\n \n8") + ",,\n",
        CLEAN.replace("id,court,text", '"ID",Court , TEXT,'),
        CLEAN.replace("\n8", "\n\ufeffid,court,text\n8"),
    ],
)
@pytest.mark.parametrize("name", ["a.csv", "A.TSV"])
def test_a_table_gives_the_same_records_however_it_was_saved(tmp_path, name, content):
    assert read(tmp_path / name, content) == RECORDS


def test_columns_can_be_named_and_rows_are_numbered_without_ids(tmp_path):
    content = "Title\n\nCase No,Body,,note,Note\n\nA1,Ann left.,x,a,b\n"
    meta = {"column 3": "x", "note": "a", "note (column 5)": "b"}
    assert read(tmp_path / "a.csv", content, text_column="body", id_column="case no") == [
        {"id": "A1", "text": "Ann left.", "meta": meta}
    ]
    assert read(tmp_path / "a.csv", text_column="body")[0]["id"] == "1"
    assert read(tmp_path, text_column="body")[0]["id"] == "a.csv:1"
    (row,) = read_table(tmp_path / "a.csv", required=["body"])
    assert (row.where, list(row.cells)[:2]) == (f"{tmp_path / 'a.csv'}, line 5", ["Case No", "body"])


def test_one_column_keeps_its_commas_and_a_cell_may_be_long(tmp_path):
    texts = ["Ann, Bo; Cy.", "x" * 200_000]
    assert [record["text"] for record in read(tmp_path / "a.csv", "\n".join(["text", *texts]))] == texts


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("Title\nid;body\n1;Ann, Bo, Cy, Di\n", {}, "no column 'text'. Its columns are 'id', 'body'"),
        ("body\nAnn left.\n", {}, "no column 'text'. Its columns are 'body'"),
        (CLEAN, {"id_column": "case"}, "no column 'case'"),
        ("text,Text\na,b\n", {}, "two columns are called 'text'"),
        ("", {}, "the table is empty"),
        (bytes(range(256)), {}, "not text"),
        ('id,text\n1,"Ann left.\n2,Bo too.\n', {}, "line 2: this row cannot be split"),
    ],
)
def test_a_fault_of_the_table_is_named(tmp_path, content, options, message):
    with pytest.raises(RecordError, match=f"a.csv.*{message}"):
        read(tmp_path / "a.csv", content, **options)


def test_a_bad_row_spoils_no_other(tmp_path):
    (tmp_path / "a.csv").write_bytes(b"id,text\n1,Ann, Bo\n2,caf\xe9\n3,\n,Cy\n5,Fine.\n")
    *bad, good = Inputs(tmp_path / "a.csv", encoding="utf-8")
    expected = [
        "line 2: the row has more cells",
        "line 3: some bytes are not text in utf-8",
        "'text' is empty",
        "'id' is empty",
    ]
    assert [isinstance(item, Failure) and part in item.message for item, part in zip(bad, expected)] == [True] * 4
    assert good.record.id == "5"


def test_a_workbook_gives_the_same_records(tmp_path):
    rows = [("Thefts",), (), *((None, *row) for row in ROWS[:2]), (), (None, *ROWS[2])]
    assert read(write_workbook(tmp_path / "a.xlsx", notes=[("Read me",)], cases=rows)) == RECORDS


def test_a_sheet_is_chosen_where_several_fit(tmp_path):
    other = [("text", "day", "sum"), ("A_x000D_\nB", datetime.datetime(2020, 3, 4), 1.5, "note")]
    path = write_workbook(tmp_path / "a.xlsx", old=ROWS, new=other)
    with pytest.raises(RecordError, match=r"'old', 'new' all fit.*--sheet"):
        read(path)
    with pytest.raises(RecordError, match="unknown sheet 'nwe'"):
        read(path, sheet="nwe")
    meta = {"day": "2020-03-04", "sum": 1.5, "column 4": "note"}
    assert read(path, sheet="NEW") == [{"id": "1", "text": "A\nB", "meta": meta}]


def test_a_workbook_that_would_unpack_to_too_much_is_refused(tmp_path):
    with zipfile.ZipFile(write_workbook(tmp_path / "a.xlsx", cases=ROWS), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet9.xml", b" " * 51_000_000)
    with pytest.raises(RecordError, match="limit of 50 MB"):
        read(tmp_path / "a.xlsx")


def test_parquet_gives_json_values(tmp_path):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    row = {"ID": 7.0, "Text": "A.", "sum": Decimal("1.50"), "gap": float("nan"), "days": [datetime.date(2020, 3, 4)]}
    parquet.write_table(arrow.Table.from_pylist([row]), tmp_path / "part-0")
    meta = {"sum": "1.50", "gap": None, "days": ["2020-03-04"]}
    assert read(tmp_path / "part-0") == [{"id": "7", "text": "A.", "meta": meta}]
    with pytest.raises(RecordError, match="no column 'body'"):
        read(tmp_path / "part-0", text_column="body")
    parquet.write_table(arrow.table({"text": ["x" * 51_000_000]}), tmp_path / "big.parquet")
    with pytest.raises(RecordError, match="limit of 50 MB"):
        read(tmp_path / "big.parquet")


def test_quotes_are_text_in_a_tsv_file_that_quotes_nothing(tmp_path):
    texts = ['"Stop," she said.', '"Never closed.', 'A 5" nail.', '"Nor this.', "Last."]
    content = "id\ttext\n" + "".join(f"{id}\t{text}\n" for id, text in enumerate(texts))
    (tmp_path / "a.tsv").write_text(content)
    found = [(item.where.split()[-1], item.record.text) for item in Inputs(tmp_path / "a.tsv")]
    assert found == [(str(line), text) for line, text in enumerate(texts, 2)]
    assert [record["text"] for record in read(tmp_path / "a.csv", "\n".join(["text", *texts]))] == texts


def test_a_workbook_as_excel_saves_it(tmp_path):
    """Its cells point into one list of texts, which may have styled runs and guides to pronunciation."""
    space = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    texts = ["<t>text</t>", "<r><t>A</t></r><r><t>nn</t></r><rPh><t>an</t></rPh>", "<t>a_x005F_x000D_ &amp; b</t>"]
    rows = "".join(f'<row><c t="s"><v>{position}</v></c></row>' for position in (0, 2, 1, 2))
    part = f'<Override PartName="/xl/texts.xml" ContentType="{shared_strings._CONTENT_TYPE}"/><Override'
    with zipfile.ZipFile(write_workbook(tmp_path / "empty.xlsx")) as empty:
        files = {name: empty.read(name).decode() for name in empty.namelist()}
    files["[Content_Types].xml"] = files["[Content_Types].xml"].replace("<Override", part, 1)
    files["xl/worksheets/sheet1.xml"] = f"<worksheet {space}><sheetData>{rows}</sheetData></worksheet>"
    files["xl/texts.xml"] = f"<sst {space}>{''.join(f'<si>{text}</si>' for text in texts)}</sst>"
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    assert [record["text"] for record in read(tmp_path / "a.xlsx")] == ["a_x000D_ & b", "Ann", "a_x000D_ & b"]


@pytest.mark.parametrize(
    ("name", "options"), [("a.jsonl", {"id_column": "no"}), ("a.txt", {"text_column": "a"}), ("a.csv", {"sheet": "a"})]
)
def test_an_option_that_cannot_apply_is_refused(tmp_path, name, options):
    with pytest.raises(RecordError, match=r"has no (columns|sheets)"):
        read(tmp_path / name, '{"text": "Ann"}', **options)


def test_quotes_that_happen_to_pair_do_not_join_the_rows_of_a_tsv_file(tmp_path):
    texts = ['"I did not take it, he said.', "Ann took a lamp.", 'The screen is 24"', "Bo took a bike."]
    assert [record["text"] for record in read(FILES / "tsv_quotes.tsv")] == texts
    assert read(tmp_path / "a.tsv", 'id\ttext\n1\t"One.\n\tTwo."\n') == [{"id": "1", "text": "One.\n\tTwo."}]


def test_a_row_of_tags_is_no_document(tmp_path):
    content = "id,text\n#event +id,#description\n#a,#b\n"
    assert read(tmp_path / "a.csv", content) == [{"id": "#a", "text": "#b"}]


def test_a_cell_without_a_value_fails_with_its_cause():
    pytest.importorskip("xlfmt")
    first, formula, last = Inputs(FILES / "formula_rows.xlsx")
    assert (first.record.id, last.record.id) == ("1", "3")
    assert "row 3: the column 'text' holds a formula that was saved without its result" in formula.message
    *good, error = Inputs(FILES / "formats.xlsx")
    assert [(item.record.id, item.record.meta["item.fee"]) for item in good] == [
        ("00017", 1200.5),
        ("00018", 20),
        ("19", None),
    ]
    assert "the column 'text' holds the error #REF!" in error.message


def test_raised_and_struck_text_in_a_workbook(tmp_path):
    openpyxl, rich = pytest.importorskip("openpyxl"), pytest.importorskip("openpyxl.cell.rich_text")
    struck, raised = rich.InlineFont(strike=True), rich.InlineFont(vertAlign="superscript")
    book = openpyxl.Workbook()
    for text in ("text", rich.CellRichText(rich.TextBlock(struck, "$5"), "$300", rich.TextBlock(raised, "1")), "Old"):
        book.active.append([text])
    book.active["A3"].font = openpyxl.styles.Font(strike=True)
    book.save(tmp_path / "a.xlsx")
    kept, failure = Inputs(tmp_path / "a.xlsx")
    assert kept.record.text == "$300 [1]" and "struck-out text" in failure.message


def test_nanoseconds_need_no_pandas(tmp_path):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    nested = arrow.array([{"at": [1001]}], arrow.struct([("at", arrow.list_(arrow.timestamp("ns")))]))
    parquet.write_table(parquet.read_table(FILES / "ns.parquet").append_column("log", nested), tmp_path / "a.parquet")
    program = (
        "import sys, spacy_oonp; sys.modules['pandas'] = None; print(next(spacy_oonp.read_documents(sys.argv[1])).meta)"
    )
    printed = subprocess.check_output([sys.executable, "-c", program, tmp_path / "a.parquet"], text=True)
    assert printed.strip() == str({"date": "2020-01-02T03:04:05.123456", "log": {"at": ["1970-01-01T00:00:00.000001"]}})
