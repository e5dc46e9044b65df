import json

import pytest

from spacy_oonp import OonpError
from tests.convert.annotations.results import Converted, from_items

TEXT = "Ann owns a bike"


def entity(id, start, end, label):
    return {"id": id, "start_offset": start, "end_offset": end, "label": label}


def test_entities_and_relations(tmp_path):
    entities = [entity(7, 0, 3, "PER"), entity("8", 11, 15, "ITEM")]
    example = {"id": 3, "text": TEXT, "entities": entities, "relations": [{"from_id": 7, "to_id": 8, "type": "owns"}]}
    result = from_items(tmp_path, "doccano", example | {"Comments": [], "source": "mail"})
    assert result.links == [("Ann", "owns", "bike")]
    assert (result.record.id, result.record.meta) == (3, {"source": "mail"})


@pytest.mark.parametrize(
    "example",
    [
        {"text": TEXT, "label": [[0, 3, "PER"]]},
        {"data": TEXT, "label": [[0, 3, "PER"]]},
        {"text": TEXT, "labels": [[0, 3, "PER"]], "meta": {}},
        {"Text": TEXT, "Entities": [[0, 3, "PER"]], "label": ["a category"]},
        {"text": TEXT, "annotations": [{"start_offset": 0, "end_offset": 3, "label": "PER", "user": 1}]},
    ],
)
def test_layouts_without_relations(tmp_path, example):
    result = from_items(tmp_path, "doccano", example)
    assert result.mentions == [("PER", "Ann")]
    assert "no links at all" in result.report.warnings[0]


def test_spans_past_the_end_of_the_text(tmp_path):
    entities = [entity(1, 11, 17, "ITEM"), entity(2, 30, 35, "PER")]
    example = {"text": TEXT, "entities": entities, "relations": [{"from_id": 2, "to_id": 1, "type": "owns"}]}
    result = from_items(tmp_path, "doccano", example)
    assert result.mentions == [("ITEM", "bike")]
    assert result.dropped == {"spans that are blank or outside the text": 1, "links lost with a span or event": 1}


@pytest.mark.parametrize(("before", "start"), [("Hi\r\n", 3), ("Hi\r\n", 4), ("🚲 ", 2), ("🚲 ", 3), ("👍🏽 ", 2)])
def test_with_no_quote_the_edges_of_words_show_how_offsets_were_counted(tmp_path, before, start):
    result = from_items(tmp_path, "doccano", {"text": before + TEXT, "label": [[start, start + 3, "PER"]]})
    assert result.mentions == [("PER", "Ann")]


def test_where_words_have_no_edges_the_browser_is_believed_and_the_doubt_is_a_guess(tmp_path):
    result = from_items(tmp_path, "doccano", {"text": "🚲昨天张三买了车", "label": [[4, 6, "PER"]]})
    assert result.mentions == [("PER", "张三")]
    assert result.guessed == {"offsets that can be read in two ways": 1}


@pytest.mark.parametrize(("start", "name"), [(3, "张三"), (2, "三买")])
def test_one_way_of_counting_serves_the_whole_export(tmp_path, start, name):
    unspaced = {"text": "🚲昨天张三买了车", "label": [[4, 6, "PER"]]}
    result = from_items(tmp_path, "doccano", unspaced, {"text": f"🚲 {TEXT}", "label": [[start, start + 3, "PER"]]})
    assert (result.mentions, result.guessed) == ([("PER", name)], {})


def test_a_text_that_fits_another_way_of_counting_better_is_a_guess(tmp_path):
    examples = [{"text": f"🚲 {TEXT} {n}", "label": [[start, start + 3, "PER"]]} for n, start in enumerate([3, 3, 2])]
    result = from_items(tmp_path, "doccano", *examples)
    assert [entry.where[-6:] for entry in result.report.guesses] == ["line 3"]


def members(folder, **labels):
    """An export with a file for each member, who has annotated some of the same three texts."""
    for name, own in labels.items():
        examples = [{"id": n, "text": f"{TEXT} {n}", "label": own.get(n, [])} for n in range(3)]
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(example) + "\n" for example in examples))
    return Converted(folder, "doccano")


def test_each_text_comes_once_from_the_member_who_annotated_it(tmp_path):
    ann, bike = [0, 3, "PER"], [11, 15, "ITEM"]
    result = members(tmp_path, admin={}, ana={0: [ann, bike]}, ben={0: [bike, ann], 1: [bike]})
    assert [(record.id, len(record.mentions)) for record in result.records] == [(0, 2), (1, 1), (2, 0)]
    assert result.kinds("LEFT_OUT") == {"blank copies of a text": 5, "equal copies of a text": 1}
    assert result.kinds("NOTED") == {"texts without spans (each teaches that there is nothing to find)": 1}
    assert result.dropped == result.guessed == result.repaired == {}


def test_where_members_differ_one_is_followed_throughout_and_the_rest_is_a_loss(tmp_path):
    ana, ben = [[0, 3, "ANA"]], [[0, 3, "BEN"]]
    result = members(tmp_path, ana={0: ana, 1: ana}, ben={0: ben, 1: ben, 2: ben})
    assert [record.mentions[0].label for record in result.records] == ["BEN"] * 3
    assert result.dropped == {"copies of a text that were annotated otherwise": 2}
    assert result.kinds("CHOSEN") == {"whom to follow where copies differ": 1}


def test_ids_are_made_unique(tmp_path):
    examples = [{"id": id, "text": str(n)} for n, id in enumerate([2, None, 2, "2-2"])]
    assert [record.id for record in from_items(tmp_path, "doccano", *examples).records] == [2, "2-3", "2-4", "2-2"]


def test_another_tools_export_is_refused(tmp_path):
    with pytest.raises(OonpError, match=r"line 1: entities\[0\].start_offset: .* Check --from"):
        from_items(tmp_path, "doccano", {"text": TEXT, "spans": [{"start": 0, "end": 3, "label": "PER"}]})
