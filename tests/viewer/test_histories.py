"""Properties that change, in the page and in the report."""

from spacy_oonp import Record, weaken
from spacy_oonp.evaluation.stages import ERROR_STAGES
from spacy_oonp.viewer import render_page, render_report
from spacy_oonp.viewer.replay import derive_actions
from tests.evaluation.histories import DOSES, patient, record
from tests.ontology.medication import WITHDRAWN, medication, medication_schema
from tests.ontology.samples import changed
from tests.viewer.looking import caption, texts

SENTENCE = "All medication was withdrawn."


def step_of(data, action, offset):
    actions = enumerate(derive_actions(Record.from_dict(data)), 1)
    return str(next(step for step, one in actions if (one.action, one.offset) == (action, offset)))


def test_the_replay_shows_values_changing(show):
    page = show(render_page([medication()]))
    page.fill("#slider", step_of(medication(), "update", 216))
    assert "dose of ramipril = 10 mgwas 5 mg" in caption(page)
    assert texts(page, ".row.ended .name") == ["5 mgsince 90 until 216"]
    assert "Drug · status: taken · 10 mg" in texts(page, ".node small")
    page.fill("#slider", step_of(medication(), "update", WITHDRAWN))
    assert texts(page, ".node small") == ["Drug · status: stopped"] * 3
    assert texts(page, ".lit") == [SENTENCE] and texts(page, ".text .unread")[0].startswith(" The rash")
    page.fill("#slider", step_of(medication(), "clear", WITHDRAWN))
    assert "dose of ramipril has no value now" in caption(page)


def test_an_object_without_mentions_is_named_and_is_no_error(show):
    page = show(render_page([medication()]))
    assert texts(page, ".row.head .name")[2] == "aspirin not mentioned" and not texts(page, ".absent-value")
    page.click(".card:has-text('aspirin') .row:has-text('stopped')")
    assert SENTENCE in caption(page)


def test_a_weak_history_is_searched_for_and_replayed(show):
    weak = weaken(Record.from_dict(medication())).model_copy(update={"mentions": None})
    page = show(render_page([weak], schema=medication_schema()))
    assert {"10 mg", "25 mg"} <= set(texts(page, ".mention"))
    page.fill("#slider", step_of(weak, "update", WITHDRAWN))
    assert texts(page, ".node small") == ["Drug · status: stopped"] * 3


def test_a_link_ends_at_a_sentence_that_names_nothing(show):
    links = [{"type": "with", "source": "d1", "target": "d2", "since": 363, "until": WITHDRAWN, "evidence": []}]
    page = show(render_page([linked := medication() | {"links": links}]))
    page.fill("#slider", step_of(linked, "new_link", 363))
    assert texts(page, ".lit") == ["On the ninth day a rash spread over both arms."] and not texts(page, ".evidence")
    page.fill("#slider", step_of(linked, "del_link", WITHDRAWN))
    assert texts(page, ".lit") == [SENTENCE] and texts(page, ".row.link.ended")


def test_the_report_marks_the_entry_that_is_wrong(show):
    predicted = changed(medication(), "objects.1.properties.status.history.3.value", "paused")
    page = show(render_report([(medication(), changed(predicted, "objects.1.properties.status.value", "paused"))]))
    assert texts(page, "#gold-records .row:has(.verdict) .name") == ["stoppedsince 393"]
    page.click("#gold-records .row:has(.verdict)")
    assert texts(page, "#predicted-records .row.current .name") == ["pausedsince 393"]


def test_the_report_lists_each_wrong_change_with_its_own_entry(show):
    gold = record(patient(*DOSES))
    predicted = record(patient(("5 mg", 0, 32), ("7 mg", 32, 47), (None, 47), given=True, mentions=[], score=0.9))
    page = show(render_report([(gold, predicted)], given=["objects"]))
    assert texts(page, "#errors h3") == [ERROR_STAGES[stage] for stage in ("change", "change_time", "change_end")]
    assert [row.partition("gold:")[0] for row in texts(page, "#errors .row")] == [
        "missingdose Ann: 10 mg at 32",
        "extradose Ann: 7 mg at 32",
        "extradose Ann: 5 mg at 0",
        "missingdose Ann: 5 mg at 15",
        "missing enddose Ann: unnamed at 59",
    ]
    assert texts(page, "#errors .timing")[-2:] == ["gold: since 47 until 59", "predicted: since 47"]
    page.click("#errors .row:has-text('missing end')")
    assert texts(page, ".side .current .name") == ["unnamedsince 47 until 59", "unnamedsince 47"]
    assert "It stopped." in "".join(texts(page, "#predicted-text .lit"))
    assert texts(page, "#summary span")[1:] == [
        "Change F1 28.6%",
        "Right at the end 100.0%",
        "Given: objects",
        "Given facts, which count as right 2",
    ]
