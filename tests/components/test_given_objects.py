"""The things that a user lists for the reader to follow. Most of this needs no training."""

import pytest
import spacy

from spacy_oonp import Record, make_example, parse_records
from spacy_oonp.components.given import give
from spacy_oonp.errors import OonpError, RecordError
from tests.components.samples import LANG, write_schema
from tests.reading.samples import marked

pytestmark = pytest.mark.filterwarnings("ignore:.*is untrained", "ignore:Nothing before")

SCHEMA = """\
objects:
  Person:
    mentions: [PERSON]
    properties:
      name: {type: text}
      side: {type: category, values: [claimant, defendant]}
      town: {type: text, from: [TOWN], changes: true}
  Pet:
    mentions: [PET]
    properties:
      breed: {type: text}
      name: {type: text}
  File:
    document: true
    properties:
      court: {type: text, from: [TOWN]}
"""


@pytest.fixture(scope="module")
def schema(tmp_path_factory):
    return str(write_schema(tmp_path_factory.mktemp("schema"), SCHEMA))


@pytest.fixture(scope="module")
def nlp(schema):
    nlp = spacy.blank(LANG)
    nlp.add_pipe("oonp", config={"schema": schema, "clusters_key": "coref"})
    return nlp


def person(id, name, **properties):
    return {"id": id, "type": "Person", "properties": {"name": name, **properties}}


def read(nlp, markup, *objects, clusters=()):
    """An NER has found the marked spans. A cluster lists positions among those."""
    data = marked(markup)
    doc = nlp.make_doc(data["text"])
    doc.set_ents([doc.char_span(m["start"], m["end"], m["label"]) for m in data["mentions"]])
    doc.spans.update({f"coref_{n}": [doc.ents[i] for i in cluster] for n, cluster in enumerate(clusters, 1)})
    give(doc, Record.from_dict({"text": data["text"], "objects": list(objects)}), ["objects"])
    return nlp(doc)._.ontology


def mentions(ontology):
    return {obj.id: [span.text for span in obj.mentions] for obj in ontology.objects() if obj.type != "File"}


def test_each_keeps_its_id_mentioned_or_not_and_no_other_of_its_class_is_made(nlp):
    ontology = read(nlp, "[Cy:PERSON] met [Ann:PERSON] and [Rex:PET].", person("p1", "Ann"), person("case/7", "Bo"))
    assert mentions(ontology) == {"p1": ["Ann"], "case/7": [], "p2": ["Rex"]}


def test_a_given_value_has_no_mention_or_score_and_takes_the_spelling_of_the_schema(nlp):
    given = {"id": "a", "type": "person", "properties": {"Name": "ann", "side": "Claimant"}}
    record = read(nlp, "[Ann:PERSON] sued.", given).to_dict()
    assert record["objects"][1] == {
        "id": "a",
        "type": "Person",
        "given": True,
        "mentions": [0],
        "properties": {
            "name": {"value": "ann"},
            "side": {"value": "claimant"},
            "town": {"value": None, "history": []},
        },
    }
    assert {"offset": 0, "action": "new_object", "by": "policy", "object": "a"} in record["actions"]


@pytest.mark.parametrize(
    ("markup", "name", "found"),
    [
        ("ANN LEE met Ann  Lee.", "Ann Lee", ["ANN LEE", "Ann  Lee"]),
        ("Mrs L sued.", {"value": "Ann Lee", "aliases": ["Mrs L"]}, ["Mrs L"]),
        ("Will will sue Willa.", "Will", ["Will"]),
        ("Clerk left. We paid the clerk.", "clerk", ["Clerk", "clerk"]),
        ("被告人张三盗窃。张三逃跑。", "张三", ["张三", "张三"]),
    ],
)
def test_a_given_name_is_a_mention_although_nothing_has_found_it(nlp, markup, name, found):
    assert mentions(read(nlp, markup, person("a", name))) == {"a": found}


def test_only_its_name_is_looked_for(nlp):
    rex = {"id": "r", "type": "Pet", "properties": {"breed": "collie", "name": "Rex"}}
    assert mentions(read(nlp, "Rex met a collie.", rex)) == {"r": ["Rex"]}


def test_a_name_inside_another_given_name_is_no_mention(nlp):
    ontology = read(nlp, "Ann Lee met Lee.", person("a", "Ann Lee"), person("b", "Lee"))
    assert mentions(ontology) == {"a": ["Ann Lee"], "b": ["Lee"]}


def test_nor_is_one_inside_the_mention_of_something_else(nlp):
    ontology = read(nlp, "[Lee:PERSON] lives in [Fort Lee:TOWN].", person("a", "Lee"))
    assert mentions(ontology) == {"a": ["Lee"]}


def test_namesakes_stay_apart_and_what_is_in_doubt_goes_to_neither(nlp):
    assert mentions(read(nlp, "[Ann:PERSON] sued Ann.", person("a", "Ann"), person("b", "Ann"))) == {"a": [], "b": []}


def test_a_short_form_joins_the_given_object_before_its_full_name_too(nlp):
    ontology = read(nlp, "[Lee:PERSON] sued. [Ann Lee:PERSON] won. [Lee:PERSON] left.", person("a", "Ann Lee"))
    assert mentions(ontology) == {"a": ["Lee", "Ann Lee", "Lee"]}


def test_a_cluster_follows_the_given_name_in_it(nlp):
    ontology = read(nlp, "[She:PERSON] is [Ann:PERSON].", person("a", "Ann"), clusters=[(0, 1)])
    assert mentions(ontology) == {"a": ["She", "Ann"]}


def test_a_cluster_with_two_given_names_moves_neither(nlp):
    ontology = read(nlp, "[Ann:PERSON] met [Bo:PERSON].", person("a", "Ann"), person("b", "Bo"), clusters=[(0, 1)])
    assert mentions(ontology) == {"a": ["Ann"], "b": ["Bo"]}


def test_a_given_document_keeps_its_id_and_fields(nlp):
    ontology = read(nlp, "Heard in [Elm:TOWN].", {"id": "x", "type": "File", "properties": {"court": "Ash"}})
    assert [(obj.id, obj["court"]) for obj in ontology.objects()] == [("x", "Ash")]


@pytest.mark.parametrize("text", ["", " \n", "..."])
def test_a_text_without_words_still_has_them(nlp, text):
    assert mentions(read(nlp, text, person("a", "Ann"))) == {"a": []}


@pytest.mark.parametrize("town", ["Elm", {"history": [{"value": "Elm", "since": 0}]}], ids=["final", "history"])
def test_only_ids_classes_and_unchanging_properties_are_read(nlp, town):
    text = "Ann and her friend went to Elm."
    spans = [{"start": 0, "end": 3, "label": "PERSON"}, {"start": 8, "end": 18, "label": "PERSON"}]
    full = {"text": text, "mentions": spans, "objects": [person("a", "Ann", town=town) | {"mentions": [0, 1]}]}
    bare = {"text": text, "objects": [person("a", "Ann")]}
    docs = (make_example(nlp, record, given=["objects"]).predicted for record in (full, bare))
    with_gold, without = (nlp.get_pipe("oonp").document(doc) for doc in docs)
    assert with_gold.spans == without.spans
    assert with_gold.steps[1].given.values == {"name": ["Ann"]}


@pytest.mark.parametrize(
    ("objects", "message"),
    [
        (None, "has no 'objects'"),
        ([{"id": "a", "type": "Persn"}], "'a'.*Persn.*Person"),
        ([person("a", "Ann", sid="claimant")], "'a'.*sid.*side"),
        ([person("a", "Ann", side="judge")], "'a'.*judge"),
        ([person("a", ["Ann", "Bo"])], "'a' has 2 values for 'name'"),
        ([{"id": id, "type": "File"} for id in "ab"], "two of its objects"),
    ],
)
def test_a_bad_list_is_refused_with_its_record(nlp, objects, message):
    with pytest.raises(RecordError, match=f"record 'r7'.*{message}"):
        list(parse_records(nlp, [{"id": "r7", "text": "Ann sued.", "objects": objects}], given=["objects"]))


def test_they_need_a_schema_and_the_stage_must_be_spelt_right():
    nlp, record = spacy.blank(LANG), {"text": "Ann sued.", "objects": [person("a", "Ann")]}
    nlp.add_pipe("oonp")
    with pytest.raises(RecordError, match="no schema"):
        list(parse_records(nlp, [record], given=["objects"]))
    with pytest.raises(OonpError, match="Use mentions, events, objects"):
        list(parse_records(nlp, [record], given=["object"]))
