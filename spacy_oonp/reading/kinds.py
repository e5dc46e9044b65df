"""Names, nominals and pronouns. Which words are pronouns is learnt from the training records, in any language."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from enum import IntEnum

import regex

from ..ontology.records import Record
from ..text.keys import words_key
from ..text.scripts import UNSPACED

COMMON_SHARE = 0.05  # a word is common if mentions have it in this share of the texts,
FEWEST_TEXTS = 3  # and in at least so many
SELDOM = 0.4  # a pronoun behaves as a name does in less than this share of its uses, and of its texts

_ONE_WORD = regex.compile(rf"[^\s{UNSPACED}]+|\S{{1,2}}")  # in a script without spaces, two characters at most


class Kind(IntEnum):
    NAME = 0
    NOMINAL = 1
    PRONOUN = 2


def is_pronoun(text: str, pronouns: Collection[str]) -> bool:
    """In capitals it is taken for a name, as "US" is."""
    return words_key(text) in pronouns and not (len(text) > 1 and text.isupper())


def kind_of(text: str, pronouns: Collection[str], common_words: Collection[str]) -> Kind:
    if is_pronoun(text, pronouns):
        return Kind.PRONOUN
    is_name = any(not word.islower() and word.casefold() not in common_words for word in text.split())
    return Kind.NAME if is_name else Kind.NOMINAL


def learn_words(records: Sequence[Record]) -> tuple[frozenset[str], frozenset[str]]:
    """The pronouns, and the common words of mentions. Both are empty for a corpus that marks no pronouns.

    A pronoun is a common word that seldom is an object's first mention. And unlike a first name or a surname, it
    seldom belongs to just one object of a text that is named by it.
    """
    in_texts, as_mention, as_name, uses, openings = (Counter[str]() for _ in range(5))
    for record in records:
        is_name: dict[str, list[bool]] = defaultdict(list)  # by string, for each object that has it
        for keys in _strings_of_objects(record):
            uses.update(keys)
            openings[keys[0]] += 1
            in_longer = {word for key in keys if " " in key for word in key.split()}
            for key in set(keys):
                is_name[key].append(key == keys[0] or key in in_longer)
        in_texts.update({word for key in is_name for word in key.split()})
        as_mention.update(is_name.keys())
        as_name.update(key for key, found in is_name.items() if found == [True])
    least = max(COMMON_SHARE * len(records), FEWEST_TEXTS)
    pronouns = frozenset(
        key
        for key, count in as_mention.items()
        if count >= least and _ONE_WORD.fullmatch(key) and max(as_name[key] / count, openings[key] / uses[key]) < SELDOM
    )
    return pronouns, frozenset(word for word, count in in_texts.items() if pronouns and count >= least)


def _strings_of_objects(record: Record) -> Iterator[list[str]]:
    mentions = record.mentions or []
    for obj in record.objects or ():
        if places := sorted((mentions[i].start, mentions[i].end) for i in obj.mentions or ()):
            yield [words_key(record.text[start:end]) for start, end in places]
