"""`oonp train` from end to end, for a few steps on the toy corpus."""

import json
import re

import pytest
import spacy
from spacy.cli.train import train as spacy_train

from project.benchmarks.layouts import lay_out, replace, wrap
from spacy_oonp import OonpWarning, Record, make_example, parse_records, write_records
from spacy_oonp.evaluation.calibration import fact_outcomes
from spacy_oonp.ontology.records.weak import weaken
from tests.cli.training import GIVEN, command, train
from tests.components.samples import LANG, PATTERNS, TEXT, fit, oonp, python, scores, toy_pipeline
from tests.reading.samples import THEFT, THEFT_YAML, marked, thefts

CHINESE = [marked("{[张三:PERSON=a]偷了一辆[自行车:ITEM=b]。}", "suspect a e1", "stolen b e1")]


def weights(model):
    return {path.parent.name: path.read_bytes() for path in model.glob("*/model")}


def test_with_mentions_and_events_given_only_the_reader_is_trained(tmp_path):
    assert train(tmp_path, *GIVEN, steps=40).pipe_names == ["oonp"]
    oonp("evaluate", tmp_path / "out" / "model-best", tmp_path / "dev.jsonl", *GIVEN, "-o", tmp_path / "scores.json")
    found = json.loads((tmp_path / "scores.json").read_text())["fact_f1"]
    meta = json.loads((tmp_path / "out" / "model-best" / "meta.json").read_text())
    assert found > 85
    assert found == pytest.approx(100 * meta["performance"]["oonp_fact_f1"])


def test_the_best_model_has_its_scores_fitted_to_the_development_records(tmp_path):
    last, best = train(tmp_path, *GIVEN, steps=10), spacy.load(tmp_path / "out" / "model-best")

    def gap(nlp):
        gold = thefts(4, seed=1)
        outcomes, _ = fact_outcomes(gold, map(Record.from_dict, parse_records(nlp, gold, given=["mentions", "events"])))
        return abs(sum(score - right for found in outcomes.values() for score, right in found))

    assert gap(best) < gap(last) / 2
    best.get_pipe("oonp").adjust(link_lean=0.0)  # it was fitted too
    assert scores(best, thefts(4)) == scores(last, thefts(4))
    best.update([make_example(best, record) for record in thefts(2)], sgd=False)
    assert gap(best) == gap(last)


def test_from_raw_text_the_whole_pipeline_is_trained(from_raw_text):
    nlp = from_raw_text
    assert nlp.pipe_names[-2:] == ["oonp_events", "oonp"]
    assert scores(nlp, thefts(10, seed=2), given=())["fact_f1"] > 80
    assert [doc._.ontology.objects() for doc in nlp.pipe(["", ""])] == [[], []]


def overlapping():
    record = marked("{[Ann:PERSON=ann]'s bike went missing.}", "victim ann e1")
    record["mentions"].append({"start": 0, "end": 10, "label": "ITEM"})
    return [record]


def triggers(label):
    record = marked("[Ann:PERSON=ann] {stole} a [bike:ITEM=bike].", "suspect ann e1")
    record["event_spans"][0]["label"] = label
    return [record]


@pytest.mark.filterwarnings("ignore:Nothing before")
@pytest.mark.parametrize(
    ("records", "given", "keys"),
    [
        (thefts(4), "mentions", {"events"}),
        (overlapping(), "events", {"mentions"}),
        (triggers("Theft"), "mentions", {"events"}),
        (triggers(None), "mentions", {"events"}),
        ([marked("[Ann:PERSON=ann] left.")], "mentions", set()),
    ],
    ids=["passages", "overlapping mentions", "triggers", "triggers without labels", "no events"],
)
def test_one_stage_is_trained_for_what_is_not_given(tmp_path, records, given, keys):
    nlp = train(tmp_path, "--given", given, records=records)
    assert {component.key for _, component in nlp.pipeline[:-1]} == keys == set(nlp(TEXT).spans)
    assert nlp(TEXT)._.ontology is not None


@pytest.mark.parametrize(("options", "name"), [([], "Hybrid"), (["--objective", "Reinforce"], "Reinforce")])
def test_weak_records_train_by_reward_and_their_values_are_counted(tmp_path, options, name):
    records = [weaken(record, THEFT) for record in thefts(4)]
    result = oonp(*command(tmp_path, *GIVEN, *options, records=records))
    things = [obj for record in records for obj in record.objects if obj.type != "Theft"]
    values = sum(prop.value is not None for obj in things for prop in obj.properties.values())
    counts = re.search(r"(\d+) matched, (\d+) ambiguous, 0 absent", " ".join(result.output.split()))
    assert int(counts[1]) + int(counts[2]) == values
    assert type(spacy.load(tmp_path / "out" / "model-best").get_pipe("oonp").objective).__name__ == name


def test_chinese_without_a_schema(tmp_path):
    nlp = train(tmp_path, *GIVEN, "--lang", "zh", records=CHINESE, schema=None, steps=15)
    assert scores(nlp, CHINESE)["ont_acc"] == 100


def test_a_run_that_is_shorter_than_the_time_between_checkpoints_keeps_what_it_learnt(tmp_path):
    last = train(tmp_path, *GIVEN, "--lang", "zh", "--training.eval_frequency", 200, records=CHINESE, steps=15)
    assert (
        scores(spacy.load(tmp_path / "out" / "model-best"), CHINESE)["ont_acc"]
        == scores(last, CHINESE)["ont_acc"]
        == 100
    )


def test_the_same_seed_gives_the_same_model_in_another_process(tmp_path):
    def run(runner, seed):
        runner(*command(tmp_path, "--seed", seed, "--corpora.train.swapped_copies", 1, records=thefts(8)))
        return weights(tmp_path / "out" / "model-last")

    first = run(oonp, 1)
    assert len(first) == 3
    assert first == run(lambda *arguments: python("-m", "spacy_oonp", *arguments, PYTHONHASHSEED="7"), 1)
    assert not first.items() & run(oonp, 2).items()


def test_spacy_train_gives_the_same_pipeline_from_the_config(tmp_path):
    assert oonp(*command(tmp_path, steps=10, records=thefts(8))).exit_code == 0
    spacy_train(tmp_path / "out" / "config.cfg", tmp_path / "plain")
    ours, plain = (tmp_path / name / "model-best" for name in ("out", "plain"))
    assert weights(ours) == weights(plain)
    assert (ours / "oonp" / "cfg").read_text() == (plain / "oonp" / "cfg").read_text()
    assert json.loads((plain / "oonp" / "cfg").read_text())["calibration"]


def test_the_checkpoint_of_a_run_that_stopped_at_once_says_so(tmp_path):
    nlp = toy_pipeline()
    fit(nlp, thefts(4), steps=1)
    nlp.to_disk(tmp_path)
    with pytest.warns(OonpWarning, match="after its first update"):
        spacy.load(tmp_path)


def test_an_interrupted_run_leaves_its_best_model_loadable(tmp_path):
    (tmp_path / "code.py").write_text(
        "import spacy\n"
        "def interrupt(nlp, info):\n"
        "    if info['step'] == 5:\n"
        "        raise KeyboardInterrupt\n"
        "spacy.registry.callbacks('tests.interrupt.v1')(lambda: interrupt)\n"
    )
    (tmp_path / "more.cfg").write_text('[training]\n[training.before_update]\n@callbacks = "tests.interrupt.v1"\n')
    options = "--code", tmp_path / "code.py", "--config", tmp_path / "more.cfg", "--training.max_steps", 50
    assert oonp(*command(tmp_path, *GIVEN, *options)).exit_code == 130
    best = spacy.load(tmp_path / "out" / "model-best")
    assert scores(best, thefts(4, seed=1))["fact_f1"] == pytest.approx(100 * best.meta["performance"]["oonp_fact_f1"])


def test_a_stock_base_is_unchanged_and_a_second_source_finds_what_it_lacks(tmp_path, stock_name):
    def analysis(doc):
        return doc.to_array(["ORTH", "TAG", "HEAD", "DEP", "LEMMA", "ENT_IOB", "ENT_TYPE"]).tolist()

    nlp = train(tmp_path, "--base", stock_name, steps=50, records=thefts(16), finders=["spancat", "oonp_events"])
    stock = spacy.load(stock_name)
    for text in (TEXT, "Apple isn't paying $1 billion for a U.K. startup on Monday, Angela Merkel said."):
        assert analysis(nlp(text)) == analysis(stock(text))
    doc = nlp(TEXT)
    assert set(nlp.get_pipe("spancat").labels) == {"ITEM", "PERSON"}  # the base misses many of the toy names
    assert [span.text for span in doc.spans["mentions"] if span.label_ == "ITEM"] == ["bike", "lamp"]
    assert [item["name"] for item in doc._.ontology.objects("Item")] == ["bike", "lamp"]
    assert doc._.ontology.objects("Person", name="Ann Lee")


def test_a_base_keeps_its_word_segmenter(tmp_path):
    pytest.importorskip("spacy_pkuseg")
    stock, text = pytest.importorskip("zh_core_web_sm").load(), CHINESE[0]["text"]
    doc = train(tmp_path, "--base", "zh_core_web_sm", records=CHINESE)(text)
    assert [(token.text, token.ent_type_) for token in doc] == [(token.text, token.ent_type_) for token in stock(text)]


def test_a_base_of_rules_that_finds_every_label_needs_no_second_source(tmp_path):
    base = toy_pipeline()
    base.remove_pipe("span_ruler")
    base.to_disk(tmp_path / "base")
    nlp = train(tmp_path, "--base", tmp_path / "base", "--given", "events", steps=10)
    assert nlp.pipe_names == ["entity_ruler", "oonp"]
    assert len(nlp(TEXT)._.ontology["mentions"]) == 7


@pytest.fixture
def base_without_items(tmp_path):
    base = spacy.blank(LANG)
    base.add_pipe("entity_ruler").add_patterns([pattern for pattern in PATTERNS if pattern["label"] != "ITEM"])
    base.to_disk(tmp_path / "base")
    return "--base", tmp_path / "base"


def test_a_label_that_the_base_has_but_mostly_misses_is_learnt_too(tmp_path):
    base = spacy.blank(LANG)
    kept = [pattern for pattern in PATTERNS if pattern["label"] != "ITEM" or pattern["pattern"][0]["TEXT"] == "bike"]
    base.add_pipe("entity_ruler").add_patterns(kept)
    base.to_disk(tmp_path / "base")
    assert train(tmp_path, "--base", tmp_path / "base", records=thefts(8)).get_pipe("spancat").labels == ("ITEM",)


def from_a_database(record):
    return weaken(record, THEFT).model_copy(update={"mentions": None, "event_spans": None})


def test_a_second_source_learns_labels_in_another_letter_case(tmp_path, base_without_items):
    records = thefts(4)
    for mention in (mention for record in records for mention in record.mentions):
        mention.label = mention.label.lower()
    assert train(tmp_path, *base_without_items, records=records).get_pipe("spancat").labels == ("ITEM",)


def test_what_weak_records_cannot_teach_is_named(tmp_path, base_without_items):
    records = [weaken(record, THEFT).model_copy(update={"event_spans": None}) for record in thefts(4)]
    for record in records:
        record.mentions[:] = [mention for mention in record.mentions if mention.label != "ITEM"]
    printed = " ".join(oonp(*command(tmp_path, *base_without_items, records=records)).output.split())
    assert "have the labels ['ITEM']" in printed and "list several events" in printed
    assert re.search(r"[1-9]\d* matched, \d+ ambiguous, [1-9]\d* absent", printed)


def test_values_alone_teach_a_second_source_the_labels_that_a_base_lacks(tmp_path, base_without_items):
    nlp = train(tmp_path, *base_without_items, records=list(map(from_a_database, thefts(4))))
    assert nlp.get_pipe("spancat").labels == ("ITEM",)


def test_development_records_may_be_unlabelled_or_have_links_that_a_drafted_schema_lacks(tmp_path):
    arguments, curves = command(tmp_path, *GIVEN, schema=None), []
    dev = [record.to_dict() for record in thefts(4, seed=1)]
    dev[0]["links"][0]["type"] = "owner"
    for others in ([], [{"id": "bare", "text": dev[0]["text"], "mentions": dev[0]["mentions"]}]):
        write_records(tmp_path / "dev.jsonl", dev + others)
        assert oonp(*arguments).exit_code == 0
        curves.append(spacy.load(tmp_path / "out" / "model-best").get_pipe("oonp").cfg["calibration"])
    assert curves[0] == curves[1]


@pytest.mark.parametrize("way", [replace(" ", "\xa0"), replace(" ", " \n"), lambda text: wrap(text, 20, "\r\n", True)])
def test_mentions_may_hold_line_breaks_and_odd_spaces(tmp_path, way):
    records = [lay_out(record, way) for record in thefts(8)]
    assert scores(train(tmp_path, records=records, steps=40), records, given=())["fact_f1"] > 30


def test_a_label_may_start_with_an_exclamation_mark(tmp_path):
    mention, obj = {"start": 0, "end": 5, "label": "!Check"}, {"id": "a", "type": "!Check", "mentions": [0]}
    records = [{"id": n, "text": f"Acme{n} is late.", "mentions": [mention], "objects": [obj]} for n in "abc"]
    nlp = train(tmp_path, records=records, schema=None, steps=20)
    assert [obj.type for obj in nlp("Acmea is late.")._.ontology.objects()] == ["!Check"]


def test_a_weak_category_may_equal_the_text_of_a_mention(tmp_path):
    texts = [f"{{[Ann:PERSON=a] took a [{item}:ITEM=b].}}" for item in ("proven", "lamp", "ring")]
    records = [weaken(Record.from_dict(marked(text, "stolen b e1", e1={"status": "proven"})), THEFT) for text in texts]
    assert train(tmp_path, *GIVEN, records=records).get_pipe("oonp").cfg["is_trained"]


def test_train_and_evaluate_both_warn_of_a_class_that_only_dev_has(tmp_path):
    arguments = command(tmp_path, *GIVEN, schema=None)
    write_records(tmp_path / "dev.jsonl", [{"id": "d"} | marked("[Rex:DOG=rex] ran.")])
    evaluation = "evaluate", tmp_path / "out" / "model-best", tmp_path / "dev.jsonl", *GIVEN
    for result in (oonp(*arguments), oonp(*evaluation)):
        assert result.exit_code == 0
        assert re.search("outside the schema and count as missed.*'Dog'", result.output)


def test_a_base_that_has_a_reader_is_told_to_lose_it(tmp_path, trained_path):
    result = oonp(*command(tmp_path, "--base", trained_path, "--given", "events"))
    assert result.exit_code == 0
    assert "['oonp'] are left out" in result.output


def test_the_expected_time_is_printed_early(tmp_path):
    assert re.search(r"Expect about \d+ min for 30 updates", oonp(*command(tmp_path, *GIVEN, steps=30)).output)


UNLABELLED = [Record.from_dict({"id": "a", "text": "Ann left."})]
NO_SPANS = [{"id": "a", "text": "Ann left.", "objects": [{"id": "a", "type": "Person", "properties": {"name": "Ann"}}]}]


@pytest.mark.parametrize(
    ("options", "settings", "message"),
    [
        (GIVEN, {"records": UNLABELLED}, "train.jsonl: none of its 1 records has gold"),
        (GIVEN, {"records": NO_SPANS}, "record 'a' has no 'mentions'"),
        ((), {"records": [NO_SPANS[0] | {"text": "Bo left."}]}, "none of the records' values is in its text"),
        ((*GIVEN, "--objective", "supervised"), {"records": [weaken(thefts(1)[0])]}, "is weak.*hybrid"),
        (GIVEN, {"schema": THEFT_YAML.replace("victim", "witness")}, "train.jsonl, line 1.*'victim'"),
        (GIVEN, {"schema": THEFT_YAML.replace("source: Item", "source: Itme")}, "schema.yml, line 18.*'Itme'.*Item"),
        (("--objective", "guess"), {}, "'guess'.*supervised"),
        (("--lang", "klingon"), {}, "no language 'klingon'"),
        (("--base", "no_such_pipeline"), {}, "no_such_pipeline"),
        (("--sead", 3), {}, "--sead"),
        (("--training.max_step", 3), {}, "max_step"),
    ],
    ids=[
        "no gold",
        "no spans",
        "no values",
        "weak",
        "record",
        "schema",
        "objective",
        "language",
        "base",
        "option",
        "setting",
    ],
)
def test_bad_input_stops_training_with_one_message(tmp_path, options, settings, message):
    result = oonp(*command(tmp_path, *options, **settings))
    assert result.exit_code == 1
    assert re.fullmatch(f"Error: .*{message}.*\n", result.stderr)
    assert not (tmp_path / "out" / "model-best").exists()
