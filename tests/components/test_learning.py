"""Training the reader through spaCy's Python interface."""

import json
import random
import re
from functools import cache

import pytest
import spacy
from spacy.training import Example
from spacy.util import minibatch
from thinc.api import Adam

from project.worlds import World, tell_story
from spacy_oonp import Change, Ontology, OonpWarning, make_config, make_example, parse_records
from spacy_oonp.errors import RecordError, RuleError, TrainingError
from spacy_oonp.neural import objectives
from spacy_oonp.ontology.records import ObjectRecord
from spacy_oonp.ontology.records.weak import weaken
from spacy_oonp.reading.supervision.reward import final_graph
from tests.components.samples import SMALL, TEXT, fit, scores, toy_pipeline, write_schema
from tests.corpora import THEFT_EN
from tests.reading.samples import THEFT, THEFT_YAML, marked, thefts

WALKS = World(
    names={"Person": ["Ann", "Bo", "Cy", "Di"], "Room": ["attic", "hall", "shed", "yard"]},
    links={"is_in": {"source": "Person", "target": "Room", "changes": True, "max_targets": 1}},
    forms={("new", "is_in"): ["{s} went to the {t}."], ("hold", "is_in"): ["{s} painted the {t}."]},
    asides=["It rained."],
)


@cache
def objective(name):
    """The reader's settings that `oonp train --objective` chooses, at a small size."""
    data = THEFT_EN / "dev.jsonl"
    reader = make_config(data, data, lang="xx", given="mentions,events", objective=name)["components"]["oonp"]
    return {"objective": reader["objective"], "model": reader["model"] | SMALL}


@pytest.fixture
def pipeline(tmp_path):
    return lambda text=THEFT_YAML, **config: toy_pipeline(schema=str(write_schema(tmp_path, text)), **config)


def test_a_short_run_learns_every_state_of_a_story_from_final_graphs(pipeline, monkeypatch):
    monkeypatch.setattr("project.worlds.SENTENCES", (3, 5))
    rng = random.Random(0)
    stories = [tell_story(WALKS, rng, str(number)) for number in range(100)]
    nlp = pipeline(WALKS.schema.to_yaml(), **objective("reinforce"))
    fit(nlp, map(weaken, stories[:70]), steps=1)
    before = scores(nlp, stories[70:])
    fit(nlp, map(weaken, stories[:70]), steps=100, optimizer=Adam(0.003))
    after = scores(nlp, stories[70:])
    assert before["mdp_acc"] < 50
    assert after["step_f1"] > 97
    assert after["mdp_acc"] >= 90


@pytest.mark.parametrize("annotated", [0, 8], ids=["alone", "mixed"])
def test_it_learns_from_weak_records(pipeline, capsys, annotated):
    records = thefts(48)
    weak = [weaken(record, THEFT) for record in records[annotated:]]
    nlp = pipeline(**objective("hybrid"))
    fit(nlp, records[:annotated] + weak, steps=60)
    assert scores(nlp, thefts(20, seed=1))["link_f1"] > 90
    assert re.search(r"[1-9]\d* matched, \d+ ambiguous, 0 absent", " ".join(capsys.readouterr().out.split()))


def test_the_reward_counts_the_objects_of_a_weak_record_that_cannot_be_placed(pipeline, monkeypatch):
    record = weaken(thefts(1)[0], THEFT)
    record.objects.append(ObjectRecord(id="unnamed", type="Person", properties={"name": {"value": "Nobody"}}))
    rewarded = []
    monkeypatch.setattr(objectives, "final_graph", lambda gold: rewarded.append(gold) or final_graph(gold))
    settings = objective("hybrid")
    fit(pipeline(**settings | {"objective": settings["objective"] | {"weight": 0.5}}), [record], steps=1)
    assert {obj.id for obj in rewarded[0].objects} == {obj.id for obj in record.objects}


def test_it_learns_on_predicted_spans_with_noise_and_its_own_mistakes(pipeline):
    nlp = pipeline(span_noise=0.05, objective={"explore": 0.5})
    fit(nlp, thefts(4), steps=0)
    examples = [make_example(nlp, record, given=()) for record in thefts(48)]
    optimizer = Adam(0.01)
    for batch in minibatch(examples * 5, 4):
        nlp.update(batch, sgd=optimizer, drop=0.1, annotates=["entity_ruler", "span_ruler"])
    assert scores(nlp, thefts(20, seed=1), given=())["link_f1"] > 90


def test_without_a_schema_it_drafts_one():
    nlp = toy_pipeline()
    losses = fit(nlp, thefts(4), steps=15)
    assert losses[-1] < losses[0] / 2
    assert set(nlp.get_pipe("oonp").schema.links) == set(THEFT.links)


def test_the_same_seed_gives_the_same_model(pipeline):
    def run(seed):
        nlp = pipeline(span_noise=0.1, **objective("hybrid"))
        return fit(nlp, thefts(4), steps=3, seed=seed), nlp.get_pipe("oonp").to_bytes(exclude=["vocab"])

    assert run(1) == run(1) != run(2)


@spacy.registry.misc("tests.victims_are_suspects.v1")
def victims_are_suspects(change, links):
    if change.link == "victim":
        yield Change("new", "suspect", change.source, change.target)


def test_a_python_rule_acts_in_prediction_and_is_saved_by_name(trained_path, tmp_path):
    name = "tests.victims_are_suspects.v1"
    spacy.load(trained_path, config={"components.oonp.rules": [name]}).to_disk(tmp_path)
    trace = spacy.load(tmp_path)(TEXT)._.ontology.trace()
    by_rule = sorted(str(action.link) for action in trace if (action.by, action.rule) == ("rule", name))
    assert by_rule == ["suspect(Bo Diaz, Theft 1)", "suspect(Cy Young, Theft 2)"]


def test_declared_rules_are_saved_with_the_model(pipeline, tmp_path):
    link = "  known_to: {source: Person, target: Theft}\n"
    rule = "rules: [{when: 'new suspect(a, b)', then: 'new known_to(a, b)'}]"
    nlp = pipeline(THEFT_YAML + link + rule)
    fit(nlp, thefts(4), steps=25)
    nlp.to_disk(tmp_path / "model")
    (tmp_path / "schema.yml").unlink()
    (output,) = parse_records(spacy.load(tmp_path / "model"), thefts(1))
    suspects, known = ({link.source for link in Ontology(output).links(type)} for type in ("suspect", "known_to"))
    assert suspects == known != set()


def test_rules_act_in_training_too(pipeline):
    rules = [{"when": f"{a} is_in(p, r)", "then": f"{b} is_in(p, r)"} for a, b in (("new", "del"), ("del", "new"))]
    nlp = pipeline(f"{WALKS.schema.to_yaml()}rules: {json.dumps(rules)}")
    with pytest.raises(RuleError, match="without end"):
        fit(nlp, [tell_story(WALKS, random.Random(0), "story")], steps=1)


def test_empty_documents_may_stand_among_the_examples(pipeline):
    blank = [marked(""), marked("Nothing happened.")]
    losses = fit(pipeline(), blank + blank + blank[:1] + thefts(1), steps=3, size=2)
    assert losses[:2] == [0, 0]
    assert 0 < losses[2] < 1000


def without(*keys):
    return [{key: value for key, value in record.to_dict().items() if key not in keys} for record in thefts(4)]


@pytest.mark.parametrize(
    ("records", "given", "message"),
    [
        (without("objects", "links"), ["mentions", "events"], "has no gold ontology"),
        (thefts(2) + without("objects", "links"), ["mentions", "events"], "has no gold ontology"),
        ([marked("Nothing happened.")], ["mentions"], "None of the 1 training records has an object"),
        (thefts(4), [], "Nothing supplies mentions.*annotating_components"),
        (thefts(4), ["mentions"], "Nothing supplies events"),
        (list(map(weaken, thefts(4))), ["mentions", "events"], "'t0' is weak.*hybrid or reinforce"),
    ],
    ids=["no gold", "some without gold", "no objects", "no mentions", "no events", "weak"],
)
def test_training_that_could_learn_nothing_stops_and_says_why(pipeline, records, given, message):
    with pytest.raises(TrainingError, match=message):
        fit(pipeline(), records, steps=1, given=given)


def test_weak_records_whose_labels_the_schema_does_not_read(pipeline):
    record = marked("[Ann:PER] left.") | {"objects": [{"id": "a", "type": "Person", "properties": {"name": "Ann"}}]}
    with pytest.raises(TrainingError, match=r"They have \['PER'\]"):
        fit(pipeline(**objective("hybrid")), [record], steps=1)


def test_gold_that_does_not_fit_the_schema_is_named(pipeline):
    with pytest.raises(RecordError, match=r"'t0': links\[\d\].type.*'victim'"):
        fit(pipeline(THEFT_YAML.replace("victim", "witness")), thefts(1), steps=1)


def test_update_before_initialize(pipeline):
    nlp = pipeline()
    with pytest.raises(TrainingError, match=r"nlp\.initialize"):
        nlp.update([make_example(nlp, thefts(1)[0])])


def test_initialize_without_gold_leaves_it_untrained(pipeline):
    nlp = pipeline()
    nlp.get_pipe("oonp").initialize(lambda: [Example.from_dict(nlp.make_doc("x y z"), {})])
    with pytest.warns(OonpWarning, match="untrained"):
        assert len(nlp(TEXT)._.ontology.objects("Person")) == 3
