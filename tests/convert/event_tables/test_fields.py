"""`oonp convert --from table`, with one row a document."""

import csv
import io

import pytest

from spacy_oonp import Schema, read_documents, read_records
from tests.components.samples import oonp
from tests.convert.event_tables.tables import convert
from tests.corpora import ROOT

pytest.importorskip("babel")

LEASES = ROOT / "assets" / "examples" / "leases.csv"
SCHEMA = """
objects:
  Case:
    document: true
    properties:
      type: {type: category, values: [civil, none]}
      grounds: {type: category, values: [delay, bias], many: true}
      damages: {type: text, from: [MONEY], parse: money}
  Person: {mentions: [PER], properties: {name: {type: text}, born: {type: text, from: [DATE]}}}
links:
  applicant: {source: Person, target: Case}
"""


def table(*rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def fields(record, position=0):
    return {name: record.values_of(prop) for name, prop in record.objects[position].properties.items()}


def drafted(folder, content, *options):
    output, records = convert(folder, content, "--schema-output", folder / "drafted.yml", *options)
    return Schema.from_file(folder / "drafted.yml"), records, output


def with_schema(folder, content, *options, schema=SCHEMA, **more):
    (folder / "s.yml").write_text(schema)
    return convert(folder, content, "--schema", folder / "s.yml", *options, **more)


def test_each_column_is_a_field_and_init_drafts_the_same(tmp_path):
    schema, records, _ = drafted(tmp_path, LEASES.read_bytes(), "--separator", ";", "--strict")
    ((name, spec),) = schema.objects.items()
    assert (name, spec.document) == ("Document", True)
    assert [(name, prop.parse or prop.type, prop.many) for name, prop in spec.properties.items()] == [
        ("landlord", "text", False),
        ("tenants", "text", True),
        ("start", "date", False),
        ("term", "quantity", False),
        ("rent", "money", False),
        ("pets", "category", False),
    ]
    assert len({label for prop in spec.properties.values() for label in prop.labels}) == 5
    assert all(record.is_weak for record in records)
    assert fields(records[0])["rent"] == ["GBP 950"] and fields(records[2])["term"] == []
    assert oonp("init", tmp_path / "project", "--data", tmp_path / "out.jsonl").exit_code == 0
    assert Schema.from_file(tmp_path / "project" / "schema.yml") == schema
    assert list(read_records(tmp_path / "project" / "assets" / "train.jsonl", schema))
    assert "tenants (text, many)" in oonp("init", tmp_path / "direct", "--data", LEASES).output
    assert Schema.from_file(tmp_path / "direct" / "schema.yml") == schema


@pytest.mark.parametrize(
    ("cells", "text", "kind"),
    [
        (["2001-04-18", "3 May 2002", "2003-01-31", "see annex"], "T", "date"),
        (["7 years", "18 months", "7 years", "7 years", "7 years", "for ever"], "T", "quantity"),
        (["5 m", "7 m"], "T", "quantity"),
        (["$5", "12", "EUR 4,000"], "T", "money"),
        (["4000"], "It is to pay EUR 4,000.", "money"),
        (["4000", "12"], "It has 4,000 staff at twelve sites.", "number"),
        (["2009", "2011"], "From 2009 to 2011.", "number"),
        (["00123", "00456", "00789"], "Files 00123, 00456 and 00789.", "text"),
        (["1", "2", "2", "1"], "It was fair.", "category"),
        (["no", "No", "no", "yes"], "There is no doubt.", "category"),
        (["upheld", "quashed", "upheld"], "The appeal fails.", "category"),
        (["Ohio", "Ohio", "Iowa", "Utah"], "In Ohio or Iowa.", "text"),
        (list("abcdef"), "Nothing.", "text"),
        (["", "n/a"], "Nothing.", "text"),
    ],
)
def test_a_columns_kind_is_drafted_from_its_cells(tmp_path, cells, text, kind):
    schema, *_ = drafted(tmp_path, table(["id", "text", "x, y"], *([n, text, cell] for n, cell in enumerate(cells))))
    spec = schema.objects["Document"].properties["x, y"]
    assert (spec.parse or spec.type) == kind


def test_a_stray_cell_is_named_and_kept(tmp_path):
    schema, records, output = drafted(tmp_path, "text,day\nA,25/04/2020\nB,03/04/2020\nC,soon\nD,-\n")
    assert schema.date_order == "dmy" and "cannot be parsed, kept as text (1)" in output and "'soon'" in output
    assert [fields(record)["day"] for record in records] == [["25/04/2020"], ["03/04/2020"], ["soon"], []]


def test_an_amount_that_is_left_open_keeps_its_currency(tmp_path):
    output, records = convert(tmp_path, "text,fee,fee.currency\nA,1.100,EUR\nB,5,EUR\n", "--strict")
    assert fields(records[0]) == {"fee": ["EUR 1.100"]} and "cannot be parsed, kept as text (1)" in output


def test_a_list_is_split_although_the_text_spells_its_parts_otherwise(tmp_path):
    schema, (record,), _ = drafted(tmp_path, "text,days\nOn 1 and 2 May 2020.,2020-05-01; 2020-05-02\n")
    assert fields(record)["days"] == ["2020-05-01", "2020-05-02"] and schema.objects["Document"].properties["days"].many


def test_only_quotes_that_are_needed_are_taken_off(tmp_path):
    content = table(["text", "who"], ["T", '"Big Al"; "Smith; Jones"; "none"; none'])
    assert fields(convert(tmp_path, content, "--separator", ";")[1][0])["who"] == ['"Big Al"', "Smith; Jones", "none"]


def test_a_repeated_id_makes_events_and_the_report_says_so(tmp_path):
    output, (record,) = convert(tmp_path, "id,text,who\na,Ann met Bo.,Ann\na,,Bo\n")
    assert record.objects[0].type == "Event" and "each row is read as an event" in output and "line 3" in output


def test_a_schema_is_followed(tmp_path):
    header = "id,text,Type,grounds,damages,damages.currency,applicant,applicant.born\n"
    _, (full, empty) = with_schema(tmp_path, header + "a,T,none,Bias; delay,4000,EUR,Ann,1970\nb,U,,,,,,\n", "--strict")
    assert fields(full) == {"type": ["none"], "grounds": ["bias", "delay"], "damages": ["EUR 4000"]}
    assert fields(full, 1) == {"name": ["Ann"], "born": ["1970"]} and full.links[0].target == full.objects[0].id
    assert fields(empty) == {"type": [], "grounds": [], "damages": []}
    assert "unknown column 'ground'" in with_schema(tmp_path, "text,ground\nT,bias\n", code=1)[0]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,T,USD 5,EUR", "currencies that do not fit their amount (1)"),
        ("a,T,5; 6,", "further values of a property that lacks `many` (1)"),
        ("a,T,5,\na,,6,", "further values of a property that lacks `many` (1)"),
        ("a,T,5,EUR; USD", "do not pair up with those of 'damages' (1)"),
    ],
)
def test_no_value_is_lost_silently(tmp_path, rows, message):
    assert message in with_schema(tmp_path, f"id,text,damages,damages.currency\n{rows}\n", "--strict", code=1)[0]


def test_a_cell_that_cannot_be_read_is_unknown_and_a_full_one_is_named(tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in (["text", "fee", "who"], ["Ann " * 9000, "=1+1", None]):
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    output, (record,) = convert(tmp_path, None, name="t.xlsx")
    assert fields(record) == {"who": []} and "probably cut" in output


@pytest.mark.parametrize(
    "content",
    [
        "id,text,who\n 007 ,Ann left.,Ann\ncase  2,Bo left.,Bo\n",
        "id,text,type\na,Ann left.,A\na,,B\na,Ann left.,B\nb,Bo left.,A\n",
        "text,who\nAnn left.,Ann\n\nBo left.,Bo\n",
    ],
)
def test_convert_and_parse_give_the_same_ids(tmp_path, content):
    _, records = convert(tmp_path, content)
    documents = list(read_documents(tmp_path / "table.csv"))
    assert [(record.id, record.text) for record in records] == [(record.id, record.text) for record in documents]
    assert all(document.objects is None for document in documents)


def test_without_ids_a_document_has_the_number_of_its_first_row(tmp_path):
    _, records = convert(tmp_path, "text,who\nAnn met Cy.,Ann\nAnn met Cy.,Cy\nBo left.,Bo\n")
    texts = {record.id: record.text for record in read_documents(tmp_path / "table.csv")}
    assert [texts[record.id] for record in records] == [record.text for record in records]


def test_a_text_in_a_folder_has_the_id_that_parse_gives_it(tmp_path):
    (tmp_path / "texts" / "2024").mkdir(parents=True)
    (tmp_path / "texts" / "2024" / "A1.txt").write_text("Ann left.")
    output, (record,) = convert(tmp_path, "id,who\na1,Ann\n", "--texts", tmp_path / "texts")
    assert record.id == next(read_documents(tmp_path / "texts")).id and "'a1' is '2024/A1.txt'" in output
