"""`oonp export --to sheet`, and `to_sheet`."""

import csv
import datetime

import pytest

from spacy_oonp import OonpError, OonpWarning, Schema, export_records, read_documents, to_sheet, write_records
from tests.components.samples import oonp
from tests.convert.event_tables.tables import convert

pytest.importorskip("babel")
openpyxl = pytest.importorskip("openpyxl")

TEXT = "A lease. Acme Inc. lets it to Mr. Bo\nfor €4,000 from 18 April 2001. It runs seven (7) years. The end."


def parsed(id="007", text=TEXT, **properties):
    """A pipeline's record. The mention of a value is where the text has it."""
    mentions = []
    for prop in properties.values():
        for entry in prop.get("values", [prop]):
            if entry.get("value") and entry["value"] in text:
                start, entry["mention"] = text.index(entry["value"]), len(mentions)
                mentions.append({"start": start, "end": start + len(entry["value"]), "label": "X"})
    document = {"id": "o1", "type": "Lease", "document": True, "properties": properties}
    return {"id": id, "text": text, "mentions": mentions, "objects": [document], "meta": {"rent": "typed by hand"}}


def leases():
    full = parsed(
        party={"values": [{"value": "Acme Inc.", "score": 0.99}, {"value": "Bo", "score": 0.4}]},
        start={"value": "18 April 2001", "date": "2001-04-18", "score": 0.9},
        rent={"value": "€4,000", "number": 4000, "unit": "EUR"},
        term={"value": "seven (7) years", "number": 7, "unit": "year"},
    )
    return [full, parsed("b", "Nothing."), parsed("c", "=Soon.", start={"value": "Soon"}, term={"score": 0.5})]


def test_csv_has_the_users_columns_and_values_as_data(tmp_path):
    write_records(tmp_path / "parsed.jsonl", leases())
    result = oonp("export", tmp_path / "parsed.jsonl", "--to", "sheet", "--output", tmp_path / "s.csv")
    assert result.exit_code == 0 and "Warning" not in result.output
    with (tmp_path / "s.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [
            ["id", "party", "start", "rent", "rent.currency", "term", "text"],
            ["007", "Acme Inc.; Bo", "2001-04-18", "4000", "EUR", "7 years", TEXT],
            ["b", "", "", "", "", "", "Nothing."],
            ["c", "", "Soon", "", "", "", "'=Soon."],
        ]
    assert [record.text for record in read_documents(tmp_path / "s.csv")] == [TEXT, "Nothing.", "=Soon."]


def test_rows_for_pandas_are_typed():
    full, empty, last = to_sheet(leases())
    assert (full["start"], full["rent"], full["term"]) == (datetime.date(2001, 4, 18), 4000, "7 years")
    assert (empty["party"], last["text"]) == (None, "=Soon.")
    assert to_sheet([]) == [] and to_sheet([{"text": "T", "objects": []}]) == [{"id": "1", "text": "T"}]


def test_a_workbook_has_typed_cells_shades_and_sentences(tmp_path):
    export_records(leases(), "sheet", tmp_path / "s.xlsx")
    page = openpyxl.load_workbook(tmp_path / "s.xlsx").active
    assert [cell.data_type for cell in page[2]] == list("ssdnsss") and page["G4"].data_type == "s"
    assert [cell.coordinate for row in page for cell in row if cell.fill.fill_type] == ["B2", "C4", "F4"]
    sentence = "Acme Inc. lets it to Mr. [[Bo]] for €4,000 from 18 April 2001."
    assert page["B2"].comment.text.endswith(f"\n\nBo (score 0.40): {sentence}")
    assert page["F2"].comment.text == "7 years: It runs [[seven (7) years]]."


def test_a_corrected_workbook_is_converted_and_never_lost(tmp_path):
    export_records(leases(), "sheet", path := tmp_path / "s.xlsx")
    book = openpyxl.load_workbook(path)
    book.active["D2"] = 400
    book.save(path)
    _, (record, *_) = convert(tmp_path, None, "--strict", name="s.xlsx")
    assert record.objects[0].properties["rent"].value == "EUR 400"
    with pytest.warns(OonpWarning, match="oonp-backups"):
        export_records(leases(), "sheet", path)


def test_a_text_that_excel_cannot_hold_is_not_cut(tmp_path):
    write_records(tmp_path / "parsed.jsonl", [*leases(), parsed("long", text := "😀" * 20_000)])
    for name, message in (("s.csv", "Excel would cut"), ("s.xlsx", "no column of texts")):
        assert message in oonp("export", tmp_path / "parsed.jsonl", "--to", "sheet", "-o", tmp_path / name).output
    assert convert(tmp_path, None, name="s.csv")[1][-1].text == text
    assert convert(tmp_path, None, "--texts", tmp_path / "parsed.jsonl", name="s.xlsx")[1][-1].text == text
    with pytest.raises(OonpError, match="its note has more than"):
        export_records([parsed(note={"value": text})], "sheet", tmp_path / "t.xlsx")


def test_events_get_a_row_each_and_the_rest_is_named():
    spans = [(0, 3), (9, 11), (13, 15)]
    record = {
        "id": "a",
        "text": "Ann paid Bo. Cy slept.",
        "mentions": [{"start": start, "end": end, "label": "PER"} for start, end in spans],
        "event_spans": [{"index": 1, "start": 0, "end": 12}],
        "objects": [
            {"id": "e", "type": "Payment", "event": 1},
            *(
                {"id": f"p{n}", "type": "Person", "mentions": [n], "properties": {"called": {"mention": n}}}
                for n in range(3)
            ),
        ],
        "links": [
            {"type": "party", "source": "p0", "target": "e"},
            {"type": "party", "source": "p1", "target": "e"},
            {"type": "party", "source": "p2", "target": "e", "since": 3, "until": 12},
            {"type": "knows", "source": "p0", "target": "p1"},
        ],
    }
    with pytest.warns(OonpWarning) as caught:
        rows = to_sheet([record, {"id": "b", "text": "Quiet.", "objects": []}])
    assert [list(row.values())[:-1] for row in rows] == [["a", "Payment", "Ann; Bo"], ["b", None, None]]
    assert [str(warning.message).split(": ")[1] for warning in caught] == [
        f"1 ({name}), first in document 'a'. The records keep them." for name in ("Person", "party", "knows")
    ]


def test_a_schema_gives_every_column_and_a_field_keeps_its_name():
    fields = {name: {"type": "text", "from": "X"} for name in ("unseen", "id")}
    schema = Schema.from_dict({"objects": {"Lease": {"document": True, "properties": fields}}})
    with pytest.warns(OonpWarning, match="--id-column row_id"):
        (row,) = to_sheet([parsed(id="a") | {"text": "T"}], schema)
    assert row == {"row_id": "a", "unseen": None, "id": None, "text": "T"}


@pytest.mark.parametrize(
    ("records", "name", "message"),
    [
        (leases(), "s.xls", "written as .csv or .xlsx"),
        (leases(), "mine.csv", "is not a sheet that oonp wrote"),
        (leases() * 2, "s.csv", "used by an earlier record"),
        ([], "s.csv", "no records"),
        (
            [{"text": "A", "objects": [{"id": "p", "type": "P", "properties": {"name": "A"}}] * n} for n in (0, 1)],
            "s.csv",
            "--to csv",
        ),
    ],
)
def test_what_is_refused(tmp_path, records, name, message):
    (tmp_path / "mine.csv").write_text("id,rent,text\n1,5,T\n")
    with pytest.raises(OonpError, match=message):
        export_records(records, "sheet", tmp_path / name)
