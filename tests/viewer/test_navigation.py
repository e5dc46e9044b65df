"""Keys, search, and the place that the address keeps."""

import pytest

from spacy_oonp.evaluation.review import least_certain
from spacy_oonp.ontology.records.files import read_records
from spacy_oonp.viewer import render_page
from tests.corpora import THEFT_EN
from tests.viewer import samples
from tests.viewer.looking import seen, texts


def shown_id(page):
    return page.text_content("#summary b")


def test_the_keyboard_does_it_all(show):
    page = show(render_page([samples.story(), samples.theft()]))
    for key in ["j", "ArrowLeft", "ArrowLeft", "ArrowRight"]:
        page.keyboard.press(key)
    assert page.text_content("#step") == "Action 7 of 8"
    page.keyboard.press("Space")
    page.wait_for_selector("#play:text('Replay')")  # it stops at the end
    assert page.text_content("#step") == "Action 8 of 8"
    page.focus("#graph")
    while not page.locator(".row:focus").count():
        page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert texts(page, ".row[aria-pressed=true]") == ["suspectAnn0.88"]
    page.keyboard.press("Escape")
    assert texts(page, ".evidence") == []
    page.keyboard.type("/jk")
    assert page.text_content("#nothing") == "No document matches." and page.is_hidden("#text")


def test_no_control_takes_the_keys_that_the_bar_names(show):
    """In a list, J would otherwise go to the entry that starts with it."""
    ids = ["first", "second", "j", "k"]
    page = show(render_page([samples.theft() | {"id": id} for id in ids]))
    for control in ["#document", "#order", "#next", "#back", "#slider", "#text", ".row.head"]:
        page.focus(control)
        page.keyboard.press("ArrowLeft")
        assert (shown_id(page), page.text_content("#step")) == ("first", "Action 7 of 8"), control
        page.keyboard.press("J")
        page.focus(control)
        page.keyboard.press("ArrowLeft")
        page.keyboard.press("ArrowRight")
        assert (shown_id(page), page.text_content("#step")) == ("second", "Action 8 of 8"), control
        page.keyboard.press("Space")
        assert (shown_id(page), page.text_content("#play")) == ("second", "Pause"), control
        page.keyboard.press("k")
        assert page.input_value("#order") == "file" and page.text_content("#position") == "1 of 4", control


def test_hundreds_of_documents(show):
    records = [record.to_dict() for record in read_records(THEFT_EN / "train.jsonl")]
    records[200]["objects"][0]["score"] = 0.2
    page = show(render_page(records), fragment=f"#id={records[300]['id']}")
    assert page.text_content("#position") == "301 of 384"
    assert page.text_content(".text") == records[300]["text"]
    page.select_option("#order", "Least certain first")
    page.reload()
    assert page.text_content(".text") == records[200]["text"]
    page.fill("#search", "BICYCLE")
    assert page.locator("#document option").count() == sum("bicycle" in r["text"].lower() for r in records) > 0


def test_a_reload_keeps_the_order_the_search_and_the_document(show):
    records = [samples.story(), *(samples.theft() | {"id": id} for id in ["a & b", "c#d", "é+1"])]
    records[3]["objects"][0]["score"] = 0.1
    page = show(render_page(records))
    page.select_option("#order", "Least certain first")
    page.fill("#search", "worth $90")
    page.click("#next")
    page.reload()
    assert (page.input_value("#order"), page.input_value("#search")) == ("doubt", "worth $90")
    assert (shown_id(page), page.text_content("#position")) == ("a & b", "2 of 3")


def test_clearing_a_search_stays_on_the_document(show):
    page = show(render_page([samples.story(), samples.ten_events(), samples.theft()]), fragment="#id=2")
    page.type("#search", "shedding")  # on the way, "shed" finds the story
    page.fill("#search", "")
    assert shown_id(page) == "2"
    page.type("#search", "pliers")
    page.fill("#search", "")
    assert shown_id(page) == "theft"
    for query in ("shed", "nothing like it", ""):
        page.fill("#search", query)
    assert shown_id(page) == "story"


def test_the_least_certain_come_first_in_the_order_of_review(show):
    empty = {"id": "empty", "text": "A long report of something. " * 9, "objects": []}
    gold, unlinked = samples.story(), samples.theft() | {"id": "unlinked", "links": []}
    records = [gold, *(samples.theft() | {"id": str(n)} for n in range(4)), unlinked, empty]
    page = show(render_page(records), fragment="#order=doubt")
    listed = [entry.split(" · ")[0] for entry in page.locator("#document option").all_text_contents()]
    assert listed == [*(doubt.ontology["id"] for doubt in least_certain(records)), "story"]
    assert set(listed[:2]) == {"empty", "unlinked"}


def test_documents_with_one_id_are_told_apart(show):
    page = show(render_page([samples.story(), samples.theft() | {"id": "story"}]))
    page.keyboard.press("j")
    page.reload()
    assert page.text_content(".text") == samples.theft()["text"]


@pytest.mark.parametrize("records", [[samples.story()], [samples.story(), samples.theft()]], ids=["one", "two"])
def test_an_id_that_the_page_lacks_gets_a_message(show, records):
    page = show(render_page(records), fragment="#id=us-37")
    assert "no document with the id “us-37”" in seen(page, "#nothing")[0]
    assert page.url.endswith("#id=us-37") and page.is_hidden("#text")
    page.click("#nothing button")
    assert texts(page, ".text") == [samples.story()["text"]]


def test_an_id_opens_its_document_whatever_the_search(show):
    page = show(render_page([samples.story(), samples.theft() | {"id": "C++ 案"}]), fragment="#id=C++ 案&q=shed")
    assert (shown_id(page), page.input_value("#search")) == ("C++ 案", "")
    page.fill("#search", "bike")
    page.evaluate("location.hash = 'id=story'")
    page.wait_for_selector("#summary b:text-is('story')")


@pytest.mark.parametrize(
    ("query", "written"),
    [
        ("ann lee", "Ann\r\n  Lee"),
        ("Ann Lee ", "Ann\u00a0Lee"),
        ("王小明", "王小\n明"),
        ("bicycle", "bi-\ncycle"),
        ("O'Neil", "O’Neil"),
        ("$9 (a.b) [c", "$9 (a.b) [c"),
    ],
)
def test_a_search_finds_and_marks_a_name_however_it_is_laid_out(show, query, written):
    page = show(render_page([samples.story(), {"text": "🚲 filler\n" * 60 + f"Then {written} left."}]))
    page.fill("#search", query)
    assert page.text_content("#position") == "1 of 1"
    assert seen(page, ".found") == [written]
