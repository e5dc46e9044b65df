import random

import pytest

from spacy_oonp import Record, Schema, score_records
from spacy_oonp.evaluation.intervals import count_by_document
from spacy_oonp.evaluation.metrics import Comparison
from tests.evaluation.histories import DOSES, ENDS, TEXT, history, patient, record

GOLD = record(patient(*DOSES))


def figures(gold, found, *names, **options):
    scores = score_records([gold], [found], **options)
    return [scores.get(name) for name in names or ("change_p", "change_r")]


def compare(gold, found):
    return Comparison(Record.from_dict(gold), Record.from_dict(found))


@pytest.mark.parametrize(
    ("entries", "wanted"),
    [
        (DOSES, [100, 100, 100, 100]),
        ([("5 MG", 9, 20), ("10mg", 30, 40), (None, 40, 50)], [100, 100, 100, 100]),
        ([("5 mg", 15, 32), ("10 mg", 32, 59)], [100, 75, 66.67, 0]),
        ([("5 mg", 15, 32), ("10 mg", 32, 47)], [66.67, 50, 80, 0]),
        ([("5 mg", 15, 47), ("10 mg", 47)], [50, 25, 28.57, 0]),
        ([], [0, 0, 0, 0]),
    ],
    ids=["right", "within the sentences", "no unnamed change", "an end is no unnamed change", "late", "none"],
)
def test_changes_and_steps(entries, wanted):
    found = record(patient(*entries))
    assert figures(GOLD, found, "change_p", "change_r", "step_f1", "mdp_acc") == wanted
    ((right, total),) = count_by_document([compare(GOLD, found)])["change_f1"]
    assert [round(100 * right / total, 2)] == figures(GOLD, found, "change_f1")


def test_steps_count_what_holds_at_each_offset():
    rng = random.Random(0)

    def entries():
        times = sorted(rng.choices(range(0, len(TEXT), 6), k=8))
        return [(rng.choice(["a", "b", None]), *times[i : i + 2]) for i in range(7) if rng.random() < 0.7]

    for _ in range(30):
        sides, offsets = (entries(), entries()), list(range(len(TEXT)))
        held = ([{value for value, a, b in side if a <= offset < b} for side in sides] for offset in offsets)
        steps = compare(*(record(patient(*side), snapshots=offsets) for side in sides)).count_steps()
        assert [(s.right, s.gold, s.predicted) for s in steps] == [(len(a & b), len(a), len(b)) for a, b in held]


def test_without_snapshots_the_times_are_those_of_gold():
    gold = record(patient(("5 mg", 15, 47), ("10 mg", 47)), snapshots=None)
    assert figures(gold, record(patient(("5 mg", 3, 32), ("10 mg", 32))), "change_f1", "step_f1") == [100, None]
    assert figures(gold, record(patient(("5 mg", 0, 48), ("10 mg", 48)))) == [0, 0]


def test_a_change_after_the_last_snapshot_counts_at_the_end():
    assert figures(GOLD | {"snapshots": ENDS[:-1]}, record(patient(*DOSES[:2], (None, 47)))) == [100, 75]


def test_values_match_by_alias_meaning_and_overlap():
    pytest.importorskip("pint")
    dose = {"type": "text", "changes": True, "parse": "quantity"}
    schema = Schema.from_dict(
        {"objects": {"Patient": {"mentions": ["A"], "properties": {"name": {"type": "text"}, "dose": dose}}}}
    )
    gold = record(patient(({"value": "little", "aliases": ["5 mg"]}, 15, 32), ("10.0 mg", 32, 47)))
    assert figures(gold, record(patient(*DOSES[:2])), "change_f1", "mdp_acc", schema=schema) == [100, 100]
    found = record(patient(({"mention": 1}, 15, 32), mentions=[0]), spans=["Ann", "takes 5"])
    annotated = record(patient(({"mention": 1}, 15, 32), mentions=[0]), spans=["Ann", "5 mg"])
    for gold in (record(patient(DOSES[0])), annotated):
        assert [figures(gold, found, overlap=overlap) for overlap in (False, True)] == [[50, 50], [100, 100]]


def test_a_value_is_matched_with_the_gold_of_its_own_time():
    gold = record(patient(({"value": "low", "aliases": ["5 mg"]}, 15, 32), ("5 mg", 32, 47), ("5 MG", 47)))
    found = record(patient(("5 mg", 15, 32), ("5 mg", 32, 47), ("5 mg", 47)))
    assert figures(gold, found, "change_f1", "mdp_acc") == [100, 100]


@pytest.mark.parametrize("properties", [{"dose": "10 mg"}, {"dose": None}, {}])
def test_gold_without_a_history_says_nothing_of_times(properties):
    untimed = {"id": "q", "type": "Patient", "properties": {"name": "Bo"} | properties}
    found = patient(("5 mg", 15, 32), ("10 mg", 32), id="q", name="Bo")
    assert figures(record(untimed), record(found), "change_f1", "step_f1") == [None, None]
    assert figures(record(patient(*DOSES), untimed), record(patient(*DOSES), found), "change_f1", "mdp_acc") == [
        100,
        100,
    ]


def test_changes_are_wrong_on_an_extra_object_and_where_gold_has_none():
    found = record(patient(*DOSES), patient(("5 mg", 15), id="q", name="Bo", mentions=[0]), spans=["Ann"])
    annotated = {"id": "q", "type": "Patient", "mentions": [0]}
    for others in ([], [patient(id="q", name="Bo")], [annotated]):
        assert figures(record(patient(*DOSES), *others, spans=["Ann"]), found) == [80, 100]


def test_given_objects_with_one_name_pair_by_id():
    gold = record(patient(("5 mg", 15), id="p"), patient(("10 mg", 32), id="q"))
    found = record(patient(("5 mg", 15), id="q", given=True), patient(("10 mg", 32), id="p", given=True))
    assert compare(gold, found).pairs == {"p": "p", "q": "q"}
    for obj in found["objects"]:
        del obj["given"]  # the ids of objects that were found mean nothing, so their histories settle the tie
    assert compare(gold, found).pairs == {"q": "p", "p": "q"}


@pytest.mark.parametrize("overlap", [False, True])
@pytest.mark.parametrize("spans", [[], ["10 mg"]])
def test_the_key_given_in_gold_changes_no_score(spans, overlap):
    entries = ({"mention": 1}, 15, 32), ("10mg", 32)
    found = record(patient(*entries, given=True, mentions=[0], score=0.5), spans=["Ann", "5 m"])
    with_key, without = (
        score_records([record(patient(*DOSES, given=given, mentions=[]), spans=spans)], [found], overlap=overlap)
        for given in (True, None)
    )
    assert with_key == without


def test_a_given_document_brings_only_its_given_fields():
    fields = {"court": "High", "judge": {"value": "Ann", "score": 0.9}, "clerk": None}
    case = record({"id": "c", "type": "Case", "document": True, "given": True, "properties": fields})
    assert {fact.type for fact in compare(case, case).given_facts()} == {"Case.court"}


@pytest.mark.parametrize("ids", ["pq", "qp", "xy"])
def test_changing_values_do_not_outweigh_a_name(ids):
    def thing(id, name, value):
        return {"id": id, "type": "A", "properties": {"name": name} | dict.fromkeys("abc", history((value, 15)))}

    gold = record(thing("p", "Ann", "1"), thing("q", "Bo", "2"))
    assert compare(gold, record(thing(ids[0], "Ann", "2"), thing(ids[1], "Bo", "1"))).pairs == dict(zip(ids, "pq"))
    assert compare(gold, record(thing(ids[0], "Cy", "1"))).pairs == {}


def test_an_object_without_a_name_pairs_by_its_history():
    gold = record(patient(*DOSES, name=None))
    assert figures(gold, record(patient(*DOSES, id="x", name=None, score=0.5))) == [100, 100]


@pytest.mark.parametrize("mentions", [[], [1]])
def test_annotated_gold_meets_a_given_object_that_lacks_its_mentions(mentions):
    gold = record(patient(*DOSES, name={"mention": 0}, mentions=[0]), spans=["Ann"])
    found = record(patient(*DOSES, given=True, mentions=mentions, score=0.5), spans=["Ann", "It"])
    assert figures(gold, found, "fact_f1", "change_f1", "mention_f1") == [100, 100, 0]
    assert {fact.type for fact in compare(gold, found).given_facts()} == {"Patient", "Patient.name"}
