"""The reader uses what earlier components know: a ruler's ids, coreference clusters, and labels under other names."""

import pytest
import spacy
from spacy.tokens import Span

from spacy_oonp import OonpError, OonpWarning, make_example, parse_records
from spacy_oonp.components.candidates import Candidate, write_spans
from tests.components.samples import PATTERNS, TEXT, fit, toy_pipeline, write_schema
from tests.reading.samples import thefts

pytestmark = pytest.mark.filterwarnings("error::spacy_oonp.OonpWarning", "ignore:.*is untrained")


@pytest.fixture(scope="module")
def english():
    return spacy.blank("en")


@pytest.fixture(scope="module")
def untrained(english):
    return english.create_pipe("oonp", config={"clusters_key": "coref", "spans": ["ents", "ruler"]})


@pytest.fixture(scope="module")
def with_clusters(trained_path):
    return spacy.load(trained_path, config={"components.oonp.clusters_key": "coref"})


def find(doc, words, label="", nth=0, **ids):
    start = -1
    for _ in range(nth + 1):
        start = doc.text.index(words, start + 1)
    return doc.char_span(start, start + len(words), label, **ids)


def mentions(doc, type=None):
    return [[span.text for span in obj.mentions] for obj in doc._.ontology.objects(type)]


@pytest.mark.parametrize("ruler", ["entity_ruler", "span_ruler"])
def test_spans_that_share_a_rulers_id_are_one_object(ruler):
    nlp = spacy.blank("xx")
    ids = {"Acme": "a", "the Firm": "a", "Acme Bus": "b"}
    patterns = [{"label": "ORG", "pattern": name, "id": id} for name, id in ids.items()]
    longest = {"spans_filter": {"@misc": "spacy.first_longest_spans_filter.v1"}} if ruler == "span_ruler" else {}
    nlp.add_pipe(ruler, config=longest).add_patterns(patterns)
    nlp.add_pipe("oonp", config={"spans": ["ents", "ruler"]})
    doc = nlp("Acme Bus came. Acme left, and the Firm stayed.")
    assert mentions(doc) == [["Acme Bus"], ["Acme", "the Firm"]]
    assert [obj.kb_id for obj in doc._.ontology.objects()] == [None, None]


def test_ids_that_only_name_a_pattern_can_be_ignored(english):
    doc = english("Ann met Bo.")
    doc.ents = [find(doc, name, "P", span_id="capitalised") for name in ("Ann", "Bo")]
    assert mentions(english.create_pipe("oonp", config={"group_mentions_by_id": False})(doc)) == [["Ann"], ["Bo"]]


def test_a_trained_reader_follows_ids_only_if_it_is_told_to(trained, trained_path):
    def read(nlp, ids):
        doc = nlp.make_doc("Ann Lee met Ann Lee and Bo Diaz.")
        doc.ents = [Span(doc, first, first + 2, "PERSON", span_id=id) for first, id in zip((0, 3, 6), ids)]
        return nlp.get_pipe("oonp")(doc)

    assert read(trained, "aba")._.ontology == read(trained, [0, 0, 0])._.ontology
    told = spacy.load(trained_path, config={"components.oonp.group_mentions_by_id": True})
    assert mentions(read(told, "aba"), "Person") == [["Ann Lee", "Bo Diaz"], ["Ann Lee"]]


def test_a_rulers_id_passes_to_the_entity_that_displaces_its_span(english, untrained):
    doc = english("Ms Kowal came. Jo left.")
    doc.ents = [find(doc, "Ms Kowal", "P")]
    doc.spans["ruler"] = [find(doc, "Kowal", "P", span_id="jk"), find(doc, "Jo", "P", span_id="jk")]
    assert mentions(untrained(doc)) == [["Ms Kowal", "Jo"]]


def test_clusters_join_mentions_and_add_their_other_spans(english, untrained):
    doc = english("Ann Lee met the mayor of Paris and her friend Bo. She thanked him. Lee's dog bit them. It rained.")
    doc.ents = [find(doc, "Ann Lee", "P"), find(doc, "Paris", "G"), find(doc, "Bo", "P"), find(doc, "Lee", "P", 1)]
    clusters = [["Ann Lee", "her", "She", "Lee's"], ["her friend Bo", "him"], ["the mayor of Paris", "them"]]
    for number, cluster in enumerate(clusters, 1):
        doc.spans[f"coref_{number}"] = [find(doc, words) for words in cluster]
    assert mentions(untrained(doc)) == [["Ann Lee", "her", "She", "Lee"], ["Paris"], ["Bo", "him"]]
    assert [obj["name"] for obj in doc._.ontology.objects()] == ["Ann Lee", "Paris", "Bo"]


def test_one_group_may_hold_all_clusters_and_equal_pronouns_do_not_join_them(english, untrained):
    doc = english("Ann came and she sat. Eva came and she left. Ann stayed.")
    doc.ents = [find(doc, "Ann", "P"), find(doc, "Eva", "P"), find(doc, "Ann", "P", 1)]
    members = [("Ann", 0, "1"), ("she", 0, "1"), ("Eva", 0, "2"), ("she", 1, "2")]
    doc.spans["coref"] = [find(doc, words, nth=nth, span_id=id) for words, nth, id in members]
    assert mentions(untrained(doc)) == [["Ann", "she", "Ann"], ["Eva", "she"]]


def test_ids_and_clusters_add_up_but_a_cluster_never_joins_different_ids(english, untrained):
    doc = english("Ann met Jo and Eva and Bo and Cy.")
    ids = {"Ann": {"span_id": "a"}, "Jo": {}, "Eva": {"span_id": "a"}, "Bo": {"kb_id": "Q1"}, "Cy": {"kb_id": "Q2"}}
    doc.ents = [find(doc, name, "P", **id) for name, id in ids.items()]
    doc.spans["coref_1"] = [find(doc, "Jo"), find(doc, "Eva")]
    doc.spans["coref_2"] = [find(doc, "Bo"), find(doc, "Cy")]
    assert mentions(untrained(doc)) == [["Ann", "Jo", "Eva"], ["Bo"], ["Cy"]]


def test_a_trained_reader_takes_clusters_only_where_the_setting_names_them(trained, with_clusters):
    def people(nlp):
        doc = nlp.make_doc("Ann Lee took a bike from Bo Diaz. She met Cy Young.")
        doc.spans["coref_1"] = [find(doc, words) for words in ("Ann Lee", "She", "Cy Young")]
        return mentions(nlp(doc), "Person")

    assert people(trained) == [["Ann Lee"], ["Bo Diaz"], ["Cy Young"]]
    assert people(with_clusters) == [["Ann Lee", "She", "Cy Young"], ["Bo Diaz"]]


def test_a_clusters_pronoun_displaces_a_faint_span_and_names_no_object(with_clusters):
    doc = with_clusters.make_doc("Ann Lee came. She left.")
    candidates = [Candidate(0, 7, "PERSON", 0.9), Candidate(14, 17, "PERSON", 0.1, is_faint=True)]
    write_spans(doc, "ents", [find(doc, "Ann Lee", "PERSON")], candidates)
    doc.spans["coref_1"] = [find(doc, "Ann Lee"), find(doc, "She")]
    reader = with_clusters.get_pipe("oonp")
    assert [(span.is_faint, span.is_added) for span in reader.document(doc).mentions] == [(False, False), (False, True)]
    assert mentions(reader(doc), "Person") == [["Ann Lee", "She"]]
    assert doc._.ontology.objects("Person")[0]["name"] == "Ann Lee"


def test_clusters_add_nothing_to_given_mentions(with_clusters):
    spans = [{"start": 0, "end": 7, "label": "PERSON"}, {"start": 22, "end": 29, "label": "PERSON"}]
    doc = make_example(with_clusters, {"text": "Ann Lee came. She met Bo Diaz.", "mentions": spans}).predicted
    doc.spans["coref_1"] = [find(doc, words) for words in ("Ann Lee", "She", "Bo Diaz")]
    assert mentions(with_clusters(doc), "Person") == [["Ann Lee", "Bo Diaz"]]


def test_training_runs_with_clusters_that_contradict_the_gold(tmp_path):
    @spacy.Language.component("tests_one_cluster")
    def one_cluster(doc):
        doc.spans["coref_1"] = [*doc.ents, doc[-1:]]
        return doc

    nlp = toy_pipeline(schema=str(write_schema(tmp_path)), clusters_key="coref", span_noise=0.2)
    nlp.add_pipe("tests_one_cluster", before="oonp")
    fit(nlp, thefts(4), steps=0)
    examples = [make_example(nlp, record, given=()) for record in thefts(4)]
    losses = nlp.update(examples, sgd=False, annotates=nlp.pipe_names[:-1])
    assert 0 < losses["oonp"] < 1000


def test_a_wrong_clusters_key_is_named(english, untrained):
    doc = english("Ann came.")
    doc.ents = doc.spans["coref_clusters_1"] = [find(doc, "Ann", "P")]
    with pytest.warns(OonpWarning, match="'coref'.*'coref_clusters'"):
        untrained(doc)


def test_a_label_map_gives_the_same_records_and_is_saved(trained, trained_path, tmp_path):
    nlp = spacy.load(trained_path, config={"components.oonp.label_map": {"per": "PERSON"}})
    ruler = nlp.get_pipe("entity_ruler")
    ruler.clear()
    ruler.add_patterns([p | {"label": "PER"} if p["label"] == "PERSON" else p for p in PATTERNS])
    nlp.to_disk(tmp_path)
    doc = spacy.load(tmp_path)(TEXT)
    assert doc._.ontology == trained(TEXT)._.ontology
    assert (doc.ents[0].label_, doc.ents[0]._.oonp_object.type) == ("PER", "Person")


def test_the_map_holds_for_faint_spans(trained_path):
    nlp = spacy.load(trained_path, config={"components.oonp.label_map": {"PER": "PERSON"}})
    doc = nlp.make_doc("Ann met Bo.")
    candidates = [Candidate(0, 3, "PER", 0.9), Candidate(8, 10, "PER", 0.1, is_faint=True)]
    write_spans(doc, "ents", [find(doc, "Ann", "PER")], candidates)
    spans = nlp.get_pipe("oonp").document(doc).mentions
    assert [(span.label, span.probability) for span in spans] == [("PERSON", 0.9), ("PERSON", 0.1)]


def test_the_map_also_holds_for_given_mentions_and_for_triggers(tmp_path):
    schema = write_schema(tmp_path, "objects: {Person: {mentions: [PERSON]}, Theft: {event: true, mentions: [STEAL]}}")
    nlp = spacy.blank("xx")
    nlp.add_pipe("entity_ruler").add_patterns(
        [{"label": "V.ACT", "pattern": "stole"}, {"label": "PER", "pattern": "Ann"}]
    )
    config = {"schema": str(schema), "events_key": "ents", "label_map": {"PER": "PERSON", "V.ACT": "STEAL"}}
    nlp.add_pipe("oonp", config=config)
    nlp.to_disk(tmp_path / "saved")
    nlp = spacy.load(tmp_path / "saved")
    assert mentions(nlp("Ann stole it.")) == [["Ann"], ["stole"]]
    record = {"text": "Bo left.", "mentions": [{"start": 0, "end": 2, "label": "PER"}]}
    assert [obj["type"] for obj in next(parse_records(nlp, [record], given="mentions"))["objects"]] == ["Person"]


@pytest.mark.parametrize(("label_map", "message"), [({"A:B": "P"}, "cannot save.*'A:B'"), ({"PER": ""}, "to nothing")])
def test_a_map_that_cannot_work_is_refused(english, label_map, message):
    with pytest.raises(OonpError, match=message):
        english.create_pipe("oonp", config={"label_map": label_map})
