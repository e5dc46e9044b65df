"""Real exports: every span and relation that they hold is in the records or in the report."""

import pytest

from tests.convert.annotations.results import Converted
from tests.corpora import external

# Read: documents, spans, events, relations. Written: mentions, links. Then the losses.
SAMPLES = {
    "brat/bionlp2011-id": ((5, 315, 81, 0), (260, 88), 0),  # 55 spans are triggers; links are event arguments
    "brat/materials-syntheses": ((4, 821, 176, 600), (645, 765), 0),  # 176 triggers, 165 event arguments
    "brat/raredis": ((5, 114, 0, 73), (114, 67), 6),  # dangling ids
    "doccano/captier": ((63, 273, 0, 228), (272, 228), 1),  # a span past the end
    "doccano/medkit-crlf": ((1, 2, 0, 1), (2, 1), 0),
    "labelstudio/microbiorel": ((16, 296, 0, 208), (295, 229), 0),  # a repeated span; 21 further labels
    "prodigy/explosion-rel-component": ((30, 88, 0, 53), (88, 53), 0),
    "prodigy/rct-art": ((15, 100, 0, 85), (100, 85), 0),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_counts(name):
    result = Converted(external(f"annotations/{name}"), name.split("/")[0])
    read = tuple(result.report.read[topic] for topic in ("documents", "spans", "events", "relations"))
    written = tuple(sum(len(getattr(record, key)) for record in result.records) for key in ("mentions", "links"))
    assert (read, written, len(result.report.losses)) == SAMPLES[name]
