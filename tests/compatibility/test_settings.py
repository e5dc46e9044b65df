"""A saved pipeline carries what decides its output, so the defaults can change without changing it."""

import pytest
import spacy

from spacy_oonp.components import span_finder
from spacy_oonp.neural import inline
from spacy_oonp.neural.features import defaults
from spacy_oonp.neural.features.bits import Feature
from spacy_oonp.neural.features.defaults import FEATURES
from spacy_oonp.reading.passages import EVENT_SETTINGS
from spacy_oonp.reading.settings import READING
from tests.compatibility.test_stored import assert_gives_the_stored_records, folders_with, load
from tests.components.samples import TEXT, fit, toy_pipeline
from tests.reading.samples import thefts


def change_the_defaults(monkeypatch):
    """A new feature in front of the others, and other windows, thresholds and patterns."""
    describe = inline.describe_spans
    monkeypatch.setattr(inline, "describe_spans", lambda *given: [row | {"new": 1} for row in describe(*given)])
    monkeypatch.setattr(defaults, "SPAN_FEATURES", {"new": Feature("")} | defaults.SPAN_FEATURES)
    monkeypatch.setitem(FEATURES.tables, "span", defaults.SPAN_FEATURES)
    changes = [
        (vars(READING), {"window": 1, "recent": 1, "boundary_pattern": "(?P<sentence>e)"}),
        (vars(FEATURES), {"neighbours": 1, "max_compared": 2}),
        (EVENT_SETTINGS, {"max_unit": 2, "threshold": 0.99}),
        (vars(span_finder), {"RIVAL_BELOW": 0.0}),
    ]
    for settings, values in changes:
        for name, value in values.items():
            monkeypatch.setitem(settings, name, value)


@folders_with("pipeline")
def test_a_stored_pipeline_is_unchanged_by_other_defaults(folder, monkeypatch):
    change_the_defaults(monkeypatch)
    assert_gives_the_stored_records(load(folder), folder)


def test_so_is_one_that_is_saved_today(trained, trained_path, monkeypatch):
    before = trained(TEXT)._.ontology
    change_the_defaults(monkeypatch)
    assert spacy.load(trained_path)(TEXT)._.ontology == before


@pytest.mark.filterwarnings("ignore:.*is untrained")
def test_a_new_pipeline_takes_the_new_defaults(monkeypatch):
    change_the_defaults(monkeypatch)
    nlp = toy_pipeline()
    fit(nlp, thefts(2), steps=1)
    reader = nlp.get_pipe("oonp")
    assert reader.action_space.settings.window == 1
    assert reader.model.shims[0].module.inline.bits.names[0] == "new"
