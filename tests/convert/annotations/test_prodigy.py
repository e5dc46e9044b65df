import pytest

from spacy_oonp import OonpError
from tests.convert.annotations.results import from_items

TOKENS = [{"start": start, "end": end} for start, end in [(0, 3), (4, 7), (8, 12), (13, 15)]]
ANN = {"start": 0, "end": 7, "token_start": 0, "token_end": 1, "label": "PER"}
IT = {"start": 13, "end": 15, "token_start": 3, "token_end": 3, "label": "ITEM"}


def task(spans=(ANN, IT), relation=None, **more):
    relations = [{"head": 1, "child": 3, "label": "sold"} | ({"head_span": ANN, "child_span": IT} | (relation or {}))]
    return {
        "text": "Ann Lee sold it",
        "tokens": TOKENS,
        "spans": spans,
        "relations": relations,
        "answer": "accept",
    } | more


def test_only_accepted_tasks_are_gold(tmp_path):
    tasks = [{"answer": "reject"}, task(meta={"source": "mail"}, _task_hash=1), task(answer="ignore")]
    result = from_items(tmp_path, "prodigy", *tasks)
    assert len(result.records) == 1
    assert result.links == [("Ann Lee", "sold", "it")]
    assert result.record.meta == {"source": "mail"}
    assert result.kinds("LEFT_OUT") == {"rejected tasks": 1, "ignored tasks": 1}


def test_an_export_with_nothing_accepted_says_why(tmp_path):
    with pytest.raises(OonpError, match=r"no annotated document. Left out: rejected tasks \(1\)"):
        from_items(tmp_path, "prodigy", task(answer="reject"))


def test_each_task_of_a_repeated_text_is_a_record(tmp_path):
    result = from_items(tmp_path, "prodigy", task(), task(relations=[]))
    assert [(record.id, len(record.links)) for record in result.records] == [("1", 1), ("2", 0)]
    assert result.kinds("NOTED") == {"repeated texts (each is a record)": 1}


@pytest.mark.parametrize(("end", "label"), [(IT, "ITEM"), (IT | {"label": None}, "SPAN"), (None, "SPAN")])
def test_an_end_that_is_missing_from_the_spans_is_added(tmp_path, end, label):
    result = from_items(tmp_path, "prodigy", task([ANN], {"child_span": end}))
    assert result.mentions == [("PER", "Ann Lee"), (label, "it")]
    assert result.links == [("Ann Lee", "sold", "it")]
    assert result.repaired["ends of relations added to the spans"] == 1


def test_a_token_index_stands_for_the_span_around_it(tmp_path):
    for spans in ([ANN, IT], [{"start": 0, "end": 7, "label": "PER"}, IT]):
        assert from_items(tmp_path, "prodigy", task(spans, {"head_span": None})).links == [("Ann Lee", "sold", "it")]


def test_a_link_to_a_rejected_span_or_to_no_token_is_reported(tmp_path):
    for example in (task([ANN, IT | {"answer": "reject"}]), task([ANN], {"child": 9, "child_span": None})):
        result = from_items(tmp_path, "prodigy", example)
        assert result.mentions == [("PER", "Ann Lee")]
        assert result.dropped == {"links that name no span or event": 1}


def test_an_unlabelled_token_does_not_give_its_object_a_class(tmp_path):
    result = from_items(tmp_path, "prodigy", task([IT], {"head_span": ANN | {"label": None}}), same_as=["sold"])
    assert result.objects == [("ITEM", "Ann Lee=it")]
