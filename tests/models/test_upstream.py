"""Span finders, ours and spaCy's `spancat` with our model, with the reader taking mentions and triggers from them."""

import numpy as np
import pytest
import spacy
from thinc.api import fix_random_seed

from spacy_oonp.configs import component_defaults
from tests.components.samples import fit, write_schema
from tests.reading.samples import ITEMS, PEOPLE, THEFT_YAML, marked

RECORDS = [marked(f"[{name}:PERSON] [stole:Theft] my [{item}:ITEM] today.") for name, item in zip(PEOPLE, ITEMS)]
ENCODER = component_defaults("oonp_spans")["model"]["tok2vec"]
SPANCAT = {"spans_key": "mentions", "model": {"@architectures": "spacy_oonp.SpanScorer.v1", "tok2vec": ENCODER}}


@pytest.mark.filterwarnings("ignore:.*is untrained")
@pytest.mark.parametrize(
    ("name", "config"), [("oonp_spans", {}), ("oonp_spans", {"spans_key": "mentions"}), ("spancat", SPANCAT)]
)
def test_it_learns_mentions_and_triggers_and_reloads(tmp_path, name, config):
    nlp, key = spacy.blank("en"), config.get("spans_key", "ents")
    nlp.add_pipe(name, config=config)
    fit(nlp, RECORDS, steps=30, size=6, name=name, given=())
    nlp.add_pipe("oonp", config={"schema": str(write_schema(tmp_path, THEFT_YAML)), "spans": [key], "events_key": key})
    nlp.to_disk(tmp_path / "model")
    texts = ["", *(record["text"] for record in RECORDS)]
    ontologies = [doc._.ontology for doc in spacy.load(tmp_path / "model").pipe(texts)]
    assert ontologies == [nlp(text)._.ontology for text in texts]
    assert [ontology["mentions"] for ontology in ontologies[1:]] == [record["mentions"] for record in RECORDS]
    found = [(obj.type, obj.mentions[0].text) for obj in ontologies[1].objects()]
    assert found == [("Person", "Ann Lee"), ("Theft", "stole"), ("Item", "bike")]


def test_entities_that_an_earlier_component_found_stay():
    nlp = spacy.blank("en")
    nlp.add_pipe("oonp_spans")
    fit(nlp, RECORDS, steps=30, size=6, name="oonp_spans", given=())
    nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "FIRM", "pattern": "Lee"}])
    assert [span.label_ for span in nlp(RECORDS[0]["text"]).ents] == ["FIRM", "Theft", "ITEM"]


@pytest.mark.parametrize("repeats", [False, True])
def test_a_word_reads_its_far_uses_but_not_those_in_other_texts(repeats):
    fix_random_seed(0)
    nlp, model = spacy.blank("en"), spacy.registry.resolve({"model": ENCODER | {"repeats": repeats}})["model"]
    texts = [f"Lee {'and ' * 300}{end}" for end in ("then Lee ran", "the lee side")]
    docs = [*map(nlp.make_doc, texts), nlp.make_doc("")]
    model.initialize(X=docs)
    first, second, empty = model.predict(docs)
    assert np.allclose(first[0], second[0], atol=1e-5) != repeats
    assert first == pytest.approx(model.predict(docs[:1])[0], abs=1e-5)
    assert len(empty) == 0
