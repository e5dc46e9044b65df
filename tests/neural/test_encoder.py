"""A transformer's frozen layers, in int8 and in float, and its tuned ones."""

import re

import numpy as np
import pytest
import torch

from spacy_oonp.neural.encoder import frozen, int8
from spacy_oonp.neural.encoder.frozen import ENCODER_SETTINGS, FrozenLayers
from spacy_oonp.neural.encoder.tuning import TopLayers
from spacy_oonp.neural.encoder.windows import Text
from spacy_oonp.neural.layers import torch_threads
from tests.encoders import downloaded_mini_lm, tiny_model
from tests.reading.samples import thefts

transformers = pytest.importorskip("transformers")

TEXTS = [record.text for record in thefts(4)]
IN_FLOAT = ENCODER_SETTINGS | {"compact": False}


def text_of(string):
    return Text(string, *np.array([word.span() for word in re.finditer(r"\S+", string)], dtype=int).reshape(-1, 2).T)


def vectors_of(layers, strings):
    return layers.word_vectors([layers.cut(text_of(string)) for string in strings])


def relative_error(found, exact):
    found, exact = (np.concatenate(vectors).astype("f") for vectors in (found, exact))
    return np.linalg.norm(found - exact) / np.linalg.norm(exact - exact.mean(0))


@pytest.mark.parametrize("compact", [False, True], ids=["float", "int8"])
@pytest.mark.parametrize(("window", "threads"), [(400, 1), (12, 1), (12, 2)])
def test_each_word_gets_the_mean_of_its_own_pieces_wherever_windows_are_cut(window, threads, compact):
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "b", "##b"]
    tokenizer = transformers.BertTokenizerFast(vocab={piece: number for number, piece in enumerate(pieces)})
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    model = transformers.BertModel(transformers.BertConfig(vocab_size=len(pieces), **sizes)).eval()
    # Without these, a piece's vector is the same in any place and context.
    model.embeddings.position_embeddings.weight.data.zero_()
    model.encoder.layer[0].attention.output.dense.weight.data.zero_()
    layers = FrozenLayers(model, tokenizer, {"window": window, "margin": 2, "clip": 3.0, "compact": compact})
    with torch_threads(threads):
        short, empty, long, dropped = vectors_of(layers, ["a b ab", "", "b a ab " * 40, "\x00 a"])
    assert len(np.unique(short, axis=0)) == 3 and empty.shape == (0, 8)
    assert long == pytest.approx(np.tile(short[[1, 0, 2]], (40, 1)), abs=0.03)
    assert not dropped[0].any() and dropped[1] == pytest.approx(short[0], abs=0.03)


@pytest.mark.parametrize("kind", ["bert", "roberta", "distilbert", "xlm-roberta", "camembert", "real"])
def test_int8_gives_nearly_the_vectors_of_float_whatever_else_is_in_the_batch(kind):
    if kind == "real":
        loaders = transformers.AutoModel, transformers.AutoTokenizer
        model, tokenizer = (loader.from_pretrained(downloaded_mini_lm()) for loader in loaders)
    else:  # with weights that are large enough for the layers to matter
        model, tokenizer = tiny_model(kind, initializer_range=0.3)
    fast, exact = (FrozenLayers(model, tokenizer, settings) for settings in (ENCODER_SETTINGS, IN_FLOAT))
    found = vectors_of(fast, TEXTS)
    assert fast.precision == "int8" != exact.precision
    assert 0 < relative_error(found, vectors_of(exact, TEXTS)) < 0.15
    assert np.array_equal(vectors_of(fast, TEXTS[1:2])[0], found[1])


def test_weights_have_8_bits_where_the_cpu_multiplies_them_right_and_7_elsewhere(monkeypatch):
    if torch.cpu._is_vnni_supported():
        assert int8.largest_weight() == 127
    # Like a CPU without VNNI, this loses half of the largest products.
    product = int8._Graph.product
    with monkeypatch.context() as patch:
        patch.setattr(int8._Graph, "product", lambda graph, x, weights, *rest: product(graph, x, weights / 2, *rest))
        assert int8.largest_weight() == 63
    monkeypatch.setattr(int8, "largest_weight", lambda: 63)
    assert FrozenLayers(*tiny_model(initializer_range=0.3), ENCODER_SETTINGS).precision == "int8"


def test_a_large_input_that_all_pieces_share_does_not_magnify_the_rounding_of_weights():
    graph, generator = int8._Graph(7), torch.Generator().manual_seed(0)
    weights, rows = torch.randn(32, 32, generator=generator), 5 + torch.randn(40, 32, generator=generator) / 10
    session = graph.to_session(32, [graph.product("input", weights, torch.zeros(32), rows[:20])])
    (found,) = session.run(None, {"input": rows[None, 20:].numpy()})
    assert found[0] == pytest.approx((rows[20:] @ weights.T).numpy(), abs=0.4)


def test_float_is_used_where_int8_differs_or_the_layers_are_of_another_kind(monkeypatch):
    assert FrozenLayers(*tiny_model(hidden_act="relu"), ENCODER_SETTINGS).precision != "int8"
    monkeypatch.setattr(frozen, "TOLERANCE", 0.0)
    assert FrozenLayers(*tiny_model(), ENCODER_SETTINGS).precision != "int8"


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_top_layers_over_kept_output_give_the_whole_models_vectors_and_follow_a_gradient(depth):
    model, tokenizer = tiny_model(num_hidden_layers=4, initializer_range=0.3)
    whole, lower = FrozenLayers(model, tokenizer, IN_FLOAT), FrozenLayers(model, tokenizer, IN_FLOAT, depth)
    top = TopLayers(model, lower, IN_FLOAT["clip"], rate=0.1, steps=0)
    texts = [lower.cut(text_of(string)) for string in (*TEXTS, "")]
    kept = top.lower_output(texts)
    before = top.predict(texts, kept)
    assert relative_error(before, whole.word_vectors(texts)) < 0.03

    for tunable in top.begin_update(texts, kept):
        tunable.gradient[:, 0] = 1  # of a loss that is the sum of the first column
    top.finish_update()
    after = top.predict(texts, kept)
    assert np.concatenate(after)[:, 0].mean() < np.concatenate(before)[:, 0].mean()
    assert relative_error(after, whole.word_vectors(texts)) < 0.03
    assert all(map(np.array_equal, top.lower_output(texts), kept))
