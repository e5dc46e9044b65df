"""The features that a new network gets."""

from dataclasses import replace

from .assign import ASSIGN_FEATURES
from .followed import HISTORY_FEATURES, UNNAMED_LINK_FEATURES
from .links import LINK_FEATURES
from .pairs import SPAN_PAIR_FEATURES
from .properties import PROPERTY_FEATURES
from .recall import RECALL_FEATURES
from .settings import FeatureSettings
from .spans import KIND_FEATURES, PLACE_FEATURES, SPAN_FEATURES

FEATURES = FeatureSettings(
    tables={
        "span": SPAN_FEATURES,
        "assign": ASSIGN_FEATURES,
        "link": LINK_FEATURES,
        "property": PROPERTY_FEATURES,
        "pair": SPAN_PAIR_FEATURES,
        "recall": RECALL_FEATURES,
        "history": HISTORY_FEATURES,
        "unnamed link": UNNAMED_LINK_FEATURES,
    },
    neighbours=12,
    word_neighbours=48,
    steps_back=4,
    spellings=4,
    max_compared=200,
    word_pattern=r"[^\W\u0e00-\u0eff\u3040-\u9fff]+|\w",  # in a script without spaces, each character is a word
)


def features_for(*, is_long: bool, has_pronouns: bool) -> FeatureSettings:
    """In long texts, a span has its place and its heading too. With pronouns, it has its kind and its antecedents."""
    spans = SPAN_FEATURES | (PLACE_FEATURES if is_long else {}) | (KIND_FEATURES if has_pronouns else {})
    tables = FEATURES.tables | {"span": spans}
    return replace(FEATURES, tables=tables, heading_words=10 if is_long else 0, antecedents=32 if has_pronouns else 0)
