"""The date from which a period counts is that date. One that only leads to another day is not."""

import pytest

from tests.values.placed import parse_marked
from tests.values.test_search import bare, marked

STARTS = [
    *[
        "one year from",
        "The term is one year from",
        "runs for twelve (12) calendar months from the",
        "for 30 days after",
    ],
    *["let for a term of two years and six months from", "a period of 2 years following", "on the day of"],
    *["It will continue in force for one year from", "is valid for a year from"],
]
OTHER_DAYS = [
    *[
        "due 30 days from",
        "It expires one year from",
        "within thirty (30) days from",
        "on the date that is a year from",
    ],
    *["two days after", "no later than 2 weeks from", "within a month of", "before the day of", "the anniversary of"],
]


@pytest.mark.parametrize("words", STARTS + OTHER_DAYS)
def test_search_and_prediction_agree(words):
    text = f"{words} [30 November 2021]."
    assert marked(bare(text), "2021-11-30", "date") == (text if words in STARTS else bare(text))
    assert bool(parse_marked(text, "date")) == (words in STARTS)


def test_the_length_is_found_too_and_an_idiom_stays_empty():
    assert marked("for one year from 30 November 2021", "1 year", "quantity") == "for [one year] from 30 November 2021"
    assert parse_marked("a week from [today]", "date") is None
