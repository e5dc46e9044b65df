"""Which features a network has, and how far they look. It is saved with the weights.

A name stands for one way of computing a value. To compute it otherwise, add a feature under a new name.
"""

from dataclasses import dataclass

from .bits import Table


@dataclass(frozen=True, kw_only=True)
class FeatureSettings:
    tables: dict[str, Table]  # for spans, and for the options of each menu
    neighbours: int  # spans on either side whose strings a span is compared with
    word_neighbours: int  # later spans whose words it is compared with
    steps_back: int  # how far back a mention looks for the object that was named before it
    spellings: int  # an object's first strings, which a mention is compared with
    max_compared: int  # characters of a string
    word_pattern: str
    by_label: bool = False  # whether the tables have features for each label
    heading_words: int = 0  # the longest heading, for a reader of long texts. With 0, headings are not read.
    antecedents: int = 0  # for a reader of pronouns, how many earlier mentions each is compared with
