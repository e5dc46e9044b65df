"""Hugging Face models for the tests: tiny random ones of any kind, and a real one if it has been downloaded."""

import re

import pytest
import torch

from tests.reading.samples import thefts

MINI_LM = "sentence-transformers/all-MiniLM-L6-v2"
SIZES = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}


def tiny_model(kind="bert", **settings):
    """A model and its tokenizer, which knows the words of the toy thefts."""
    pytest.importorskip("spacy_transformers")
    from transformers import AutoConfig, AutoModel, BertTokenizerFast

    words = sorted({word for record in thefts(32) for word in re.findall(r"\w+|\S", record.text.lower())})
    vocab = {word: number for number, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])}
    torch.manual_seed(0)
    config = AutoConfig.for_model(kind, vocab_size=len(vocab), pad_token_id=0, **SIZES | settings)
    return AutoModel.from_config(config).eval(), BertTokenizerFast(vocab=vocab)


def saved(folder, model, tokenizer):
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def downloaded_mini_lm():
    pytest.importorskip("spacy_transformers")
    from huggingface_hub import try_to_load_from_cache

    if not isinstance(try_to_load_from_cache(MINI_LM, "model.safetensors"), str):
        pytest.skip(f"{MINI_LM} has not been downloaded")
    return MINI_LM
