import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_oonp import Ontology
from spacy_oonp.convert.babi import babi_schema, entity_patterns, read_babi
from spacy_oonp.errors import RecordError
from spacy_oonp.ontology.records.conformance import violations
from tests.corpora import external

ITEMS = """\
1 Ida took the lamp there.
2 Ida went to the attic.
3 Where is the lamp? \tattic\t1 2
4 Ida dropped the lamp.
5 Ida moved to the cellar.
6 Where is the lamp? \tattic\t4 2
1 Tom got the key.
2 Tom discarded the key.
"""
TASKS = {
    1: "1 Ida went to the attic.\n2 Where is Ida?\tattic\t1\n",
    2: ITEMS,
    3: "1 Ida got the key.\n2 Where was the key before the attic?\tcellar\t1\n",
    4: "1 The attic is north of the barn.\n2 What is north of the barn?\tattic\t1\n",
    5: "1 Ida got the key.\n2 Ida went to the barn.\n3 Ida handed the key to Tom.\n",
    11: "1 Tom went to the barn.\n2 Ida went to the barn.\n3 After that she moved to the attic.\n",
    12: "1 Ida and Tom went back to the barn.\n",
    13: "1 Ida and Tom went to the barn.\n2 Then they travelled to the attic.\n",
}


@pytest.fixture
def save(tmp_path):
    def save(text, name="renamed.txt"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


def final_links(record):
    return {str(link) for link in Ontology.from_dict(record).links()}


def test_changes_fall_at_the_end_of_the_last_mention(save):
    first, second = read_babi(save(ITEMS))
    assert (
        first.text == "Ida took the lamp there. Ida went to the attic. Ida dropped the lamp. Ida moved to the cellar."
    )
    assert [(link.type, link.target, link.since, link.until) for link in first.links] == [
        ("held_by", "Ida", 17, 68),
        ("person_in", "attic", 46, 93),
        ("item_in", "attic", 68, None),
        ("person_in", "cellar", 93, None),
    ]
    assert first.snapshots == [24, 47, 69, 94]
    assert first.meta["questions"][0] == {"offset": 47, "question": "Where is the lamp?", "answer": "attic"}
    assert final_links(second) == set(), "nobody knows where the key was dropped"


@pytest.mark.parametrize("task", TASKS)
def test_task_and_schema_follow_from_the_content(save, task):
    path = save(TASKS[task], "qa7_misleading_test.txt")
    for record in read_babi(path):
        assert record.meta["task"] == task
        assert not list(violations(record, babi_schema(path)))
    assert bool(babi_schema(path).rules) == (task in (2, 3, 5))


@pytest.mark.parametrize(
    ("task", "links"),
    [
        (4, {"north_of(attic, barn)"}),
        (5, {"held_by(key, Tom)", "person_in(Ida, barn)"}),
        (11, {"person_in(Tom, barn)", "person_in(Ida, attic)"}),
        (12, {"person_in(Tom, barn)", "person_in(Ida, barn)"}),
        (13, {"person_in(Tom, attic)", "person_in(Ida, attic)"}),
    ],
)
def test_final_graphs(save, task, links):
    assert final_links(read_babi(save(TASKS[task]))[0]) == links


def test_patterns_cover_the_mentions_and_no_pronoun(save):
    assert entity_patterns(read_babi(save(TASKS[11]), final_only=True)) == [
        {"label": "LOCATION", "pattern": "attic"},
        {"label": "LOCATION", "pattern": "barn"},
        {"label": "PERSON", "pattern": "Ida"},
        {"label": "PERSON", "pattern": "Tom"},
    ]


def test_final_only_holds_no_trace_of_earlier_states(save):
    one = "1 Ida went to the barn.\n2 Tom went to the barn.\n3 Where is Ida?\tbarn\t1\n4 Ida went to the attic.\n"
    other = "1 Tom went to the attic.\n2 Ida went to the attic.\n3 Tom went to the barn.\n"
    labels = []
    for story in (one, other):
        data = read_babi(save(story), final_only=True)[0].to_dict()
        labels.append({key: value for key, value in data.items() if key not in ("text", "mentions")})
    assert labels[0] == labels[1]
    assert len(labels[0]["links"]) == 2
    assert not re.search("since|until|snapshots|mention|question", json.dumps(labels[0]))


def test_a_folder_gives_distinct_ids_and_one_schema(save, tmp_path):
    save(ITEMS, "qa2_two-supporting-facts_train.txt")
    save(TASKS[4], "sides.TXT")
    save(TASKS[1], "walks.txt")
    records = read_babi(tmp_path)
    assert [record.id for record in records] == ["qa2-train-1", "qa2-train-2", "sides-1", "walks-1"]
    assert not [fault for record in records for fault in violations(record, babi_schema(tmp_path))]


@pytest.mark.parametrize(
    "text", ["\ufeff" + ITEMS, ITEMS.replace("\n", "\r\n"), ITEMS.replace("\n", " \n\n"), ITEMS.replace("\t", "  ")]
)
def test_files_as_people_save_them(save, text):
    assert read_babi(save(text)) == read_babi(save(ITEMS))


def test_letter_case_does_not_split_an_object(save):
    (record,) = read_babi(save("1 Ida went to the barn.\n2 IDA WENT TO THE attic.\n"))
    assert final_links(record) == {"person_in(Ida, attic)"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        ("Ida went to the barn.\n", "line 1: found 'Ida went to the barn.'. Write a number"),
        ("2 Ida went to the barn.\n", "line 1: it is numbered 2, not 1"),
        (TASKS[1] + "3 Is Ida in the attic?\tyes\t1\n", "line 3: 'Is Ida in the attic?' is no question of"),
        ("1 Mice are afraid of wolves.\n", "line 1: 'Mice are afraid of wolves.' is no sentence of"),
        (TASKS[12] + "2 Where is Ida?\n", "line 2: 'Where is Ida?' has no answer"),
        ("1 Then he went to the barn.\n", "line 1: the pronoun in"),
        (TASKS[12] + "2 Ida took the barn.\n", "line 2: 'barn' is a Location earlier"),
    ],
)
def test_faults_name_the_file_and_line(save, text, message):
    with pytest.raises(RecordError, match=f"renamed.txt.*{re.escape(message)}"):
        read_babi(save(text))


def test_missing_input(tmp_path):
    with pytest.raises(RecordError, match=r"no \.txt file"):
        read_babi(tmp_path)
    with pytest.raises(RecordError, match="cannot open"):
        read_babi(tmp_path / "absent.txt")


def test_task_2_agrees_with_the_reference_graphs():
    wanted = map(json.loads, external("babi/qa2-test.jsonl").read_text().splitlines())
    records = read_babi(external("babi/en/qa2_two-supporting-facts_test.txt"))
    assert [record.model_copy(update={"meta": None}).to_dict() for record in records] == list(wanted)


LINES = sorted({line.split(" ", 1)[1] for story in TASKS.values() for line in story.splitlines()})


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(LINES) | st.text("Ida ?\t.1", max_size=6), max_size=6), st.booleans())
def test_any_story_gives_records_or_our_error(tmp_path_factory, lines, final_only):
    path = tmp_path_factory.mktemp("babi") / "story.txt"
    path.write_text("".join(f"{number} {line}\n" for number, line in enumerate(lines, 1)))
    try:
        (record,) = read_babi(path, final_only=final_only)
    except RecordError as error:
        assert "story.txt" in str(error)
    else:
        assert list(violations(record, babi_schema(path))) == []
