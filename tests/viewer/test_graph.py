import json
from itertools import combinations

import pytest

from spacy_oonp.convert.annotations.conversion import convert_export
from spacy_oonp.viewer import render_page
from tests.corpora import external
from tests.viewer import samples
from tests.viewer.looking import SEEN, caption, seen, texts

# Goes through the documents, and gives those where boxes cover each other or lie beyond the reach of scrolling.
ILLEGIBLE = """options => options.flatMap(option => {
    const frame = document.querySelector(".graph").getBoundingClientRect();
    const boxes = [...document.querySelectorAll(".node")].map(node => node.getBoundingClientRect());
    const cover = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const outside = a => a.left < frame.left || a.top < frame.top || a.right > frame.right || a.bottom > frame.bottom;
    const faulty = boxes.some((a, i) => outside(a) || a.width < 70 || boxes.slice(i + 1).some(b => cover(a, b)));
    const tooWide = document.documentElement.scrollWidth > innerWidth;
    document.getElementById("next").click();
    return faulty || tooWide || !boxes.length ? [option.textContent] : [];
})"""
# Reads each line of the close-up as a person would: the hub, the arrow, the label, and the box that the line touches.
SPOKES = f"""spokes => spokes.map(spoke => {{
    spoke.scrollIntoView({{ block: "center" }});
    const {{ left, right, top, bottom }} = spoke.getBoundingClientRect();
    const nameAt = x => document.elementFromPoint(x, (top + bottom) / 2).closest(".hub, .node").querySelector("b");
    const ends = [left - 4, right + 4].map(x => nameAt(x).textContent);
    return [({SEEN})(spoke.firstChild) && spoke.textContent, ...(spoke.matches(".out") ? ends : ends.reverse())];
}})"""


def illegible(page):
    return page.locator("#document option").evaluate_all(ILLEGIBLE)


def assert_each_link_can_be_followed(page, record, obj):
    spans = {
        o["id"]: min((record["mentions"][i]["start"], record["mentions"][i]["end"]) for i in o["mentions"])
        for o in record["objects"]
    }
    names = {id: record["text"][start:end] for id, (start, end) in spans.items()}
    links = [link for link in record["links"] if obj["id"] in (link["source"], link["target"])]
    page.click(f".node:has(b:text-is('{names[obj['id']]}'))")
    expected = [[link["type"], names[link["source"]], names[link["target"]]] for link in links]
    assert len(expected) > 8 and sorted(page.locator(".spoke").evaluate_all(SPOKES)) == sorted(expected)


@pytest.mark.parametrize("width", [320, 390, 800, 1280])
def test_no_box_covers_another(show, width):
    records = [samples.crowd(n, n_objects=6 + 3 * n, n_links=2 + n * n, n_classes=n + 1) for n in range(10)]
    assert illegible(show(render_page(records), width=width)) == []


@pytest.mark.parametrize("width", [390, 1280])
def test_each_link_of_a_selection_can_be_followed_in_a_crowd(show, width):
    record = samples.crowd(0)
    page = show(render_page([record]), width=width)
    assert_each_link_can_be_followed(page, record, record["objects"][0])
    label = page.text_content(".spoke")
    page.click(".spoke")
    assert f" {label} → " in caption(page) and seen(page, ".evidence")
    neighbour = page.text_content(".neighbour b")
    page.click(".neighbour .node")
    assert texts(page, ".hub b") == [neighbour]
    page.click("#whole-graph")
    assert len(texts(page, ".node")) == 26


def test_re_docred_can_be_read(show, tmp_path):
    articles = json.loads(external("redocred/dev_revised.json").read_bytes())
    few = articles[:100] + [article for article in articles[100:] if article["title"] == "Lampedusa"]
    (tmp_path / "few.json").write_text(json.dumps(few))
    records = [record.to_dict() for record in convert_export(tmp_path / "few.json", "docred")[0]]
    assert illegible(show(render_page(records[:100]), width=390)) == []
    (record,) = (record for record in records if record["id"] == "Lampedusa")
    assert_each_link_can_be_followed(show(render_page([record]), width=1280), record, record["objects"][0])


@pytest.mark.parametrize("width", [1400, 900, 360])
def test_ten_events_in_chinese_stay_legible(show, width):
    page = show(render_page([samples.ten_events(), samples.theft()]), width=width)
    boxes = page.locator(".node, .edge-label:visible").evaluate_all(
        "all => all.map(element => element.getBoundingClientRect().toJSON())"
    )
    assert page.locator(".node").count() == 32 and len(boxes) >= 32 + 11  # how many labels fit depends on the font
    for a, b in combinations(boxes, 2):
        assert a["right"] <= b["left"] or b["right"] <= a["left"] or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]
    too_wide = "all => all.filter(element => element.scrollWidth > element.clientWidth).map(e => e.outerHTML)"
    assert page.locator("html, .scroll, .node b").evaluate_all(too_wide) == []
    page.click(".node:has-text('陈某')")
    box, frame = page.locator(".evidence").bounding_box(), page.locator("#text").bounding_box()
    assert frame["y"] <= box["y"] <= frame["y"] + frame["height"] - box["height"]


@pytest.mark.parametrize("n_types", [4, 8, 20])
def test_link_types_differ_in_colour_within_a_document(show, n_types):
    """Every eighth of the page's types is taken, so that colours handed out in turn would all be one."""
    many, few = samples.theft(), samples.theft()
    many["links"] = [{"type": f"P{n}", "source": "p1", "target": "e1"} for n in range(8 * n_types)]
    few["links"] = many["links"][::8]
    page = show(render_page([many, few | {"id": "few"}]), fragment="#id=few")
    lines = page.locator(".edge .line").evaluate_all("all => all.map(line => getComputedStyle(line).stroke)")
    key = "all => all.map(swatch => getComputedStyle(swatch, '::before').backgroundColor)"
    assert len(set(lines)) == n_types and page.locator("#link-types .swatch").evaluate_all(key) == lines
