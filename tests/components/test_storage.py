"""`Doc._.ontology` survives whatever spaCy does to a Doc."""

import copy
import json
import pickle

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_oonp import Ontology, OonpError, OonpWarning, Record
from spacy_oonp.errors import RecordError
from tests.components.samples import TEXT, python, toy_pipeline, without_scores, write_schema
from tests.ontology.medication import medication, periods
from tests.reading.samples import marked, thefts


def through_docbin(doc):
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(Vocab()))


def merged(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:3])
        retokenizer.merge(doc[5:7])
    return doc


def split(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[3], ["to", "day"], heads=[doc[2], doc[2]])
    return doc


ROUTES = {
    "bytes": lambda doc: Doc(Vocab()).from_bytes(doc.to_bytes()),
    "DocBin": through_docbin,
    "pickle": lambda doc: pickle.loads(pickle.dumps(doc)),
    "JSON": lambda doc: Doc(Vocab()).from_json(json.loads(json.dumps(doc.to_json(underscore=["ontology"])))),
    "from_docs": lambda doc: Doc.from_docs([doc]),
    "copy": Doc.copy,
    "deepcopy": copy.deepcopy,
    "merge": merged,
    "split": split,
}


@pytest.mark.parametrize("route", ROUTES)
def test_it_survives(trained, route):
    doc = trained(TEXT + " 张三 said 😀\r\n")
    before = doc._.ontology.to_dict()
    after = ROUTES[route](doc)._.ontology
    assert isinstance(after, Ontology)
    assert after.links()
    assert after == before


@pytest.mark.parametrize("route", ROUTES)
def test_joined_docs_keep_each_part_apart(trained, route):
    def facts(ontology):
        return [(link.type, link.source.properties, [span.text for span in link.evidence]) for link in ontology.links()]

    docs = [trained(TEXT), trained(""), trained.make_doc("Nobody read this."), trained(thefts(1)[0].text)]
    whole = ROUTES[route](Doc.from_docs(docs))._.ontology
    Record.from_dict(whole.to_dict())
    assert facts(whole) == facts(docs[0]._.ontology) + facts(docs[3]._.ontology)
    assert len(whole.objects()) == len(docs[0]._.ontology.objects()) + len(docs[3]._.ontology.objects())


def test_reading_joined_docs_again_replaces_their_parts(trained):
    doc = trained(Doc.from_docs([trained(TEXT), trained(TEXT)]))
    assert doc._.ontology == trained(doc.text)._.ontology


def test_it_comes_back_from_worker_processes_after_the_parent_has_run_torch(trained, trained_path):
    script = """
import json, sys, spacy, torch
nlp = spacy.load(sys.argv[1])
torch.set_num_threads(2)
torch.ones(500, 500) @ torch.ones(500, 500)
nlp(sys.argv[2])
print(json.dumps([doc._.ontology for doc in nlp.pipe(sys.argv[2:], n_process=2, batch_size=2)]))
"""
    texts = [TEXT, "", *(record.text for record in thefts(5))]
    found = json.loads(python("-c", script, trained_path, *texts, OMP_NUM_THREADS="2"))
    assert without_scores(found) == [without_scores(trained(text)._.ontology) for text in texts]


def test_it_is_none_until_it_is_set_and_after_it_is_cleared():
    record = marked("[Ann:PERSON=ann] left.")
    doc = spacy.blank("en")(record["text"])
    assert doc._.ontology is None
    doc._.ontology = record
    assert doc._.ontology.object("ann")["name"] == "Ann"
    doc._.ontology = None
    assert doc._.ontology is None
    assert not doc.user_data


def test_a_record_belongs_to_its_own_text_alone(trained):
    doc, other = trained(TEXT), trained.make_doc(TEXT.replace("Ann", "Amy"))
    with pytest.raises(RecordError, match="is not the Doc's"):
        other._.ontology = doc._.ontology
    other.user_data.update(doc.user_data)
    assert other._.ontology is None
    assert doc[5:12].as_doc(copy_user_data=True)._.ontology is None


def test_a_stored_record_of_a_newer_format_is_named_as_such(trained):
    doc = trained(TEXT)
    doc.user_data = {key: json.dumps(json.loads(value) | {"version": 99}) for key, value in doc.user_data.items()}
    with pytest.raises(RecordError, match="99 is newer"):
        _ = doc._.ontology


@pytest.fixture(scope="module")
def untrained(tmp_path_factory):
    nlp = toy_pipeline(schema=str(write_schema(tmp_path_factory.mktemp("untrained"))))
    with pytest.warns(OonpWarning, match="is untrained"):
        nlp(TEXT)
    return nlp


@pytest.mark.parametrize("is_joined", [False, True], ids=["alone", "joined"])
@pytest.mark.parametrize("route", ROUTES)
def test_mentions_give_spans_and_entities_give_objects(untrained, route, is_joined):
    doc = ROUTES[route](Doc.from_docs([untrained(TEXT), untrained(TEXT)]) if is_joined else untrained(TEXT))
    names = [ent._.oonp_object and ent._.oonp_object["name"] for ent in doc.ents]
    assert names == ["Ann Lee", "bike", None, "Bo Diaz", "Cy Young", "lamp", "Ann Lee"] * (1 + is_joined)
    for obj in doc._.ontology.objects():
        for mention in obj.mentions:
            span = mention.to_span(doc)
            assert (span.text, span.label_, span._.oonp_object) == (mention.text, mention.label, obj)


def test_a_mention_inside_a_token_gives_that_token_unless_another_shares_it():
    record = marked("[Ann:PERSON=ann]ie met [Bo:PERSON=bo]x[Cy:PERSON=cy] today")
    doc = spacy.blank("xx")(record["text"])
    doc._.ontology = record
    span = doc._.ontology.object("ann").mentions[0].to_span(doc)
    assert (span.text, span._.oonp_object.id) == ("Annie", "ann")
    assert [doc[a:b]._.oonp_object for a, b in ((2, 3), (0, 2), (3, 4), (1, 1))] == [None] * 4


def test_an_entitys_object_follows_the_ontology_and_a_mention_needs_its_own_doc(untrained):
    doc = untrained(TEXT)
    mention = doc.ents[0]._.oonp_object.mentions[0]
    for other in (TEXT.replace("Ann", "Amy"), "Short."):
        with pytest.raises(OonpError, match=r"'Ann Lee'.*Pass the Doc"):
            mention.to_span(untrained.make_doc(other))
    doc._.ontology = {"text": TEXT}
    assert doc.ents[0]._.oonp_object is None
    doc._.ontology = None
    assert doc.ents[0]._.oonp_object is None


def test_histories_survive_storing_and_joining_docs():
    doc = spacy.blank("en")(medication()["text"])
    doc._.ontology = medication()
    assert periods(through_docbin(doc)._.ontology) == periods(Ontology(medication()))
    joined = Doc.from_docs([doc, doc.copy()])._.ontology
    assert [joined.at(475 + 300).object(id)["dose"] for id in ("1.d1", "2.d1")] == ["2.5 mg", "10 mg"]
