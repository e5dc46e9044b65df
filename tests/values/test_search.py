"""A cell is found wherever the text says its value."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_oonp import Schema
from spacy_oonp.ontology.schema import PropertySpec
from spacy_oonp.values import parse_value
from spacy_oonp.values.places import says
from spacy_oonp.values.search import ValueSearch
from tests.values.placed import parse_marked
from tests.values.test_right_or_empty import SENTENCES, values


def marked(text, cell, kind=None, meta=None, changes=False, **options):
    """The text with square brackets around each place of the cell."""
    spec = {"type": "text", "from": ["VALUE"], "parse": kind, "changes": changes}
    schema = Schema.from_dict({"objects": {"Deed": {"document": True, "properties": {"value": spec}}}, **options})
    for start, end in reversed(ValueSearch(text, schema, meta=meta).find(cell, PropertySpec.model_validate(spec))):
        text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
    return text


def bare(text):
    return text.replace("[", "").replace("]", "")


FOUND = {
    ("date", "2001-04-18"): [
        *["made this [18th day of April, 2001], by", "on the [eighteenth day of April 2001].", "Date: [04/18/01] by"],
        *[
            "page 2 [April 18, 2001]",
            "as of [April\n18th , 2001]",
            "the [18 th of April,2001]",
            "于[2001年4月18日]签订",
        ],
        *["[18-Apr-01]", "[2001-04-18]", "[二〇〇一年四月十八日]", "Exhibit 2\n\n[18 April 2001]\n\n3 copies"],
    ],
    ("quantity", "7 years"): [
        *["for [seven (7) years] from", "a [seven-year] term", "for [7 (seven) years].", "[SEVEN\n(7) YEARS] and"],
        *[
            "a [seven (7)-year] term",
            "on the [seventh anniversary] of",
            "the [seventh (7th) anniversary]",
            "期限[七年]。",
        ],
        *["(i) [7 yrs], (ii) 7 days", "for [sev-\nen years]", "[７ years]"],
    ],
    ("quantity", "3 crates"): ["took [three crates] away"],
    ("quantity", "40 m2"): ["a room of [40 m²].", "[forty square metres]"],
    ("money", "4000"): ["pay [EUR 4,000].", "pay [four thousand euros] to", "[$4k]", "价值[四千元]的"],
    ("money", "EUR 1200000"): ["lost [€1.2m] and $1.2m", "[1 200 000 €]"],
    ("number", "36"): ["[three dozen] eggs", "[thirty-six (36)] eggs", "EUR [36.00]"],
}


@pytest.mark.parametrize(("kind", "cell", "text"), [(*key, text) for key, texts in FOUND.items() for text in texts])
def test_a_value_is_found_where_a_span_would_give_it(kind, cell, text):
    assert marked(bare(text), cell, kind) == text
    assert says(parse_marked(text, kind), parse_value(cell, kind))


@pytest.mark.parametrize(
    ("kind", "cell", "text"),
    [
        *[("date", "2001-04-18", text) for text in ("April 2001", "before 18 April 2001", "18 April 2010")],
        *[("date", "2001-04-03", text) for text in ("03/04/01", "3/4/2001", "the twenty-third of April, 2001")],
        *[("quantity", "7 years", text) for text in ("seven (8) years", "eight (7) years", "7 months", "17 years")],
        *[("quantity", "7 years", text) for text in ("over 7 years", "seven (7) years and six (6) months")],
        *[("quantity", "1 year", text) for text in ("twenty-first anniversary", "hundred and first anniversary")],
        *[("money", "4000", text) for text in ("EUR 14,000", "EUR 4,000 each", "$4,000 million", "4,000 goats")],
        ("money", "EUR 4000", "£4,000"),
        ("number", "15", "1.5 and 1,5 and 150"),
    ],
)
def test_another_value_is_not_found(kind, cell, text):
    assert marked(text, cell, kind) == text


def test_the_schema_and_the_records_date_settle_what_is_open():
    assert marked("03/04/01, 04/03/01", "2001-04-03", "date", date_order="dmy") == "[03/04/01], 04/03/01"
    assert marked("on 3 May, yesterday", "2019-05-03", "date", {"date": "2019-05-04"}) == "on [3 May], [yesterday]"
    assert marked("for $40", "USD 40", "money", currency="USD") == "for [$40]"


def test_a_year_is_found_in_a_whole_date():
    assert marked("born 3 May 2001, and in 2001", "2001", "date") == "born 3 May [2001], and in [2001]"


def test_a_cell_that_cannot_be_parsed_is_found_by_its_words():
    assert marked("to pay three goats.", "Three goats", "money") == "to pay [three goats]."


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(values, st.sampled_from(SENTENCES))
def test_any_way_to_write_an_amount_is_found_whole(value, sentence):
    kind, ((number, unit, _), text) = value
    cell = f"{number:.2f} {unit or ''}"
    assert marked(sentence.format(text), cell, kind, currency="USD") == sentence.format(f"[{text}]")


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("Acme Inc.", "[ACME, Inc.], [Acme Inc.] and [acme inc], not Acme Incorporated"),
        ("Acme LP", "[Acme, L.P.] owns it"),
        ("LP", "an [L.P.], no L.L.P. and no help"),
        ("U.S.", "the [US], not the U.S.A."),
        ("Lee and Sons", "[Lee & Sons], [Lee and\nSons], but not Lee Sons"),
        ("Acme UK", "[Acme (UK)] Ltd"),
        ("O'Neil-Smith", "[O’Neil Smith]"),
        ("Will", "[Will] said that he will. [WILL]"),
        ("1.5", "15, 1,5, 1 5 and [1.5]"),
        ("15", "1.5, 1-5, 1, 5 and [15]"),
        ("-5", "5 and [-5]"),
        ("$300", "300, £300 and [$ 300]"),
        ("C++", "C and [C++]"),
        ("€", "in [€]"),
        ("Ann Lee", "Ann ------------ Lee"),
        ("张三", "小张、三人和[张三]"),
    ],
)
def test_a_name_is_found_whatever_its_punctuation(cell, text):
    assert marked(bare(text), cell) == text


@pytest.mark.parametrize(
    "text",
    [
        "[Clay] is soft. We dug [clay]. [Clay] was fired.",
        'We dug [clay]. "[Clay] is soft," said Mr. Clay, and Ann Clay agreed.',
        "On [clay]\n\n[Clay] is soft, says\nClay. ClaY is no word.",
    ],
)
def test_a_sentence_may_begin_with_a_capital(text):
    assert marked(bare(text), "clay") == text
