"""Load what frozen components need. spaCy initialises only those that it trains."""

from collections.abc import Callable
from functools import wraps

from spacy.language import Language
from spacy.training.callbacks import create_copy_from_base_model


def make_frozen_loader(base: str) -> Callable[[Language], Language]:
    """`base` is a pipeline whose tokenizer and vocabulary are kept."""

    def load(nlp: Language) -> Language:
        create_copy_from_base_model(tokenizer=base, vocab=base)(nlp)
        if hasattr(nlp.tokenizer, "initialize"):  # spaCy calls it next, which would discard a segmenter's model
            nlp.tokenizer.initialize = wraps(nlp.tokenizer.initialize)(lambda *_, **__: None)
        return nlp

    return load
