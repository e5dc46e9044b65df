import json

import pytest

from spacy_oonp import OonpError
from tests.convert.annotations.results import Converted, from_items

TEXT = "Ann met Bo"


def region(id, start, end, quote, type="labels", **value):
    value = {"start": start, "end": end, "text": quote} | (value or {"labels": ["PER"]})
    return {"id": id, "type": type, "from_name": type, "to_name": "text", "value": value}


ANN, BO = region("a", 0, 3, "Ann"), region("b", 8, 10, "Bo")
MET = {"type": "relation", "from_id": "a", "to_id": "b", "direction": "right", "labels": ["met"]}


def task(*results, text=TEXT, **more):
    return {"id": 1, "data": {"text": text}, "annotations": [{"result": results}]} | more


@pytest.fixture
def convert(tmp_path):
    return lambda *tasks: from_items(tmp_path, "labelstudio", list(tasks))


@pytest.mark.parametrize(
    ("relation", "links"),
    [
        ({}, [("Ann", "met", "Bo")]),
        ({"direction": "left"}, [("Bo", "met", "Ann")]),
        ({"direction": "bi"}, [("Ann", "met", "Bo"), ("Bo", "met", "Ann")]),
        ({"labels": ["met", "likes"]}, [("Ann", "met", "Bo"), ("Ann", "likes", "Bo")]),
        ({"labels": []}, [("Ann", "related", "Bo")]),
        ({"labels": None, "direction": None}, [("Ann", "related", "Bo")]),
    ],
)
def test_directions_and_labels_of_relations(convert, relation, links):
    assert convert(task(MET | relation, ANN, BO)).links == links


def test_the_older_completions(convert):
    completions = [{"result": [ANN, BO, MET]}, {"result": [], "skipped": True}]
    assert convert({"data": {"text": TEXT}, "completions": completions}).links == [("Ann", "met", "Bo")]


def test_drafts_predictions_and_cancelled_work_are_not_gold(convert):
    unfinished = {key: [{"result": [BO]}] for key in ("drafts", "predictions")}
    cancelled = task(id=2, annotations=[{"result": [BO], "was_cancelled": True}])
    result = convert(task(ANN, **unfinished), cancelled, task(id=3, annotations=[], **unfinished))
    assert [record.id for record in result.records] == [1]
    assert result.mentions == [("PER", "Ann")]
    assert result.dropped == {}


@pytest.mark.parametrize(("ground_truth", "name", "losses"), [(True, "Bo", 0), (False, "Ann", 1)])
def test_of_several_annotations_the_ground_truth_or_the_latest_is_kept(convert, ground_truth, name, losses):
    annotations = [
        {"result": [ANN], "updated_at": "2024-02-01T10:00:00Z"},
        {"result": [BO], "updated_at": "2024-01-01T10:00:00Z", "ground_truth": ground_truth},
    ]
    result = convert(task(annotations=annotations))
    assert result.mentions == [("PER", name)]
    assert len(result.report.losses) == losses


def test_several_labels_are_mentions_of_one_object(convert):
    result = convert(task(region("a", 0, 3, "Ann", labels=["PER", "BUYER"]), region("b", 8, 10, "Bo", labels=[]), MET))
    assert result.mentions == [("PER", "Ann"), ("BUYER", "Ann"), ("SPAN", "Bo")]
    assert result.links == [("Ann=Ann", "met", "Bo")]


@pytest.mark.parametrize("start", [3, 5])
def test_offsets_in_code_points_or_utf_16_units(convert, start):
    result = convert(task(region("a", start, start + 6, "Ann\\nBo"), text="🚲🚲 Ann\nBo"))
    assert result.mentions == [("PER", "Ann\nBo")]


def test_offsets_and_keywords_as_a_script_wrote_them(convert):
    assert convert(task(region("a", 0.0, "3", "Ann", " Labels"))).mentions == [("PER", "Ann")]


def test_choices_are_properties_of_a_region_and_notes_on_a_document(convert):
    whole = {"id": "c", "type": "choices", "from_name": "genre", "to_name": "text", "value": {"choices": ["mail"]}}
    comment = region("a", 0, 3, ["ask"], "textarea", text=["ask"])
    result = convert(task(region("a", 0, 3, "Ann", "choices", choices=["adult"]), ANN, comment, whole))
    assert result.properties == {("Ann", "choices"): "adult"}
    assert [(note["type"], note["value"]) for note in result.record.meta["notes"]] == [
        ("genre", ["mail"]),
        ("textarea", ["ask"]),
    ]


def test_the_text_is_the_field_that_has_the_quotes(convert):
    result = convert(task(ANN, data={"text": "Something longer than the body", "body": TEXT}))
    assert (result.record.text, list(result.record.meta)) == (TEXT, ["text"])


@pytest.mark.parametrize("quoted", [True, False])
def test_one_field_serves_the_export_and_it_is_the_one_that_the_offsets_fit(convert, quoted):
    regions = [ANN, BO] if quoted else [region("a", 0, 3, None), region("b", 8, 10, None)]
    first = task(*regions, data={"sentence": TEXT, "paragraph": f"Once Bo had seen Ann. {TEXT}"})
    result = convert(first, task(id=2, data={"sentence": "It rained.", "paragraph": "Tom left. It rained."}))
    assert [record.text for record in result.records] == [TEXT, "It rained."]
    assert (result.mentions, result.repaired) == ([("PER", "Ann"), ("PER", "Bo")], {})
    assert result.kinds("CHOSEN" if quoted else "GUESSED") == {"the field of the text": 1}


def test_two_fields_that_fit_alike_are_a_guess_until_one_is_named(tmp_path):
    export = [task(ANN, data={"sentence": TEXT, "paragraph": f"{TEXT} at noon"})]
    assert from_items(tmp_path, "labelstudio", export).guessed == {"the field of the text": 1}
    result = from_items(tmp_path, "labelstudio", export, text_field="Sentence")
    assert (result.record.text, result.guessed) == (TEXT, {})
    with pytest.raises(OonpError, match="Did you mean 'sentence'"):
        from_items(tmp_path, "labelstudio", export, text_field="sentense")


def test_a_task_that_lacks_the_field_gets_another_only_if_its_spans_show_one(convert):
    other_project, empty = task(ANN, id=2, data={"body": TEXT}), task(id=3, data={"source": "mail"})
    result = convert(task(ANN, BO), other_project, empty)
    assert [record.text for record in result.records] == [TEXT, TEXT]
    assert result.dropped == {"tasks that lack the field of the text": 1}


def test_a_quote_that_is_part_of_whole_words_leaves_the_offsets_alone(convert):
    regions = region("a", 0, 15, "erite Os"), region("b", 23, 39, "field Mi")
    result = convert(task(*regions, MET, text="Marguerite Osei joined Northfield Mills in May."))
    assert (result.links, result.guessed) == ([("Marguerite Osei", "met", "Northfield Mills")], {})


@pytest.mark.parametrize("regions", [[], [ANN], [region("a", 0, 3, None)]], ids=["blank", "quoted", "unquoted"])
@pytest.mark.parametrize(
    "address",
    ["upload/3/a.txt", "a.txt", r"C:\my files\a b.TXT", "../texts/17", "texts/17", "gs://b/a", "/data/x/?d=a"],
)
def test_a_path_is_no_text(convert, address, regions):
    with pytest.raises(OonpError, match=r"data.text is an address"):
        convert(task(*regions, text=address))


def test_an_address_is_not_passed_over_for_another_field(convert):
    with pytest.raises(OonpError, match=r"data.url is an address"):
        convert(task(ANN, BO, data={"url": "texts/a.txt", "title": "A day"}))


@pytest.mark.parametrize("text", ["and/or", "3/4/2020", "2020/3/4张三买了车", "See a/b, then notes.txt"])
def test_a_text_with_a_slash_is_no_path(convert, text):
    assert convert(task(region("a", 0, 1, None), text=text)).record.text == text


def test_files_from_target_storage_have_no_suffix(tmp_path):
    (tmp_path / "7").write_text(json.dumps({"id": 7, "result": [ANN], "task": {"id": 1, "data": {"text": TEXT}}}))
    (tmp_path / "README").write_text("Not an annotation")
    assert Converted(tmp_path, "labelstudio").mentions == [("PER", "Ann")]


def test_regions_of_html_are_reported(convert):
    html = region("b", "/p[1]", "/p[1]", "Bo", "hypertextlabels", startOffset=0, endOffset=2)
    assert convert(task(ANN, html, MET)).dropped == {
        "regions that are not in the task's one plain text": 1,
        "links that name no span or event": 1,
    }


def test_files_from_target_storage(convert):
    stored = [{"id": n, "result": [ANN, BO, MET], "task": {"id": 9, "data": {"text": TEXT}}} for n in (1, 2)]
    result = convert(*stored)
    assert [record.id for record in result.records] == [9]
    assert result.links == [("Ann", "met", "Bo")]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (
            {"text": TEXT, "id": 1, "label": [ANN["value"]]},
            "JSON-MIN export, which has no relations.*Export and then JSON",
        ),
        ({"text": TEXT, "id": 1, "annotator": 1, "annotation_id": 4}, "JSON-MIN"),
        (task(ANN, text="/data/upload/1/a.txt"), "data.text is an address"),
        (task(MET | {"direction": "up"}), "right, left or bi"),
    ],
)
def test_refusals_say_what_to_do(convert, data, message):
    with pytest.raises(OonpError, match=message):
        convert(data)
