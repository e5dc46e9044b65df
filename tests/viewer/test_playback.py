"""The replay in a browser."""

import spacy

from spacy_oonp import Ontology, parse_records, read_records
from spacy_oonp.convert.babi import babi_schema, read_babi
from spacy_oonp.viewer import render_page
from tests.components.samples import SMALL, fit, write_schema
from tests.corpora import ROOT, external
from tests.viewer import samples
from tests.viewer.looking import caption, texts

STORY = """\
1 Ida took the lamp there.
2 Ida went to the attic.
3 Ida dropped the lamp.
4 Ida moved to the cellar.
"""
# At each step: the bar, and which links are drawn as holding in the graph and how many in the records.
STEPS = """slider => Array.from({ length: slider.max }, (_, i) => {
    slider.value = i + 1;
    slider.dispatchEvent(new Event("input"));
    const drawn = [...document.querySelectorAll(".edge:not(.absent, .ended) title")].map(title => title.textContent);
    const listed = document.querySelectorAll(".row.link:not([hidden], .ended)").length;
    return [document.getElementById("caption").textContent, drawn.sort(), listed];
})"""


def assert_only_true_states(page, record):
    """Each step shows the links that held just before its character, or those that hold after it. Gives the bars."""
    ontology, steps = Ontology.from_dict(record), page.locator("#slider").evaluate(STEPS)
    changing = {link["type"] for link in ontology["links"] if "since" in link}

    def holding(offset):
        links = [link for link in ontology.at(offset).links() if link.type in changing]
        return sorted(f"{link.source.mentions[0].text} {link.type} → {link.target.mentions[0].text}" for link in links)

    for bar, drawn, listed in steps:
        offset = int(bar.split("at character ")[1].split()[0])
        allowed = [holding(offset), holding(offset - 1)] if "more action" in bar else [holding(offset)]
        assert [link for link in drawn if any(f" {type} → " in link for type in changing)] in allowed, bar
        assert listed == len(drawn), bar
    assert any(drawn for _, drawn, _ in steps)
    return [bar for bar, _, _ in steps]


def test_links_come_and_go_with_the_slider(show):
    page = show(render_page([samples.story()]))
    seen = []
    for step in range(8):
        page.fill("#slider", str(step))
        seen.append((len(texts(page, ".node")), page.locator(".edge:not(.absent, .ended)").count()))
    assert seen == [(0, 0), (1, 0), (2, 0), (2, 1), (2, 1), (3, 1), (3, 1), (3, 1)]
    assert texts(page, ".row.ended") == ["in→ shedsince 20 until 42"]
    assert "Delete link" in caption(page) and "Derived" in caption(page)
    page.fill("#slider", "3")
    assert "".join(texts(page, ".unread")) == ". Ida went to the yard."


def test_a_move_never_shows_someone_in_two_places(show):
    bars = assert_only_true_states(show(render_page([samples.story()])), samples.story())
    assert [bar.split(" · ")[-1] for bar in bars[-3:]] == [
        "2 more actions here",
        "change 1 of 2 that take effect together",
        "change 2 of 2 that take effect together",
    ]


def test_nor_does_a_story_of_babi(show):
    record = next(iter(read_records(external("babi/qa2-test.jsonl"))))
    assert "John person_in → hallway" in assert_only_true_states(show(render_page([record])), record)[25]


def test_a_reader_trained_on_babi_replays_with_its_rules(show, tmp_path):
    (path := tmp_path / "story.txt").write_text(STORY, encoding="utf-8")
    stories, nlp = read_babi(path), spacy.blank("en")
    nlp.add_pipe("oonp", config={"model": SMALL, "schema": str(write_schema(tmp_path, babi_schema(path).to_yaml()))})
    fit(nlp, stories, steps=60, size=1)
    (record,) = parse_records(nlp, stories, given="mentions")
    page = show(render_page([record]))
    bars = assert_only_true_states(page, record)
    (rule,) = [bar for bar in bars if "By the rule" in bar]
    assert rule.startswith("New linklamp item_in → attic") and "a dropped item stays where its holder is" in rule
    assert any(bar.startswith("Delete linklamp held_by → Ida") and "By the reader" in bar for bar in bars)
    assert texts(page, ".row.link:not(.ended) .key") == ["person_in", "item_in"]


def test_the_traces_of_a_released_pipeline_replay_with_its_rules_and_limits(show):
    records = list(read_records(ROOT / "tests/compatibility/v1/changing-links/records.jsonl"))
    page, bars = show(render_page(records)), []
    for record in records:
        bars += assert_only_true_states(page, record)
        page.keyboard.press("j")
    assert any("By the rule a patient moves to a new doctor's ward" in bar for bar in bars)
    assert any("replaced the oldest" in bar for bar in bars)


def test_a_trace_says_who_acted(show):
    actions = [
        {"offset": 3, "action": "new_object", "mention": 0, "object": "p"},
        {"offset": 25, "action": "assign", "mention": 2, "object": "p", "score": 0.9},
        {"offset": 25, "action": "new_link", "link": 0, "by": "rule", "rule": "arrive"},
        {"offset": 42, "action": "del_link", "link": 0, "by": "limit"},
    ]
    page = show(render_page([samples.story() | {"actions": actions}]))
    for step, words in enumerate(
        ["By the reader", "with probability 0.90", "By the rule arrive", "replaced the oldest"], 1
    ):
        page.fill("#slider", str(step))
        assert words in caption(page)
    assert texts(page, ".node b") == ["Ida", "shed", "yard"]  # even those that the trace leaves out


def test_the_bar_gives_a_fact_the_score_that_the_records_give_it(show):
    actions = [
        {"offset": 3, "action": "new_object", "mention": 0, "object": "p1", "score": 0.11},
        {"offset": 3, "action": "new_link", "link": 0, "score": 0.11},
        {"offset": 25, "action": "update", "mention": 2, "object": "i1", "property": "value", "score": 0.11},
    ]
    page = show(render_page([samples.theft() | {"actions": actions}]))
    for step, score in enumerate(["0.97", "0.88", "0.61"], 1):
        page.fill("#slider", str(step))
        assert texts(page, "#caption .score") == texts(page, ".row.current .score") == [score]
        assert "0.11" not in caption(page)


def test_an_update_does_not_show_a_value_that_comes_later(show):
    updates = [
        {"offset": end, "action": "update", "object": "i1", "property": "value", "mention": i}
        for i, end in [(1, 15), (2, 25)]
    ]
    page = show(render_page([samples.theft() | {"actions": updates}]))
    page.fill("#slider", "1")
    assert "value of bike = bikereplaced later" in caption(page) and texts(page, ".row.property") == []
    page.fill("#slider", "2")
    assert "value of bike = $90" in caption(page) and texts(page, ".row.property .name") == ["$90"]
