"""The reader beside other components, and under spaCy's own tools. Nothing is ignored silently."""

import json
import random
import tracemalloc

import pytest
import spacy
from spacy.cli._util import app as spacy_app
from spacy.tokens import DocBin
from thinc.api import Adam
from typer.testing import CliRunner

from project.worlds import World, tell_story
from spacy_oonp import Change, Ontology, OonpWarning, make_example, parse_records
from spacy_oonp.errors import ModelError
from spacy_oonp.models.torch_layer import shim_of
from tests.components.samples import PATTERNS, TEXT, fit, toy_pipeline, write_schema
from tests.reading.samples import THEFT_YAML, marked, thefts

pytestmark = pytest.mark.filterwarnings("error::spacy_oonp.OonpWarning")


@pytest.mark.parametrize("place", [{"before": "oonp"}, {"last": True}], ids=["before", "after"])
def test_entities_may_be_merged(from_raw_text, place):
    nlp = spacy.load(from_raw_text.path)
    nlp.add_pipe("merge_entities", **place)
    doc, plain = nlp(TEXT), from_raw_text(TEXT)
    assert len(doc) < len(plain)
    for copy in (doc, doc.copy(), *DocBin(docs=[doc], store_user_data=True).get_docs(nlp.vocab)):
        assert [span.text for span in copy.spans["events"]] == [span.text for span in plain.spans["events"]]
        assert sorted(map(str, copy._.ontology.links())) == sorted(map(str, plain._.ontology.links())) != []


def test_entities_may_be_merged_after_another_component_wrote_the_events(trained, trained_path):
    nlp = spacy.load(trained_path)
    nlp.add_pipe("merge_entities", before="oonp")
    assert nlp(TEXT)._.ontology["event_spans"] == trained(TEXT)._.ontology["event_spans"]


def test_your_own_entities_may_be_merged_before_our_components(from_raw_text):
    def records(*steps):
        nlp = spacy.load(from_raw_text.path)
        nlp.add_pipe("entity_ruler", first=True).add_patterns(PATTERNS)
        for step in steps:
            nlp.add_pipe(step, after="entity_ruler")
        return [doc._.ontology for doc in nlp.pipe(record.text for record in thefts(6, seed=2))]

    assert records("merge_entities") == records()
    assert all(record["links"] for record in records())


def test_a_class_that_a_stock_ner_cannot_supply_is_named(from_raw_text, stock_name):
    nlp = spacy.load(stock_name)
    nlp.add_pipe("oonp", source=spacy.load(from_raw_text.path))
    with pytest.warns(OonpWarning, match="Nothing has supplied the label ITEM.*no Item"):
        nlp(TEXT)


@pytest.mark.parametrize("others", [["ITEM", "MONEY"], []])
def test_a_label_that_the_schema_spells_otherwise_is_named(trained_path, others):
    nlp = spacy.blank("en")
    renamed = [p | {"label": "PER"} if p["label"] == "PERSON" else p for p in PATTERNS]
    nlp.add_pipe("entity_ruler").add_patterns([p for p in renamed if p["label"] in ("PER", *others)])
    nlp.add_pipe("oonp", source=spacy.load(trained_path))
    with pytest.warns(OonpWarning, match="'PER'.*'PERSON'"):
        nlp(TEXT)


@pytest.mark.parametrize(("name", "value"), [("features", ["lcs"]), ("second_look", False), ("width", 7)])
def test_a_setting_that_the_weights_do_not_fit_is_refused(trained_path, name, value):
    with pytest.raises(ModelError, match=f"model.{name} is set to .*trained with"):
        spacy.load(trained_path, config={f"components.oonp.model.{name}": value})


def test_another_schema_is_applied_if_only_its_parsing_differs(trained_path, tmp_path):
    pytest.importorskip("babel")

    def load(text):
        return spacy.load(trained_path, config={"components.oonp.schema": str(write_schema(tmp_path, text))})

    with pytest.raises(ModelError, match="other classes"):
        load(THEFT_YAML.replace("victim", "witness"))
    load(THEFT_YAML.replace("[MONEY]", "[MONEY], parse: money") + "currency: CAD").to_disk(tmp_path / "model")
    (tmp_path / "schema.yml").unlink()
    bike = spacy.load(tmp_path / "model")(TEXT)._.ontology.objects("Item")[0]
    assert (bike["value"], *bike.parsed["value"]) == ("$90", 90, "CAD", None)


def read(nlp, record):
    return Ontology(next(parse_records(nlp, [record], given=["mentions", "events"])))


def test_equal_ids_join_mentions_and_different_ones_never_do(trained):
    record = marked("[Ann Lee:PERSON] met [Ann Lee:PERSON] and [Bo Diaz:PERSON].")
    for mention, id in zip(record["mentions"], ("Q1", "Q2", "Q1")):
        mention["kb_id"] = id
    people = read(trained, record).objects("Person")
    assert [(person.kb_id, len(person.mentions)) for person in people] == [("Q1", 2), ("Q2", 1)]


def test_ids_come_from_upstream_spans_and_nil_is_none(trained):
    doc = trained.make_doc("Ann Lee met Bo Diaz.")
    doc.ents = [doc.char_span(0, 7, "PERSON", kb_id="Q1"), doc.char_span(12, 19, "PERSON", kb_id="NIL")]
    assert [person.kb_id for person in trained.get_pipe("oonp")(doc)._.ontology.objects("Person")] == ["Q1", None]


def test_a_mention_with_gaps_gives_its_fragments_as_the_value(trained):
    record = marked("{[Ann Lee:PERSON] took a [red and blue bike:ITEM] from [Bo Diaz:PERSON].}")
    record["mentions"][1]["fragments"] = [[15, 18], [28, 32]]
    assert read(trained, record).objects("Item")[0]["name"] == "red bike"


def test_a_part_of_a_doc_does_not_keep_the_mentions_given_for_the_whole(trained):
    part = make_example(trained, thefts(1)[0]).predicted[5:12].as_doc(copy_user_data=True)
    mentions = trained(part)._.ontology["mentions"]
    assert [part.text[m["start"] : m["end"]] for m in mentions] == [span.text for span in part.ents] != []


def test_evaluating_with_spans_given_beside_an_ner_warns(from_raw_text):
    nlp = spacy.load(from_raw_text.path)
    nlp.evaluate([make_example(nlp, record, given=()) for record in thefts(2)])
    with pytest.warns(OonpWarning, match="give the gold events and mentions"):
        nlp.evaluate([make_example(nlp, record) for record in thefts(2)])


def test_labels_and_debug_model(from_raw_text):
    assert from_raw_text.pipe_labels["oonp"] == ["Person", "Item", "Theft", "suspect", "victim", "stolen"]
    for name in from_raw_text.pipe_names:
        arguments = ["debug", "model", str(from_raw_text.path.parent / "config.cfg"), name]
        arguments += ["--components.oonp.schema", "null"]
        result = CliRunner().invoke(spacy_app, arguments, catch_exceptions=False)
        assert result.exit_code == 0 and "model looks good" in result.output


@spacy.registry.misc("tests.visited.v1")
def visited(change, links):
    if change[:2] == ("new", "is_in"):
        yield Change("new", "visited", change.source, change.target)


def test_a_rule_may_make_a_lasting_link_when_a_changing_one_comes(tmp_path):
    ends = {"source": "Person", "target": "Room"}
    world = World(
        names={"Person": ["Ann", "Bo", "Cy", "Di"], "Room": ["attic", "hall", "shed", "yard"]},
        links={"is_in": ends | {"changes": True, "max_targets": 1}},
        forms={("new", "is_in"): ["{s} went to the {t}."], ("hold", "is_in"): ["{s} painted the {t}."]},
        asides=["It rained."],
    )
    schema = world.schema.to_dict()
    schema["links"]["visited"] = ends
    nlp = toy_pipeline(schema=str(write_schema(tmp_path, json.dumps(schema))), rules=["tests.visited.v1"])
    stories = [tell_story(world, random.Random(seed), "story") for seed in range(4)]
    fit(nlp, stories, steps=15)
    ontology = read(nlp, stories[0])
    entered, seen = ({(x.source.id, x.target.id) for x in ontology.links(t, ended=True)} for t in ("is_in", "visited"))
    assert set() < entered <= seen


def test_updates_keep_no_memory(trained_path):
    shim, optimizer = shim_of(spacy.load(trained_path).get_pipe("oonp").model), Adam(0.001)
    places = [weights.data_ptr() for weights in shim.module.parameters()]

    def update(times):
        for _ in range(times):
            for weights in shim.module.parameters():
                weights.grad = weights.detach() * 0
            shim.finish_update(optimizer)
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    before, after = update(10), update(100)
    tracemalloc.stop()
    assert after - before < 100 * len(places) * 10
    assert places == [weights.data_ptr() for weights in shim.module.parameters()]
