"""What spaCy's data for a language shows about names. The reader itself has no table of any language."""

from functools import cache

from spacy.language import BaseDefaults

from ..reading.names import Lexicon


@cache
def lexicon_of(defaults: type[BaseDefaults]) -> Lexicon:
    """Titles are among the capitalised abbreviations that the tokenizer keeps whole.

    Those that it spells out, as it does "Jan." and "Del.", are months and places, and may be first names too.
    """
    abbreviations = {
        text[:-1].casefold()
        for text, tokens in (defaults.tokenizer_exceptions or {}).items()
        if len(text) > 2 and text[-1] == "." and text[:-1].isalpha() and text.istitle()
        if [list(token.values()) for token in tokens] == [[text]]
    }
    return Lexicon(frozenset(defaults.stop_words), frozenset(abbreviations))
