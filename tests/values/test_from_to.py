"""Each end of a change is a value, and no end of a range is."""

import pytest

from spacy_oonp.ontology.elements import Parsed
from tests.values.placed import parse_marked
from tests.values.test_search import bare, marked

CHANGES = [
    ("It was changed from [50 mg] to 25 mg.", "quantity", Parsed(50, "mg")),
    ("It was changed from 50 mg to [25 mg].", "quantity", Parsed(25, "mg")),
    ("It was cut from [50 mg] twice daily to 25 mg.", "quantity", Parsed(50, "mg")),
    ("It was cut from 50 mg twice daily to about [25 mg].", "quantity", Parsed(25, "mg")),
    ("It was raised from 5 to [10 mg].", "quantity", Parsed(10, "mg")),
    ("It grew from [5 crates] to 9 crates.", "quantity", Parsed(5, "crates")),
    ("It was raised from [£5] to £7.", "money", Parsed(5, "GBP")),
    ("They raised the daily fee from $5 to [$7].", "money", Parsed(7)),
    ("It rose from [EUR 1.5 million] to EUR 2 million.", "money", Parsed(1_500_000, "EUR")),
    ("It fell from [ten] to six.", "number", Parsed(10)),
    ("It was moved from [3 March] to 9 March.", "date", Parsed(date="2020-03-03")),
    ("It was moved from May 3, 2019 to [May 9, 2019].", "date", Parsed(date="2019-05-09")),
]


@pytest.mark.parametrize(("text", "kind", "value"), CHANGES)
def test_each_end_of_a_change_is_parsed_and_found(text, kind, value):
    assert parse_marked(text, kind) == value
    cell = text[text.index("[") + 1 : text.index("]")]
    assert marked(bare(text), cell, kind, meta={"date": "2020-03-15"}) == text


@pytest.mark.parametrize(("text", "number"), [("from [50 mg] to 25 mg", 50), ("from 50 mg to [25 mg]", 25)])
def test_a_property_that_changes_needs_no_known_verb(text, number):
    text, cell = f"It was tapered {text}.", f"{number} mg"
    assert parse_marked(text, "quantity") is None and marked(bare(text), cell, "quantity") == bare(text)
    assert parse_marked(text, "quantity", changes=True) == Parsed(number, "mg")
    assert marked(bare(text), cell, "quantity", changes=True) == text


NO_VALUES = {
    "quantity": [
        *["between 5 and [10 mg]", "between [5 mg] and 10 mg", "5 to [10 mg]", "[5 mg] to 10 mg", "5-[10 mg]"],
        *["doses from 5 to [10 mg]", "It ranges from [5 mg] to 10 mg", "It varied widely from 5 mg to [10 mg]"],
        *["raised from [5] to 10 mg", "raised from 2 mg to [5 mg] to 10 mg", "raised from 2 mg to over [5 mg]"],
        *["from 3 March take 5 to [10 mg]", "from 3 March take five to [ten mg]", "raised from 2 to 5 mg to [9 mg]"],
        "grew from [5 crates] to 9 crates each",
    ],
    "money": [
        *["raised from [$5] to $7 million", "raised from [$5] to $7m", "raised from [$5] to $7 an hour"],
        *["raised from $5 to [$7] each", "raised from over [$5] to $7", "prices from [$5]"],
    ],
    "number": ["rose from [five] to ten thousand"],
    "date": ["between 3 March and [9 March]", "moved from [3 March] to 9 March 2015"],
}


@pytest.mark.parametrize("changes", [False, True])
@pytest.mark.parametrize(("kind", "text"), [(kind, text) for kind, texts in NO_VALUES.items() for text in texts])
def test_ranges_bounds_and_rates_stay_empty(kind, text, changes):
    assert parse_marked(text, kind, changes=changes) is None
