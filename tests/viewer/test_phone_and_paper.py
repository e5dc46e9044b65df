"""The pages on a narrow screen, and in print."""

from io import BytesIO

import pytest

from spacy_oonp.viewer import render_page, render_report
from tests.viewer import samples
from tests.viewer.looking import texts


def test_on_a_phone_each_link_has_its_label_and_the_slider_is_wide(show):
    record = samples.theft()
    record["objects"].append({"id": "i2", "type": "Item", "mentions": [3]})
    record["links"] += [
        {"type": "companion", "source": "p1", "target": "e1"},
        {"type": "instrument", "source": "i2", "target": "e1"},
    ]
    page = show(render_page([record]), width=390)
    assert sorted(texts(page, ".edge-label")) == ["companion", "instrument", "stolen", "suspect"]
    assert page.evaluate("[document.documentElement, graph].every(part => part.scrollWidth <= part.clientWidth)")
    assert page.locator("#slider").bounding_box()["width"] > 300


@pytest.mark.parametrize("width", [390, 1900])
@pytest.mark.parametrize("is_report", [False, True])
def test_a_long_document_is_printed_whole(show, is_report, width):
    pypdf = pytest.importorskip("pypdf")
    record = samples.theft()
    record["text"] += "\nfiller" * 60 + "\nFinis"
    record["objects"] += [{"id": f"x{n}", "type": "Item", "properties": {"name": f"thing{n}"}} for n in range(30)]
    page = show(render_report([(record, record)]) if is_report else render_page([record]), width=width)
    printed = "".join(sheet.extract_text() for sheet in pypdf.PdfReader(BytesIO(page.pdf(format="A4"))).pages)
    assert printed.count("Finis") == (2 if is_report else 1)
    assert printed.count("thing29") >= 3 and "Replay" not in printed
