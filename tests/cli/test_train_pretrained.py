"""`oonp train` with word vectors, or with an encoder."""

import errno
import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import spacy
import torch

from spacy_oonp import make_config, parse_records
from spacy_oonp.components import encoder as encoder_component
from spacy_oonp.errors import ModelError
from tests.cli.training import GIVEN, command, train
from tests.components.samples import LANG, TEXT, oonp, scores
from tests.corpora import THEFT_EN
from tests.reading.samples import ITEMS, marked, thefts

MINI_LM = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "spacy-oonp"


@pytest.fixture
def tiny_bert(tmp_path):
    pytest.importorskip("spacy_transformers")
    from transformers import BertConfig, BertModel, BertTokenizerFast

    words = sorted({word for record in thefts(32) for word in re.findall(r"\w+|\S", record.text.lower())})
    vocab = {word: number for number, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])}
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(vocab), **sizes)).save_pretrained(tmp_path / "bert")
    BertTokenizerFast(vocab=vocab).save_pretrained(tmp_path / "bert")
    return tmp_path / "bert"


@pytest.fixture
def mini_lm():
    pytest.importorskip("spacy_transformers")
    from huggingface_hub import try_to_load_from_cache

    if not isinstance(try_to_load_from_cache(MINI_LM, "model.safetensors"), str):
        pytest.skip(f"{MINI_LM} has not been downloaded")
    return MINI_LM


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

    before = AutoModel.from_pretrained(name).encoder.layer[0].output.dense.weight.clone()
    # Without weight decay, only a gradient can move a weight.
    result = oonp(*command(tmp_path, "--encoder", name, *options, "--training.optimizer.L2", 0.0, records=thefts(4)))
    assert result.exit_code == 0, result.output
    if isinstance(name, Path):
        shutil.rmtree(name)
    nlp = spacy.load(tmp_path / "out" / "model-best")
    after = nlp.get_pipe("oonp_encoder").model.transformer.encoder.layer[0].output.dense.weight
    assert torch.equal(before, after) == ("--freeze-encoder" in options)
    found = scores(nlp, thefts(4), given=["mentions", "events"] if "--given" in options else [])
    assert found["fact_f1"] == pytest.approx(100 * nlp.meta["performance"]["oonp_fact_f1"])
    empty, full = parse_records(nlp, [marked(""), *thefts(1)], given=["mentions", "events"])
    assert (empty["objects"], bool(full["objects"])) == ([], True)


@pytest.fixture
def encoded(monkeypatch):
    """The texts that the encoder reads."""
    texts, encode = [], encoder_component.encode

    def watched(model, tokenizer, batch, settings):
        texts.extend(text.text for text in batch)
        return encode(model, tokenizer, batch, settings)

    monkeypatch.setattr(encoder_component, "encode", watched)
    return texts


@pytest.mark.parametrize(("objective", "hidden", "rate"), [("supervised", 0.4, 0.002), ("reinforce", 0.0, 0.006)])
def test_pretrained_features_change_the_recipe_unless_it_is_for_rewards(tiny_bert, objective, hidden, rate):
    data, options = THEFT_EN / "dev.jsonl", {"encoder": str(tiny_bert), "freeze_encoder": True}
    config = make_config(data, data, lang="en", given=["mentions", "events"], objective=objective, **options)
    assert config["components"]["oonp"]["model"]["tok2vec"]["word_dropout"] == hidden
    assert config["training"]["optimizer"]["learn_rate"] == rate


def test_a_text_is_encoded_once_for_all_components_and_later_runs(tmp_path, tiny_bert, cache, encoded):
    options = "--encoder", tiny_bert, "--freeze-encoder", "--encoder-layers", 1
    held_out = {record.text for record in thefts(4, seed=1)}  # which calibration reads as any new text
    nlp = train(tmp_path, *options)
    first = [text for text in encoded if text not in held_out]
    assert len(list(cache.glob("*/*.npy"))) - len(held_out) == len(first) >= 32
    encoded.clear()
    train(tmp_path, *options)
    assert set(encoded) <= held_out
    encoded.clear()
    nlp(TEXT)
    assert encoded == [TEXT]
    assert len(nlp.get_pipe("oonp_encoder").model.transformer.encoder.layer) == 1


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


@pytest.mark.parametrize("source", ["vectors", "encoder"])
def test_training_goes_on_with_the_saved_knowledge(tmp_path, tiny_bert, source):
    options = {"vectors": [with_vectors(tmp_path / "vectors")], "encoder": [tiny_bert, "--freeze-encoder"]}[source]
    first = train(tmp_path, f"--{source}", *options, steps=10, records=thefts(8))
    shutil.rmtree(options[0])
    earlier = (tmp_path / "out" / "model-last").rename(tmp_path / "earlier")
    still = "--training.optimizer.learn_rate", "0.0", "--training.optimizer.use_averages", "false"
    second = train(tmp_path, "--start-from", earlier, *still, records=thefts(8))
    assert second.pipe_names == first.pipe_names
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
    (tiny_bert / "model.safetensors").write_bytes((tiny_bert / "model.safetensors").read_bytes()[:100])
    assert "cannot load this model" in refusal(tmp_path, "--encoder", tiny_bert, "--freeze-encoder")
    (tiny_bert / "model.safetensors").unlink()
    for options in ((), ("--freeze-encoder",)):
        assert "cannot load this model" in refusal(tmp_path, "--encoder", tiny_bert, *options)


def test_a_full_cache_is_refused(tmp_path, tiny_bert, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    options = "--encoder", tiny_bert, "--freeze-encoder"
    monkeypatch.setattr(np, "save", fail)
    assert re.search("No space left.*--encoder-cache", refusal(tmp_path, *options))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10))
    assert re.search("need .* MB.*--encoder-cache", refusal(tmp_path, *options))
