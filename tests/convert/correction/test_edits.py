"""What people do in an annotation tool, and what they leave undone, between an export and its return."""

import json
import os
import shutil

import pytest

from spacy_oonp.ontology.records.provenance import trust
from tests.components.samples import oonp
from tests.convert.correction.test_round_trip import TOOLS, bring_back, export, submit

SCHEMA = """
objects:
  Person: {mentions: [PERSON], properties: {name: {type: text}, sex: {type: category, values: [f, m]}}}
  Item: {mentions: [ITEM], properties: {name: {type: text}, value: {type: text, from: [MONEY]}}}
  Event: {event: true}
links:
  suspect: {source: Person, target: Event}
  victim: {source: Person, target: Event}
  stolen: {source: Item, target: Event}
"""
TEXT = "Ann Lee stole a red bike worth $50. She sold it. Lee fled."
ANN, BIKE, PRICE, SHE, LEE, EVENT = range(6)  # the regions, in the order of the export
WORDS = {"Ann Lee": "PERSON", "bike": "ITEM", "$50": "MONEY", "She": "PERSON", "Lee": "PERSON"}
RECORD = {
    "id": "2024/a.pdf",
    "text": TEXT,
    "meta": {"model_labelled": "m", "court": "Leeds"},
    "mentions": [{"start": (at := TEXT.rindex(w)), "end": at + len(w), "label": label} for w, label in WORDS.items()],
    "event_spans": [{"start": 0, "end": 35, "index": 1}],
    "objects": [
        {"id": "p", "type": "Person", "mentions": [0, 3, 4], "properties": {"name": {"mention": 0}, "sex": "f"}}
        | {"kb_id": "P-17", "kb_score": 0.8},
        {"id": "i", "type": "Item", "mentions": [1], "properties": {"name": {"mention": 1}, "value": {"mention": 2}}},
        {"id": "e", "type": "Event", "event": 1},
    ],
    "links": [{"type": "suspect", "source": "p", "target": "e"}, {"type": "stolen", "source": "i", "target": "e"}],
}
LINKS = {("suspect", "p", "e"), ("stolen", "i", "e")}


@pytest.fixture
def schema(tmp_path):
    (tmp_path / "schema.yml").write_text(SCHEMA)
    return tmp_path / "schema.yml"


def edit(folder, tool, region, redrawn=None):
    """Delete a region and all that is drawn on it, as the tool does. `redrawn` is a label and a new span's words."""
    label, words = redrawn or ("", "")
    start, end = TEXT.index(words), TEXT.index(words) + len(words)
    if tool == "labelstudio":
        new = {"id": "xYz", "to_name": "text", "value": {"start": start, "end": end, "text": words, "labels": [label]}}
        added = [new] if redrawn else []
        submit(folder, lambda results: [one for one in results if f"r{region}" not in one.values()] + added)
        return
    file, ids = folder / "brat" / "2024_a_pdf.ann", {f"T{region + 1}", f"E{region + 1}"}
    lines = [line for line in file.read_text().splitlines() if ids.isdisjoint(line.replace(":", " ").split())]
    if redrawn:
        lines += [f"T9\t{label} {start} {end}\t{words}", *(["E9\tEvent:T9"] if label == "Event" else [])]
    file.write_text("\n".join(lines))


def links(record):
    return {(link.type, link.source, link.target) for link in record.links}


@TOOLS
@pytest.mark.parametrize(
    ("region", "redrawn", "mentions"),
    [
        (ANN, None, 2),
        (SHE, None, 2),
        (ANN, ("PERSON", "Ann"), 3),
        (SHE, ("PERSON", "She"), 3),
        (BIKE, ("ITEM", "red bike"), 3),
        (PRICE, ("MONEY", "50"), 3),
        (EVENT, ("Event", "Ann Lee stole a red bike"), 3),
    ],
)
def test_an_object_survives_the_loss_of_one_span(tmp_path, schema, tool, region, redrawn, mentions):
    export(tmp_path, [RECORD], tool, schema)
    edit(tmp_path, tool, region, redrawn)
    (back,), _ = bring_back(tmp_path, tool, schema, "--strict")
    objects = {obj.id: obj for obj in back.objects}
    assert links(back) == LINKS and objects.keys() == {"p", "i", "e"} and len(objects["p"].mentions) == mentions
    assert objects["p"].properties["sex"].value == "f" and "50" in back.value_of(objects["i"].properties["value"])
    assert back.meta == {"corrected_from": "m", "court": "Leeds"}


@TOOLS
def test_the_links_of_a_deleted_object_are_counted(tmp_path, schema, tool):
    export(tmp_path, [RECORD], tool, schema)
    edit(tmp_path, tool, BIKE)
    (back,), output = bring_back(tmp_path, tool, schema)
    assert links(back) == {("suspect", "p", "e")} and "Dropped: links and values whose span was deleted (2)" in output


def test_a_span_that_brat_gives_a_deleted_ones_id_keeps_its_links_as_a_guess(tmp_path, schema):
    export(tmp_path, [RECORD], "brat", schema)
    edit(tmp_path, "brat", BIKE, ("ITEM", "red bike"))
    (file := tmp_path / "brat" / "2024_a_pdf.ann").write_text(file.read_text().replace("T9", f"T{BIKE + 1}"))
    (back,), output = bring_back(tmp_path, "brat", schema)
    assert links(back) == LINKS and "Guessed: changed spans" in output


def test_what_a_person_removed_or_drew_anew_stands(tmp_path, schema):
    export(tmp_path, [RECORD], "labelstudio", schema)
    victim = {"type": "relation", "from_id": f"r{SHE}", "to_id": f"r{EVENT}", "labels": ["victim"]}

    def change(results):
        kept = (one for one in results if f"r{ANN}" not in one.values() and one.get("from_id") != f"r{LEE}")
        return [*kept, victim]

    submit(tmp_path, change)
    (back,), _ = bring_back(tmp_path, "labelstudio", schema, "--strict")
    assert links(back) == {("victim", "p", "e"), ("stolen", "i", "e")}
    assert [len(obj.mentions) for obj in back.objects if obj.type == "Person"] == [1, 1]


@TOOLS
def test_a_pipelines_record_that_nobody_edited_is_no_correction(tmp_path, schema, tool):
    predicted = RECORD | {"meta": None, "objects": [obj | {"score": 0.6} for obj in RECORD["objects"]]}
    empty = {"version": 2, "id": "b", "text": "Nothing.", "objects": []}
    export(tmp_path, [predicted, empty, RECORD | {"id": "c"}], tool, schema)
    back, _ = bring_back(tmp_path, tool, schema, "--strict")
    assert [record.meta["model_labelled"] for record in back] == ["spacy-oonp", "spacy-oonp", "m"]
    assert trust(back[0]) < trust(back[2])


@TOOLS
def test_a_mention_keeps_its_gap_and_an_object_gains_no_name(tmp_path, schema, tool):
    mentions = [{"start": 14, "end": 24, "label": "ITEM", "fragments": [[14, 15], [20, 24]]}]
    record = {"text": TEXT, "mentions": mentions, "objects": [{"id": "i", "type": "Item", "mentions": [0]}]}
    assert "cannot hold" not in export(tmp_path, [record], tool, schema)
    (back,), _ = bring_back(tmp_path, tool, schema, "--strict")
    assert len(back.mentions[0].fragments) == 2 and not back.objects[0].properties


def test_several_exports_to_one_brat_folder_all_return(tmp_path, schema):
    rounds = [RECORD, RECORD | {"id": "2024/b.pdf"}, RECORD | {"id": "2024 a.pdf"}, RECORD]
    for record in rounds:
        export(tmp_path, [record], "brat", schema)
    back, _ = bring_back(tmp_path, "brat", schema, "--strict")
    assert sorted(record.id for record in back) == ["2024 a.pdf", "2024/a.pdf", "2024/b.pdf"]
    for record in back:
        assert record.meta == RECORD["meta"] and links(record) == LINKS
        assert (record.objects[0].kb_id, record.objects[0].kb_score) == ("P-17", 0.8)


def test_an_export_replaces_no_ones_work_in_brat(tmp_path, schema):
    (tmp_path / "brat").mkdir()
    (tmp_path / "brat" / "own.txt").write_text("Bo left.")
    (tmp_path / "brat" / "own.ann").write_text("T1\tPERSON 0 2\tBo\n")
    export(tmp_path, [RECORD], "brat", schema)
    edit(tmp_path, "brat", LEE)
    assert "has been edited, so it is kept" in export(tmp_path, [RECORD, RECORD | {"id": "own"}], "brat", schema)
    back, _ = bring_back(tmp_path, "brat", schema, "--strict")
    assert [len(record.mentions) for record in back] == [4, 1, 5]


def test_a_renamed_brat_document_is_a_guess_and_a_schema_is_needed(tmp_path, schema):
    export(tmp_path, [RECORD], "brat", schema)
    assert oonp("convert", tmp_path / "brat", "--from", "brat", "-o", tmp_path / "back.jsonl").exit_code == 1
    for file in (tmp_path / "brat").glob("2024*"):
        file.rename(file.with_stem("other"))
    assert "Guessed: documents that oonp.json does not list" in bring_back(tmp_path, "brat", schema)[1]


def as_first_released(carried):
    objects = [{key: value for key, value in obj.items() if key != "kb_score"} for obj in carried["objects"]]
    return {key: carried[key] for key in ("record", "kb_ids", "periods")} | {"objects": objects}


def test_a_brat_folder_of_the_first_releases_returns_whole(tmp_path, schema):
    export(tmp_path, [RECORD, RECORD | {"id": "b"}], "brat", schema)
    file = tmp_path / "brat" / "oonp.json"
    (backups := file.with_name(".oonp-backups")).mkdir()
    for stem, carried in json.loads(file.read_text())["oonp"].items():  # each round replaced the file
        shutil.copy(file, backups / "oonp.json.1")
        file.write_text(json.dumps({"oonp": {stem: as_first_released(carried)}}))
    os.utime(file.with_name("b.ann"), (0, file.stat().st_mtime + 60))
    back, _ = bring_back(tmp_path, "brat", schema, "--strict")
    assert [(record.id, *record.meta.keys() - {"court"}) for record in back] == [
        ("2024/a.pdf", "model_labelled"),
        ("b", "corrected_from"),
    ]


def test_a_task_of_the_first_releases_names_an_object_that_lost_a_span(tmp_path, schema):
    export(tmp_path, [RECORD], "labelstudio", schema)
    (task,) = json.loads((file := tmp_path / "labelstudio" / "tasks.json").read_text())
    task["data"]["oonp"] = json.dumps(as_first_released(json.loads(task["data"]["oonp"])))
    file.write_text(json.dumps([task]))
    assert links(bring_back(tmp_path, "labelstudio", schema, "--strict")[0][0]) == LINKS
    edit(tmp_path, "labelstudio", SHE)
    assert "Guessed: objects that may have lost links" in bring_back(tmp_path, "labelstudio", schema)[1]
