import pytest

from spacy_oonp.evaluation.metrics import pair_records
from spacy_oonp.viewer import render_report
from tests.viewer import samples
from tests.viewer.looking import seen, texts


def pairs():
    wrong = samples.theft()
    wrong["links"][0]["type"] = "victim"
    wrong["mentions"][2]["start"] += 1
    late = samples.story()
    late["links"][0]["since"] = 30
    right = samples.theft() | {"id": "right"}
    return pair_records([right, samples.story(), samples.theft()], [right, late, wrong])


def test_errors_are_counted_listed_and_shown_in_both_records(show):
    page = show(render_report(pairs()))
    assert texts(page, ".stage") == [
        "All stages5",
        "Wrong span boundary or label upstream2",
        "Wrong link2",
        "Link wrong along the way1",
    ]
    assert "Entirely right 66.7%" in page.text_content("#summary")
    assert texts(page, "#errors .row") == [
        "missingvalue bike: $90",
        "extravalue bike: 90",
        "missingsuspect Ann → Event 1",
        "extravictim Ann → Event 1",
    ]
    page.click("#errors .row")
    assert "".join(texts(page, "#gold-text .evidence")) == "".join(texts(page, "#gold-text .differs")) == "$90"
    assert texts(page, "#predicted-text .evidence") == ["90"]
    page.click("#gold-records .row:has-text('suspect')")
    assert texts(page, "#predicted-records .current") == ["victimAnnextra0.88"]
    page.keyboard.press("j")
    page.keyboard.press("j")
    assert texts(page, "#errors") == ["This document is entirely right."]


def test_a_stage_narrows_the_documents(show):
    page = show(render_report(pairs(), overlap=True), width=380)
    assert "upstream" not in page.text_content("#stages")
    page.click(".stage:has-text('along the way')")
    assert page.text_content("#position") == "1 of 1"
    assert texts(page, "#errors h3") == ["Link wrong along the way"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_going_back_to_all_stages_stays_on_the_document(show):
    page = show(render_report(pairs()))
    page.click(".stage:has-text('along the way')")
    page.click(".stage:has-text('All stages')")
    assert texts(page, "#document-id") == ["story"] and page.text_content("#position") == "2 of 3"


def test_a_link_with_the_wrong_timing_shows_both_periods(show):
    page = show(render_report(pairs()), fragment="#id=story")
    assert texts(page, "#errors .row")[0].startswith("missingin Ida → shed at 21")
    assert texts(page, "#errors .timing") == ["gold: since 20 until 42", "predicted: since 30 until 42"]
    page.click("#errors .row")
    assert seen(page, ".side .current .timing") == ["since 20 until 42", "since 30 until 42"]


def test_a_search_within_a_stage_keeps_the_stages_in_view_and_survives_a_reload(show):
    page = show(render_report(pairs()))
    page.select_option("#order", "File order")
    page.click(".stage:has-text('Wrong link')")
    page.fill("#search", "shed")
    assert seen(page, "#nothing") == ["No document matches within the stage “Wrong link”."]
    assert seen(page, ".stage[aria-pressed=true]") == ["Wrong link2"]
    page.fill("#search", "pliers")
    page.reload()
    assert seen(page, ".stage[aria-pressed=true]") == ["Wrong link2"] and texts(page, "#errors h3") == ["Wrong link"]
    assert page.input_value("#order") == "file" and seen(page, ".found") == ["pliers"] * 2


def test_an_id_opens_its_document_whatever_the_stage(show):
    page = show(render_report(pairs()), fragment="#id=right&stage=link")
    assert texts(page, "#document-id") == ["right"] and texts(page, ".stage[aria-pressed=true]") == ["All stages5"]


def test_nothing_covers_the_figures_at_any_width(show):
    page = show(render_report(pairs(), overlap=True))
    for width in [320, 390, 770, 1000, 1200, 1240, 1280, 1400]:
        page.set_viewport_size({"width": width, "height": 800})
        assert len(seen(page, "#summary span")) == 5 and len(seen(page, "#search, #order, #document, #next")) == 4, (
            width
        )


@pytest.mark.parametrize(("width", "height"), [(390, 844), (390, 560), (844, 390)])
def test_tapping_an_error_on_a_phone_brings_its_evidence_into_view(show, width, height):
    gold, predicted = samples.ten_events(), samples.ten_events()
    predicted["links"][-1]["type"] = "damaged"
    page = show(render_report([(gold, predicted)]), width=width, height=height)
    for verdict, side in [("missing", "gold"), ("extra", "predicted")]:
        page.click(f"#errors .row:has(.{verdict})")
        assert seen(page, f"#{side}-text .evidence")


def test_paired_events_share_a_name(show):
    """The prediction has one more event at the start, so its numbers are all one higher."""
    gold = samples.two_thefts(samples.BIKE, samples.SAW)
    predicted = samples.two_thefts("The court sat.", samples.BIKE, samples.SAW, bike="e2", saw="e2")
    page = show(render_report([(gold, predicted)]))
    assert texts(page, "#errors .row") == [
        "extraobject Event 3",
        "missingstolen saw → Event 2",
        "extrastolen saw → Event 1",
    ]
    badges = page.locator("#predicted-text .badge").evaluate_all("all => all.map(badge => badge.dataset.name)")
    assert badges == ["Event 3", "Event 1", "Event 2"]


def test_an_event_that_is_split_otherwise_is_one_cause(show):
    gold = samples.two_thefts(samples.BIKE, samples.SAW)
    predicted = samples.two_thefts("It heard that Ann took a bike from", "a shed", samples.SAW, bike="e2", saw="e3")
    page = show(render_report([(gold, predicted)]))
    assert texts(page, "#errors h3") == ["Event boundary"]
    assert sorted(texts(page, "#errors .row")) == [
        "extraobject Event 3",
        "extrastolen bike → Event 3",
        "missingstolen bike → Event 1",
    ]


def test_a_wrong_event_shows_the_passage_of_each_record(show):
    short = samples.theft() | {"event_spans": [{"index": 1, "start": 0, "end": 8}]}
    page = show(render_report([(samples.theft(), short)]))
    assert texts(page, "#errors h3") == ["Event boundary"]
    page.click("#errors .row:has-text('missingobject')")
    assert "".join(texts(page, "#gold-text .lit")).endswith("pliers.")
    assert "".join(texts(page, "#predicted-text .lit")) == "Ann took"


def test_weak_gold_missing_predictions_and_markup(show):
    page = show(render_report(pair_records([samples.markup(), samples.weak()], [])))
    for record in (samples.markup(), samples.weak()):
        assert texts(page, ".text") == [record["text"]] * 2
        assert texts(page, "#errors .extra") == [] and texts(page, "#errors .missing")
        for row in page.locator("#errors .row").all():
            row.click()
        assert page.locator("#leak").count() == 0
        page.keyboard.press("j")
    assert show(render_report([])).text_content("#nothing") == "There are no documents."
