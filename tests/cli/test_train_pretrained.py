"""`oonp train` with word vectors, or with an encoder."""

import errno
import json
import pickle
import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import spacy
import torch

from spacy_oonp import make_config, parse_records
from spacy_oonp.errors import ModelError
from spacy_oonp.neural.encoder.frozen import FrozenLayers
from tests.cli.training import GIVEN, command, train
from tests.components.samples import LANG, TEXT, oonp, scores, without_scores
from tests.corpora import THEFT_EN
from tests.encoders import downloaded_mini_lm, saved, tiny_model
from tests.reading.samples import ITEMS, marked, thefts


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "spacy-oonp"


@pytest.fixture
def tiny_bert(tmp_path):
    return saved(tmp_path / "bert", *tiny_model())


@pytest.fixture
def mini_lm():
    return downloaded_mini_lm()


@pytest.mark.parametrize(
    ("encoder", "options"),
    [
        ("tiny_bert", ()),
        ("tiny_bert", GIVEN),
        ("tiny_bert", ("--freeze-encoder",)),
        ("tiny_bert", ("--freeze-encoder", *GIVEN)),
        ("mini_lm", GIVEN),
    ],
    ids=["raw", "given", "frozen, raw", "frozen, given", "MiniLM"],
)
def test_an_encoder_gets_gradients_unless_it_is_frozen_and_is_saved_with_the_model(tmp_path, request, encoder, options):
    name = request.getfixturevalue(encoder)
    from transformers import AutoModel

    before = AutoModel.from_pretrained(name).encoder.layer
    rate = "--initialize.components.oonp_encoder.learn_rate", 0.01  # enough to show in half precision
    result = oonp(*command(tmp_path, "--encoder", name, *options, *rate, records=thefts(4)))
    assert result.exit_code == 0, result.output
    if isinstance(name, Path):
        shutil.rmtree(name)
    nlp = spacy.load(tmp_path / "out" / "model-last")
    after = nlp.get_pipe("oonp_encoder").model.transformer.encoder.layer
    changed = [
        not torch.equal(a.output.dense.weight.half(), b.output.dense.weight.half()) for a, b in zip(before, after)
    ]
    tuned = 0 if "--freeze-encoder" in options else min(3, len(before) - 1)
    assert changed == [False] * (len(before) - tuned) + [True] * tuned
    found = scores(nlp, thefts(4), given=["mentions", "events"] if "--given" in options else [])
    assert found["fact_f1"] == pytest.approx(100 * nlp.meta["performance"]["oonp_fact_f1"])
    empty, full = parse_records(nlp, [marked(""), *thefts(1)], given=["mentions", "events"])
    assert (empty["objects"], bool(full["objects"])) == ([], True)


@pytest.fixture
def encoded(monkeypatch):
    """The texts that the encoder reads, each as its word pieces."""
    texts, read = [], FrozenLayers.read

    def watched(layers, batch, keep):
        texts.extend(layers._tokenizer.decode(text.windows[0], skip_special_tokens=True) for text in batch)
        return read(layers, batch, keep)

    monkeypatch.setattr(FrozenLayers, "read", watched)
    return texts


@pytest.mark.parametrize(("objective", "hidden", "rate"), [("supervised", 0.4, 0.003), ("reinforce", 0.0, 0.006)])
def test_pretrained_features_change_the_recipe_unless_it_is_for_rewards(tiny_bert, objective, hidden, rate):
    data, options = THEFT_EN / "dev.jsonl", {"encoder": str(tiny_bert), "freeze_encoder": True}
    config = make_config(data, data, lang="en", given=["mentions", "events"], objective=objective, **options)
    assert config["components"]["oonp"]["model"]["tok2vec"]["word_dropout"] == hidden
    found = config["training"]["optimizer"]["learn_rate"]
    assert (found if objective == "reinforce" else found["initial_rate"]) == rate


def test_a_text_is_encoded_once_for_all_components_and_later_runs(tmp_path, tiny_bert, cache, encoded):
    def training_texts():
        found = [text for text in encoded if "court" in text]  # not the trial at the start
        encoded.clear()
        return found

    options = "--encoder", tiny_bert, "--freeze-encoder", "--encoder-layers", 1
    nlp = train(tmp_path, *options)
    files, first = sorted(cache.glob("*/*.npy")), training_texts()
    assert len(files) == len(first) == len(set(first)) >= 32
    train(tmp_path, *options)
    assert training_texts() == []
    nlp(TEXT)
    assert len(training_texts()) == 1
    assert len(nlp.get_pipe("oonp_encoder").model.transformer.encoder.layer) == 1

    whole = files[0].read_bytes()
    files[0].write_bytes(whole[:-9])
    files[1].write_bytes(b"")
    train(tmp_path, *options)
    assert len(training_texts()) == 2 and files[0].read_bytes() == whole

    tokenizer = tiny_model()[1]
    type(tokenizer)(vocab=tokenizer.vocab, do_lower_case=False).save_pretrained(tiny_bert)
    train(tmp_path, *options)
    assert len(training_texts()) > 16


@pytest.mark.parametrize("options", [("--freeze-encoder",), ("--tune-layers", 1)], ids=["frozen", "tuned"])
@pytest.mark.parametrize("kind", ["float16", "modernbert"])
def test_other_checkpoints_are_cut_trained_and_loaded(tmp_path, kind, options):
    special = dict.fromkeys(("bos_token_id", "eos_token_id", "cls_token_id", "sep_token_id"), 2)
    model, tokenizer = tiny_model("bert" if kind == "float16" else kind, num_hidden_layers=4, **special)
    name = saved(tmp_path / "model", model.half() if kind == "float16" else model, tokenizer)
    nlp = train(tmp_path, "--encoder", name, "--encoder-layers", 3, *options, *GIVEN, records=thefts(4))
    assert nlp.get_pipe("oonp_encoder").model.transformer.config.num_hidden_layers == 3
    assert scores(nlp, thefts(4))["fact_f1"] > 30


def test_a_pipeline_that_has_run_works_in_other_processes(tmp_path, tiny_bert):
    nlp = train(tmp_path, "--encoder", tiny_bert, "--freeze-encoder", steps=30)
    texts = [record.text for record in thefts(4, seed=2)]
    expected = [without_scores(doc._.ontology) for doc in nlp.pipe(texts)]
    assert nlp.get_pipe("oonp_encoder").frozen_layers.precision == "int8" and expected[0]["objects"]
    assert [without_scores(doc._.ontology) for doc in nlp.pipe(texts, n_process=2, batch_size=2)] == expected
    assert [without_scores(doc._.ontology) for doc in pickle.loads(pickle.dumps(nlp)).pipe(texts)] == expected


@pytest.mark.parametrize("options", [(), ("--freeze-encoder",)], ids=["fine-tuned", "frozen"])
def test_a_reader_moves_to_another_pipeline_only_with_its_encoder(tmp_path, tiny_bert, options):
    trained = train(tmp_path, "--encoder", tiny_bert, *options, *GIVEN, steps=10)

    def read(nlp):
        return list(parse_records(nlp, thefts(3), given=["mentions", "events"]))

    expected, nlp = read(trained), spacy.blank("en")
    nlp.add_pipe("oonp", source=trained)
    with pytest.raises(ModelError, match=r'add_pipe\("oonp_encoder", source=trained, first=True\)'):
        read(nlp)
    nlp.add_pipe("oonp_encoder", source=trained, first=True)
    nlp.to_disk(tmp_path / "moved")
    assert read(nlp) == read(spacy.load(tmp_path / "moved")) == expected


def with_vectors(path, lang=LANG, words=ITEMS):
    nlp = spacy.blank(lang)
    for word, vector in zip(words, np.random.default_rng(0).normal(size=(len(words), 8)).astype("f")):
        nlp.vocab.set_vector(word, vector)
    nlp.to_disk(path)
    return path


@pytest.mark.parametrize("option", ["--vectors", "--base"])
def test_vectors_are_read_and_saved_with_the_model(tmp_path, option):
    nlp = train(tmp_path, option, with_vectors(tmp_path / "vectors"), *GIVEN, steps=10)
    shutil.rmtree(tmp_path / "vectors")
    nlp = spacy.load(tmp_path / "out" / "model-last")
    before = list(parse_records(nlp, thefts(3), given=["mentions", "events"]))
    nlp.vocab.vectors.data *= -1
    assert list(parse_records(nlp, thefts(3), given=["mentions", "events"])) != before


@pytest.mark.parametrize("source", ["vectors", "frozen", "tuned"])
def test_training_goes_on_with_the_saved_knowledge(tmp_path, tiny_bert, source):
    options = {
        "vectors": ["--vectors", with_vectors(tmp_path / "vectors")],
        "frozen": ["--encoder", tiny_bert, "--freeze-encoder"],
        "tuned": ["--encoder", tiny_bert],
    }[source]
    first = train(tmp_path, *options, steps=10, records=thefts(8))
    shutil.rmtree(options[1])
    earlier = (tmp_path / "out" / "model-last").rename(tmp_path / "earlier")
    still = "--training.optimizer.learn_rate", "0.0", "--training.optimizer.use_averages", "false"
    still += ("--initialize.components.oonp_encoder.learn_rate", "0.0") if source == "tuned" else ()
    second = train(tmp_path, "--start-from", earlier, *still, records=thefts(8))
    assert second.pipe_names == first.pipe_names
    assert source == "vectors" or second.get_pipe("oonp_encoder").is_trainable == (source == "tuned")
    before, after = (next(parse_records(nlp, thefts(1), given="mentions,events")) for nlp in (first, second))
    assert before["actions"] and before["actions"] == after["actions"]


def refusal(folder, *options):
    result = oonp(*command(folder, *options))
    assert result.exit_code == 1
    assert "Training pipeline" not in result.output and not (folder / "out" / "model-best").exists()
    shutil.rmtree(folder / "out", ignore_errors=True)
    (message,) = result.stderr.splitlines()
    return message


def test_unfit_vectors_are_refused(tmp_path):
    assert "are for 'de'" in refusal(tmp_path, "--lang", "en", "--vectors", with_vectors(tmp_path / "de", "de"))
    assert "no word vectors" in refusal(tmp_path, "--vectors", with_vectors(tmp_path / "none", words=[]))
    assert "spacy download en_absent_lg" in refusal(tmp_path, "--vectors", "en_absent_lg")


def test_an_unfit_encoder_is_refused(tmp_path, tiny_bert):
    assert "no encoder to freeze" in refusal(tmp_path, "--freeze-encoder")
    assert "cannot load this model" in refusal(tmp_path, "--encoder", tmp_path / "absent", "--freeze-encoder")
    assert "has 2 layers" in refusal(tmp_path, "--encoder", tiny_bert, "--encoder-layers", 3)
    assert "one stay frozen" in refusal(tmp_path, "--encoder", tiny_bert, "--tune-layers", 2)
    assert "without --freeze" in refusal(tmp_path, "--encoder", tiny_bert, "--tune-layers", 1, "--freeze-encoder")
    (tiny_bert / "model.safetensors").write_bytes((tiny_bert / "model.safetensors").read_bytes()[:100])
    assert "cannot load this model" in refusal(tmp_path, "--encoder", tiny_bert, "--freeze-encoder")
    (tiny_bert / "model.safetensors").unlink()
    for options in ((), ("--freeze-encoder",)):
        assert "cannot load this model" in refusal(tmp_path, "--encoder", tiny_bert, *options)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"model_type": "t5"}, "with a decoder"),
        ({"model_type": "bart"}, "with a decoder"),
        ({"model_type": "own", "auto_map": {"AutoConfig": "own.Config", "AutoModel": "own.Model"}}, "code of its own"),
    ],
    ids=["T5", "BART", "custom code"],
)
def test_a_model_of_another_kind_is_refused_with_a_remedy(tmp_path, tiny_bert, settings, reason):
    (tiny_bert / "config.json").write_text(json.dumps(settings))
    (tiny_bert / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert re.search(f"{reason}.*roberta-base", refusal(tmp_path, "--encoder", tiny_bert, "--freeze-encoder"))
    assert not (tmp_path / "ran").exists()


def test_a_full_cache_is_refused(tmp_path, tiny_bert, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    options = "--encoder", tiny_bert, "--freeze-encoder"
    monkeypatch.setattr(np, "save", fail)
    assert re.search("No space left.*--encoder-cache", refusal(tmp_path, *options))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10))
    assert re.search("need .* MB.*--encoder-cache", refusal(tmp_path, *options))
