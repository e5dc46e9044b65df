import pytest

from spacy_oonp.ontology.ontology import Ontology
from spacy_oonp.viewer import render_page
from tests.viewer import samples
from tests.viewer.looking import caption, texts


def test_a_page_leaves_out_meta_and_unknown_keys():
    assert "private" not in render_page([samples.theft() | {"meta": {"a": "private"}, "owner": "private"}])


def test_clicking_shows_evidence_and_score(show):
    page = show(Ontology.from_dict(samples.theft()).to_html())
    assert texts(page, ".node b") == ["Event 1", "Ann", "bike"]
    page.click(".node:has-text('Ann')")
    assert texts(page, ".evidence") == ["Ann", "Ann"]
    assert "score 0.97" in caption(page) and "54–57" in caption(page)
    page.click(".edge-label:text('suspect')")
    assert texts(page, ".evidence") == ["Ann"]
    assert "".join(texts(page, ".lit")) == "Ann took a bike worth $90, using pliers."
    assert "score 0.88" in caption(page)
    page.click(".mention:text('$90')")
    assert "value of bike = $90score 0.61" in caption(page)
    page.click(".row:has-text('stolen')")
    assert "No evidence is recorded" in caption(page)
    page.click(".mention:text('pliers')")
    assert "Part of no object" in caption(page)


def test_offsets_count_code_points_and_spans_may_overlap_or_have_gaps(show):
    text = "🚲🚲 𠮷田's left and right hands"
    mentions = samples.spans(text, ("𠮷田", "PERSON"), ("left and right hands", "PART"), ("right hands", "PART"))
    mentions[1]["fragments"] = [[8, 12], [23, 28]]
    objects = [{"id": f"o{i}", "type": "Thing", "mentions": [i]} for i in range(3)]
    page = show(render_page([{"text": text, "mentions": mentions, "objects": objects}]))
    assert page.text_content(".text") == text
    assert texts(page, ".node b") == ["𠮷田", "left … hands", "right hands"]
    page.click(".stacked")
    assert texts(page, ".evidence") == ["right ", "hands"]
    page.click(".stacked")
    assert texts(page, ".evidence") == ["left", "hands"]


def test_a_trigger_word_names_its_event(show):
    page = show(render_page([samples.theft() | {"event_spans": [{"index": 1, "start": 4, "end": 8}]}]))
    assert texts(page, ".node.event > *") == ["took", "Event"]
    page.click(".badge[data-name='1']")
    assert caption(page).startswith("Eventtook")


def test_weak_plain_and_empty_records(show):
    page = show(render_page([samples.weak(), {"text": "Only text."}, {"text": ""}]))
    assert texts(page, ".node b") == ["Event 1", "Ann"] and page.is_hidden("#replay")
    page.click(".row.link")
    assert "Found by searching the text: “Ann” 0–3" in caption(page)
    for text in ("Only text.", ""):
        page.click("#next")
        assert page.text_content(".text") == text and texts(page, "#records .note") == ["No objects."]
    assert show(render_page([])).text_content("#nothing") == "There are no documents."


def test_markup_stays_text(show):
    record = samples.markup()
    page = show(render_page([record, record]))
    page.fill("#slider", "0")
    page.fill("#slider", "1")
    assert f"By the rule {samples.MARKUP}" in caption(page)
    for row in page.locator(".row").all():
        row.click()
        assert page.locator("#leak").count() == 0
    assert page.text_content(".text") == record["text"]
    assert texts(page, ".row.property") == [f"{samples.MARKUP * 2} {samples.MARKUP}", "__proto__x"]


@pytest.mark.parametrize("stray", ["The court sat.", "court sat", "a bike"])
def test_a_short_passage_is_not_taken_for_a_trigger(show, stray):
    page = show(render_page([samples.two_thefts(samples.SAW, stray)]))
    assert sorted(texts(page, ".node.event b")) == ["Event 1", "Event 2"]


def test_parsed_values_stand_beside_their_text(show):
    record = samples.theft()
    record["objects"][2]["properties"] = {
        "value": {"value": "US$1.2 million", "number": 1200000, "unit": "USD"},
        "weight": {"value": "half a gram", "number": 0.5, "unit": "gram"},
        "wheels": {"value": "no", "number": 0},
        "bought": {"value": "May 2019", "date": "2019-05"},
        "sold": {"value": "last Tuesday"},
    }
    page = show(render_page([record]))
    assert texts(page, ".row.property .name") == [
        "US$1.2 million 1,200,000 USD",
        "half a gram 0.5 gram",
        "no 0",
        "May 2019 2019-05",
        "last Tuesday",
    ]
    page.click(".row.property")
    assert "value of bike = US$1.2 million 1,200,000 USD" in caption(page)


def test_the_pages_of_a_pdf_are_marked_and_named_with_the_evidence(show):
    record = samples.theft()
    record["meta"] = {
        "pages": [{"number": 1, "start": 0, "end": 40}, {"number": 3, "start": 41, "end": 58, "x": "private"}]
    }
    html = render_page([record])
    page = show(html)
    marks = page.locator(".page-mark").evaluate_all(
        "all => all.map(mark => [mark.dataset.name, mark.nextSibling.textContent])"
    )
    assert marks == [["Page 1", ""], ["Page 3", "Police found "]]
    page.click(".node:has-text('Ann')")
    assert "0–3, page 1“Ann” 54–57, page 3" in caption(page)
    assert page.text_content(".text") == record["text"] and "private" not in html


@pytest.mark.parametrize("pages", [12, "private", ["private"], [{"number": "private", "start": 0, "end": 9}]])
def test_pages_of_the_users_own_stay_out(pages):
    assert '"pages":[]' in render_page([samples.theft() | {"meta": {"pages": pages}}])


def test_an_object_shows_its_kb_id_and_is_found_by_it(show):
    record = samples.theft()
    record["mentions"][0]["kb_id"] = "Q42"
    record["objects"][2] |= {"kb_id": "stock-7", "kb_score": 0.75}
    page = show(render_page([samples.story(), record]), fragment="#q=q42")
    assert texts(page, ".row.head .identity") == ["Q42", "stock-7 0.75"]
    page.click(".node:has-text('Ann')")
    assert "Ann Q42" in caption(page)
