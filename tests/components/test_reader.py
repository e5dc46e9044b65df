"""The trained `oonp` component."""

import warnings

import pytest
import spacy
import torch
from torch.overrides import TorchFunctionMode

from spacy_oonp import Ontology, Record, make_example, parse_records
from spacy_oonp.errors import OonpError, RecordError
from spacy_oonp.ontology.records.conformance import violations
from tests.components.samples import PATTERNS, TEXT, scores, without_scores
from tests.reading.samples import THEFT, marked, thefts

pytestmark = pytest.mark.filterwarnings("error::spacy_oonp.OonpWarning")

TEXTS = [TEXT, "", "Nothing happened.", " \n", "$90", *(record.text for record in thefts(12, seed=1))]


def probabilities(ontology):
    return [item.score for item in (*ontology.objects(), *ontology.links())]


def test_it_fits_its_training_records_and_reads_new_ones(trained):
    assert scores(trained, thefts(64))["ont_acc"] == 100
    assert scores(trained, thefts(30, seed=1), given=())["fact_f1"] > 97


def test_the_ontology_of_a_text(trained):
    ontology = trained(TEXT)._.ontology
    assert sorted(map(str, ontology.links())) == [
        "stolen(bike, Theft 1)",
        "stolen(lamp, Theft 2)",
        "suspect(Ann Lee, Theft 1)",
        "suspect(Ann Lee, Theft 2)",
        "victim(Bo Diaz, Theft 1)",
        "victim(Cy Young, Theft 2)",
    ]
    assert [item["value"] for item in ontology.objects("Item")] == ["$90", None]
    assert [event["status"] for event in ontology.objects("Theft")] == ["proven", "alleged"]
    assert all(0 < score <= 1 for score in probabilities(ontology))
    assert all(set(link.evidence) & set(link.source.mentions) for link in ontology.links())
    assert ontology["version"] == 3
    assert list(violations(Record.from_dict(ontology.to_dict()), THEFT)) == []


@pytest.mark.parametrize("batch_size", [2, 100])
def test_batched_output_equals_one_by_one_output(trained, batch_size):
    for text, doc in zip(TEXTS, trained.pipe(TEXTS, batch_size=batch_size), strict=True):
        alone = trained(text)._.ontology
        assert without_scores(doc._.ontology) == without_scores(alone)
        assert probabilities(doc._.ontology) == pytest.approx(probabilities(alone), abs=0.002)


@pytest.mark.parametrize("text", ["", " \n", "Nothing happened."])
def test_no_entities_give_an_empty_ontology(trained, text):
    ontology = trained(text)._.ontology
    assert (ontology["text"], ontology.objects(), ontology.links()) == (text, [], [])


def test_predict_leaves_the_doc_alone_and_reading_twice_gives_the_same(trained):
    doc, reader = trained(TEXT, disable=["oonp"]), trained.get_pipe("oonp")
    before = doc.to_bytes()
    reader.predict([doc])
    assert doc.to_bytes() == before
    assert reader(reader(doc))._.ontology == trained(TEXT)._.ontology


def test_the_trace_can_be_turned_off(trained, trained_path):
    quiet = spacy.load(trained_path, config={"components.oonp.actions": False})
    full = trained(TEXT)._.ontology.to_dict()
    assert full.pop("actions")
    assert quiet(TEXT)._.ontology == full


def test_source_adds_it_to_another_pipeline(trained, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("span_ruler", config={"spans_key": None, "annotate_ents": True}).add_patterns(PATTERNS)
    nlp.add_pipe("span_ruler", name="events", source=trained)
    nlp.add_pipe("oonp", name="reader", source=trained)
    nlp.to_disk(tmp_path)
    assert nlp(TEXT)._.ontology == spacy.load(tmp_path)(TEXT)._.ontology == trained(TEXT)._.ontology


def test_nlp_evaluate_gives_the_same_scores_as_fractions(trained):
    records = thefts(6)
    records[0].links.pop()
    with warnings.catch_warnings(action="ignore"):  # that the examples give the gold spans
        found = trained.evaluate([make_example(trained, record) for record in records])
    wanted = scores(trained, records)
    assert wanted["link_f1"] < 100
    for name in ("order_acc", "link_f1", "fact_f1", "ont_acc"):
        assert found[f"oonp_{name}"] == pytest.approx(wanted[name] / 100)
    assert found["oonp_per_type"]["victim"] == {"p": 1, "r": 1, "f": 1}


def test_a_person_named_at_the_start_and_the_end_of_a_long_document_is_one_object(trained):
    middle = " ".join(f"{{[Al{n} Bay{n}:PERSON] took a [bike:ITEM] from [Jo{n} Fox{n}:PERSON].}}" for n in range(150))
    ends = "{[Ann Lee:PERSON] took a [ring:ITEM] from [Bo Diaz:PERSON].}", "{[Lee:PERSON] took a [coat:ITEM].}"
    record = marked(f"The court sat today. {ends[0]} {middle} {ends[1]}")
    with warnings.catch_warnings(action="ignore"):  # of a text far longer than any in training
        (output,) = parse_records(trained, [record], given=["mentions", "events"])
    people = Ontology(output).objects("Person")
    assert len(people) > 100
    assert people[0].mentions[-1].start == record["mentions"][-2]["start"]


class LargestTensor(TorchFunctionMode):
    size = 0

    def __torch_function__(self, function, types, args=(), kwargs=None):
        result = function(*args, **(kwargs or {}))
        if isinstance(result, torch.Tensor):
            self.size = max(self.size, result.numel())
        return result


def test_a_huge_document_does_not_pad_the_small_ones(trained):
    def largest(texts):
        with LargestTensor() as watch:
            list(trained.pipe(texts, batch_size=len(texts)))
        return watch.size

    huge, small = [TEXT + " It rained." * 1000], [TEXT] * 40
    assert 0 < largest(small[:20] + huge + small[20:]) <= 2 * (largest(huge) + largest(small))


def test_of_a_record_only_the_text_and_what_is_given_reach_the_reader(trained):
    record = marked("{[Zed:PERSON=z] hid} a bike.") | {"id": 7, "meta": {"a": 1}, "court": "x"}
    raw, mentions, both = (
        next(parse_records(trained, [record], given=given)) for given in ([], ["mentions"], ["mentions", "events"])
    )
    assert [mention["label"] for mention in raw["mentions"]] == ["ITEM"]
    assert mentions["mentions"] == both["mentions"] == record["mentions"]
    assert (mentions["event_spans"], both["event_spans"]) == ([], record["event_spans"])
    assert [raw[key] for key in ("id", "meta", "court")] == [7, {"a": 1}, "x"]


@pytest.mark.parametrize(
    ("record", "given", "error", "message"),
    [
        ({"id": "a", "text": "x"}, ["mentions"], RecordError, "record 'a'.* no 'mentions'"),
        ({"id": "a", "text": "x" * 1_000_001}, [], RecordError, "record 'a'.*max_length.*Split"),
        ({"text": "x"}, ["links"], OonpError, "unknown stage 'links'"),
    ],
    ids=["no mentions", "too long", "unknown stage"],
)
def test_a_record_that_cannot_be_parsed(trained, record, given, error, message):
    with pytest.raises(error, match=message):
        list(parse_records(trained, [record], given=given))


def test_given_is_a_list_or_a_string(trained):
    records = [record.model_copy(update={"mentions": record.mentions[:1]}) for record in thefts(1)]
    for given in ("Mentions, events", ["mentions", "events"], "mentions"):
        assert len(next(parse_records(trained, records, given=given))["mentions"]) == 1


def test_a_batch_keeps_its_order_although_it_is_read_by_length(trained):
    texts = [TEXT * 3, "", TEXT, TEXT * 2]
    assert [doc._.ontology.to_dict()["text"] for doc in trained.pipe(texts)] == texts
