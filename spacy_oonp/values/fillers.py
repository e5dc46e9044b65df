"""The words that may stand inside a value's text without changing the amount, as in "about £640 in cash".

The parsers pass over these and no others. A text with any other word is left empty.
"""

import re

_ROUGHLY = "about|approximately|approx|around|roughly|circa|some|nearly|almost|estimated|exactly|only|just"
BEFORE_AMOUNT = re.compile(
    rf"(?:approx\.|(?:{_ROUGHLY}|total|sum|valued?|worth|cash|the|an?|of|at|in)(?![a-z]))"
    r"|大约|大概|价值|现金|[共合总]?计|[约近共为]|[~≈: ]",
    re.IGNORECASE,
)
AFTER_AMOUNT = re.compile(
    r"(?:(?:in )?(?:cash|total|value)|in all|or so|worth|approximately|approx|roughly|exactly|only)(?![a-z])"
    r"|左右|现金|[余多整正]|/-|[.,:;。]+(?= |$)| ",
    re.IGNORECASE,
)
# This matches at the space before a word in lower case, unless that word is surely no noun.
NOUN = re.compile(
    r" (?!(?:from|to|in|at|on|of|off|for|by|with|as|and|or|but|was|were|is|are|ha[sd]|that|which|when|then|each|per"
    r"|after|before|cash|worth|currency|funds|[a-z]{3,}ed)\b)[a-z]"
)


def is_filler(before: str, after: str = "") -> bool:
    """Whether the texts before and after an amount hold nothing that changes it."""
    return not BEFORE_AMOUNT.sub("", before) and not AFTER_AMOUNT.sub("", after)
