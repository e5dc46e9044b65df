"""Take a mention apart into a title and the words of a name. What is known of the language comes from the caller."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import regex

from ..text.keys import plain_characters
from .document import Document
from .spans import Span

# Signs that mask part of a Chinese name belong to the word, since 王* and 王** are two people.
WORD = regex.compile(r"[\w&+#]++(?:['’][\w&+#]++|(?<=\p{Han})[×*○□]++\w*+)*+")
_POSSESSIVE = regex.compile(r"(?<=[\w.]) ?'\p{L}?$")  # a final apostrophe, with at most one letter after it
_DOTTED = regex.compile(r"\b(?:\p{Lu}\.){2,}")  # U.S.
_ABBREVIATED = regex.compile(r"\p{Lu}\p{Ll}+\.")  # Sgt.
_WORD_BEFORE = regex.compile(r"(?r)\b(\p{Lu}\p{L}{1,20})(\.?)[^\S\n]*\s\Z")
_LOOK_BACK = 32  # characters


@dataclass(frozen=True)
class Lexicon:
    """Words in lower case. Without them, only what the text itself shows is used."""

    stop_words: Collection[str] = frozenset()
    abbreviations: Collection[str] = frozenset()  # without their full stop; in front of a name, each is a title


class Name(NamedTuple):
    """In "Ms Joanna Kowal's", the title is "ms" and the words are "joanna" and "kowal"."""

    title: str  # or a stop word, as in "the Court"; empty if there is neither
    words: tuple[str, ...]  # in lower case
    written: tuple[str, ...]  # the same words, as the text has them

    @property
    def is_proper(self) -> bool:
        """Whether it may be a name, as "de Wit" and "Apollo 11" may. In a script without capitals, any word may."""
        for word in reversed(self.written):
            if not word.isdigit():
                return _is_capitalised(word)
        return False

    @property
    def has_number(self) -> bool:
        return any(map(str.isdigit, self.words))


def without_possessive(text: str) -> str:
    text = plain_characters(text).strip()
    return _POSSESSIVE.sub("", text) if "'" in text else text


@lru_cache(maxsize=4096)
def _split(text: str) -> tuple[Name, bool]:
    """All of the words as a name, and whether the first is abbreviated."""
    text, is_abbreviated = without_possessive(text), False
    if "." in text:
        text = _DOTTED.sub(lambda match: match[0].replace(".", "") + " ", text)
        is_abbreviated = bool(_ABBREVIATED.match(text))
    is_plain = text.isascii() and text.replace(" ", "").isalnum()
    written = tuple(text.split() if is_plain else WORD.findall(text) or [text])
    return Name("", tuple(map(str.casefold, written)), written), is_abbreviated


def parse_name(text: str, lexicon: Lexicon, titles: Collection[str] = ()) -> Name:
    """`titles` are those that the text shows, beside the language's."""
    whole, is_abbreviated = _split(text)
    first, written = whole.words[0], whole.written
    if len(written) > 1:
        is_article = first in lexicon.stop_words and (written[0].islower() or first in titles)
        is_title = first in lexicon.abbreviations or first in titles or is_abbreviated
        if is_article or (is_title and _is_capitalised(written[0]) and _is_capitalised(written[1])):
            return Name(first, whole.words[1:], written[1:])
    return whole


def read_names(document: Document, lexicon: Lexicon) -> list[Name]:
    """One for each mention. A title counts whether it is in the span or just before it, since NERs differ in that."""
    spans = document.mentions
    texts = [document.text_of(span) for span in spans]
    ends = {span.end for span in spans}
    before = [_word_before(document.text, span, ends, lexicon) for span in spans]
    names = [parse_name(text, lexicon) for text in texts]
    # "Judge" in front of the mention "Anna Kowal" shows that the mention "Judge Kowal" has a title.
    shown = {word for word, name in zip(before, names) if word and len(name.words) > 1}
    # "the Court" shows that "The Court" has an article. "Will Smith" has none, although "will" is a stop word.
    shown |= {name.title for name in names if name.title in lexicon.stop_words}
    names = [parse_name(text, lexicon, shown) if name.words[0] in shown else name for text, name in zip(texts, names)]
    opening = {name.title for name in names if name.title}
    return [
        name._replace(title=word) if not name.title and (word in lexicon.abbreviations or word in opening) else name
        for word, name in zip(before, names)
    ]


def _word_before(text: str, span: Span, mention_ends: Collection[int], lexicon: Lexicon) -> str:
    """The capitalised word in front of a mention, if it could be a title."""
    first = max(span.start - _LOOK_BACK, 0)
    if text[first : span.start].rstrip().rpartition(" ")[2].islower():  # far cheaper than the search
        return ""
    match = _WORD_BEFORE.search(text, first, span.start)
    if not match or match.end(1) in mention_ends or match.end(2) in mention_ends:
        return ""
    word = match[1].casefold()
    ends_sentence = match[2] and word not in lexicon.abbreviations
    return "" if ends_sentence or word in lexicon.stop_words else word


def _is_capitalised(word: str) -> bool:
    return not word.islower() and any(map(str.isalpha, word))
