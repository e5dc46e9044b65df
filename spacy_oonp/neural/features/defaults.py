"""The features that a new network gets."""

from dataclasses import replace

from .assign import ASSIGN_FEATURES
from .links import LINK_FEATURES
from .pairs import SPAN_PAIR_FEATURES
from .properties import PROPERTY_FEATURES
from .settings import FeatureSettings
from .spans import PLACE_FEATURES, SPAN_FEATURES

FEATURES = FeatureSettings(
    tables={
        "span": SPAN_FEATURES,
        "assign": ASSIGN_FEATURES,
        "link": LINK_FEATURES,
        "property": PROPERTY_FEATURES,
        "pair": SPAN_PAIR_FEATURES,
    },
    neighbours=12,
    word_neighbours=48,
    steps_back=4,
    spellings=4,
    max_compared=200,
    word_pattern=r"[^\W\u0e00-\u0eff\u3040-\u9fff]+|\w",  # in a script without spaces, each character is a word
)
# A reader of long texts also knows where a span lies, and under which heading.
LONG_TEXT_FEATURES = replace(
    FEATURES, tables=FEATURES.tables | {"span": SPAN_FEATURES | PLACE_FEATURES}, heading_words=10
)
