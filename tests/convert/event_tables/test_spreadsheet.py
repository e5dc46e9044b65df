"""`oonp convert --from table`, with one row an event."""

import csv
import io

import pytest

from spacy_oonp import Schema
from tests.components.samples import oonp
from tests.convert.event_tables.tables import convert
from tests.corpora import ROOT
from tests.inputs.samples import FILES

LOANS = ROOT / "assets" / "examples" / "loans.csv"
SCHEMA = """
objects:
  Person: {mentions: [PER], properties: {called: {type: text}}}
  Thing: {mentions: [THING], properties: {what: {type: text}}}
  Deal:
    event: true
    properties: {kind: {type: category, values: [loan, gift]}, day: {type: text, from: [DAY]}}
links:
  giver: {source: Deal, target: Person}
  given: {source: Thing, target: Deal, max_targets: 1}
"""


def facts(record):
    """Each link, with an event shown by its class and anything else by its values."""
    names = {obj.id: tuple(p.value for p in obj.properties.values()) or obj.type for obj in record.objects}
    return [(link.type, names[link.source], names[link.target]) for link in record.links]


def test_rows_become_events_and_the_drafted_schema_can_learn_them(tmp_path):
    _, records = convert(tmp_path, LOANS.read_bytes(), "--separator", ";", "--schema-output", tmp_path / "s.yml")
    assert facts(records[1]) == [
        ("borrower", ("Petra Quill",), "Loan"),
        ("lender", ("Omar Teague",), "Loan"),
        ("item", ("trailer", "$20"), "Loan"),
        ("borrower", ("Petra Quill",), "Return"),
        ("lender", ("Hana Brandt",), "Return"),
        ("item", ("wheelbarrow", None), "Return"),
    ]
    assert len(records[1].objects) == 7  # Petra Quill is one person
    assert (records[2].objects, records[2].mentions) == ([], None)
    assert [source for link, source, _ in facts(records[3]) if link == "item"] == [("drill", None), ("sander", None)]
    schema = Schema.from_file(tmp_path / "s.yml")
    assert [name for name, spec in schema.objects.items() if spec.event] == ["Loan", "Return"]
    assert schema.links["borrower"].source == schema.links["lender"].source == ["BorrowerOrLender"]
    assert schema.objects["Item"].properties["fee"].labels == ["Item.fee"]


def saved_as(delimiter, encoding, ending):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=ending).writerows(csv.reader(LOANS.open(encoding="utf-8")))
    return text.getvalue().replace("id", "ID ", 1).replace("type", "Type", 1).encode(encoding)


@pytest.mark.parametrize(
    ("name", "way"),
    [
        ("t.csv", (";", "utf-8-sig", "\r\n")),
        ("t.tsv", ("\t", "utf-8", "\r\n")),
        ("t.csv", (",", "utf-8", "\n\n")),
        ("t.txt", ("\t", "utf-16", "\r\n")),
    ],
)
def test_it_does_not_matter_how_the_table_was_saved(tmp_path, name, way):
    assert convert(tmp_path, saved_as(*way), name=name)[1] == convert(tmp_path, LOANS.read_bytes())[1]


def test_a_workbook_has_numbers_for_ids_and_values(tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in (["Fees of May"], [], ["case", "report", "type", "fee"], [7, "It cost 12 coins.", "Event", 12.0]):
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    _, (record,) = convert(tmp_path, None, "--id-column", "case", "--text-column", "report", name="t.xlsx")
    assert (record.id, facts(record)) == ("7", [("fee", ("12",), "Event")])


def test_rows_and_texts_without_each_other_are_named(tmp_path):
    (tmp_path / "texts").mkdir()
    for name in ("A1.txt", "spare.txt"):
        (tmp_path / "texts" / name).write_text("Ann left.")
    table = "id,who\na1,Ann\nlost,Bo\n,Cy\n"
    output, (record,) = convert(tmp_path, table, "--texts", tmp_path / "texts")
    assert (record.id, record.text) == ("A1.txt", "Ann left.")
    assert "rows without a text (1)" in output and "'lost'" in output
    assert "texts without a row" in output and "spare" in output
    assert "rows that name no document" in output
    assert "nothing is written" in convert(tmp_path, table, "--texts", tmp_path / "texts", "--strict", code=1)[0]


def test_columns_follow_a_schema(tmp_path):
    (tmp_path / "s.yml").write_text(SCHEMA)
    table = "text,type,Giver,given,day,notes\nT,LOAN,Ann,cash,Monday,x\nT,gift,ann,cash,,y\n"
    _, (record,) = convert(tmp_path, table, "--schema", tmp_path / "s.yml", "--ignore", "Notes")
    loan, gift = ("loan", "Monday"), ("gift", None)
    assert facts(record) == [
        ("giver", loan, ("Ann",)),
        ("given", ("cash",), loan),
        ("giver", gift, ("Ann",)),
        ("given", ("cash",), gift),
    ]
    assert [obj.type for obj in record.objects].count("Thing") == 2  # one could not be given twice
    assert "unknown column 'notes'" in convert(tmp_path, table, "--schema", tmp_path / "s.yml", code=1)[0]


@pytest.mark.parametrize(
    ("table", "code", "message"),
    [
        ("id,text,who\na,One,Ann\na,Two,Bo\n", 1, "the id 'a' has another text"),
        ("id,who\na,Ann\n", 1, "no column 'text'"),
        ("id,text,who\na,,Ann\n", 1, "none of its 1 rows has a text"),
        ("text,type,who,who.age\nT,A,,40\nU,A,Bo,\n", 0, "values that do not pair up with those of 'who' (1)"),
        ("text,type,who\nT,A,Ann\nT,B,Bo\nT,,Cy\n", 0, "rows with roles but no type (1)"),
        ("text,who,\nT,Ann,stray\n", 0, "cells in a column without a name (1)"),
    ],
)
def test_nothing_is_lost_silently(tmp_path, table, code, message):
    assert message in convert(tmp_path, table, code=code)[0]


def test_check_counts_each_columns_values(tmp_path):
    convert(tmp_path, LOANS.read_bytes(), "--separator", ";")
    output = oonp("check", tmp_path / "out.jsonl").output
    rows = [line.split() for line in output.splitlines()]
    assert ["lender", "12", "11", "92%"] in rows and ["item.fee", "5", "5", "100%"] in rows
    assert "line 12: 'Omar Teague'" in output


def test_a_type_is_the_same_in_another_case_or_with_a_full_stop(tmp_path):
    _, records = convert(tmp_path, "text,type,who\nDi.,Ｌｏａｎ,Di\nAnn.,Loan,Ann\nBo.,Loan.,Bo\nCy.,LOAN,Cy\n")
    assert [record.objects[0].type for record in records] == ["Loan"] * 4


def test_cells_of_a_workbook_are_read_as_shown(tmp_path):
    pytest.importorskip("xlfmt")
    output, records = convert(tmp_path, (FILES / "formats.xlsx").read_bytes(), name="t.xlsx")
    assert [record.id for record in records] == ["00017", "00018", "19"]
    assert facts(records[0]) == [("item", ("drill", "$1,200.50", "5%", "5 March 2020"), "Loan")]
    assert facts(records[2]) == [("item", ("tent", None, None, None), "Loan")]
    assert "only hold a place, read as empty (2)" in output and "rows without a text (1)" in output


def test_a_merged_cell_stands_in_each_of_its_rows(tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    _, (record,) = convert(tmp_path, (FILES / "merged_role.xlsx").read_bytes(), "--strict", name="t.xlsx")
    assert [source for link, source, _ in facts(record) if link == "lender"] == [("Ed",), ("Ed",)]
    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    book.active.unmerge_cells("E2:E3")
    book.active.merge_cells("D3:E3")
    book.save(tmp_path / "t.xlsx")
    assert "merged cell on its left" in convert(tmp_path, None, "--strict", name="t.xlsx", code=1)[0]


def test_a_formula_without_a_result_is_a_loss(tmp_path):
    pytest.importorskip("openpyxl")
    output, _ = convert(tmp_path, (FILES / "formula_rows.xlsx").read_bytes(), "--strict", name="t.xlsx", code=1)
    assert "saved without its result" in output


@pytest.mark.parametrize(
    "empty", ["-", "—", "?", "N/A", "n.a.", "#N/A", "#DIV/0!", "unknown", "(None)", "NULL", "不详"]
)
def test_a_placeholder_is_empty_and_counted(tmp_path, empty):
    rows = f"An unknown man took a saw - a big one.,Loan,{empty},saw,{empty}\nClosed.,{empty},,,\n"
    output, records = convert(tmp_path, "text,type,who,item,item.fee\n" + rows, "--strict")
    assert (facts(records[0]), records[1].objects) == ([("item", ("saw", None), "Loan")], [])
    assert "only hold a place, read as empty (3)" in output


def test_a_name_in_the_text_or_a_declared_value_is_no_placeholder(tmp_path):
    (tmp_path / "s.yml").write_text(SCHEMA.replace("gift", "unknown"))
    table = "text,kind,giver,given\nNan gave it.,unknown,Nan,unknown\n"
    _, (record,) = convert(tmp_path, table, "--schema", tmp_path / "s.yml")
    assert facts(record) == [("giver", ("unknown",), ("Nan",))]


def test_a_row_of_tags_is_left_out(tmp_path):
    output, (record,) = convert(tmp_path, "id,text,who\n#event+id,#description,#actor+name\nk1,Ann left.,Ann\n")
    assert record.id == "k1" and "rows of tags under the header (1)" in output


def test_a_list_in_a_cell_is_split_unless_the_text_has_it_whole(tmp_path):
    rows = "A rake for $5 and a hoe.,Loan,rake; hoe,$5; -\nShe read Steins;Gate.,Loan,Steins;Gate,\n"
    table = "text,type,item,item.fee\n" + rows
    _, records = convert(tmp_path, table, "--strict")
    assert [source for record in records for _, source, _ in facts(record)] == [
        ("rake", "$5"),
        ("hoe", None),
        ("Steins;Gate", None),
    ]


def test_a_role_fills_the_property_that_its_own_mentions_give(tmp_path):
    born = "born: {type: text, from: [DATE]}"
    for properties, code in ((f"{born}, called: {{type: text}}", 0), (born, 1)):
        (tmp_path / "s.yml").write_text(SCHEMA.replace("called: {type: text}", properties))
        output, records = convert(tmp_path, "text,giver\nAnn gave.,Ann\n", "--schema", tmp_path / "s.yml", code=code)
        assert (
            "has a property for the cell's value" in output
            if code
            else list(records[0].objects[1].properties) == ["called"]
        )


def test_rows_with_one_text_are_said_to_be_one_document(tmp_path):
    output, (record,) = convert(tmp_path, "text,who\n" + "".join(f"No injury,v{row}\n" for row in range(2000)))
    assert len(record.links) == 2000 and "2,000 rows have 'No injury'" in output


def test_a_wide_table_is_converted(tmp_path):
    rows = [["text", "type", *(f"c{n}" for n in range(300))], ["T", "Event", *(f"v{n}" for n in range(300))]]
    _, (record,) = convert(tmp_path, "\n".join(map(",".join, rows)))
    assert facts(record) == [(f"c{column}", (f"v{column}",), "Event") for column in range(300)]


def test_an_encoding_can_be_named(tmp_path):
    _, (record,) = convert(
        tmp_path, "text,type,who\nPaweł left.,Event,Paweł\n".encode("cp1250"), "--encoding", "cp1250"
    )
    assert facts(record) == [("who", ("Paweł",), "Event")]


def test_a_column_of_remarks_is_no_role_and_makes_no_event(tmp_path):
    table = "text,type,who,remarks\nAnn left.,Event,Ann,checked\nBo left.,Event,Bo,checked\nClosed.,,,checked\n"
    output, records = convert(tmp_path, table)
    assert list(map(facts, records)) == [[("who", ("Ann",), "Event")], [("who", ("Bo",), "Event")], []]
    assert "remarks: 3 values" in output and records[2].objects == []
    convert(tmp_path, table, "--strict", code=1)
    convert(tmp_path, table, "--strict", "--ignore", "remarks")
