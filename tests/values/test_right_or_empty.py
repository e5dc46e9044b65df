"""However a value is written, and wherever its span is cut, no other value comes back."""

import re
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.values.placed import parse_marked

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)

ONES = ["", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
SCALES = {"": 1, " thousand": 10**3, "k": 10**3, " million": 10**6, "m": 10**6, "M": 10**6, "bn": 10**9, " lakh": 10**5}
CURRENCIES = {"£{}": "GBP", "€{}": "EUR", "{} euros": "EUR", "CAD {}": "CAD", "${} CAD": "CAD", "A${}": "AUD"}
CURRENCIES |= {"{} Swiss francs": "CHF", "Rs. {}": "INR", "${}": "USD", "{} €": "EUR"}
UNITS = {" kg": "kg", "kg": "kg", " kilograms": "kg", " mg/ml": "mg/ml", " square metres": "m²", " Nm": "Nm", "%": "%"}
DATE_FORMS = [
    "{d.day} {d:%B %Y}",
    "{d:%B} {d.day}, {d:%Y}",
    "{d:%Y-%m-%d}",
    "{d:%d-%b-%Y}",
    "{d:%Y}年{d.month}月{d.day}日",
]
SENTENCES = ["It was worth {}.", "He took a ring ({}) from her", "It came to about {} in all, she said", "{}"]
QUALIFIED = [
    *["over {}", "more than {}", "no less than about {}", "up to {}", "at least {}", "under {}", "in excess of {}"],
    *["{} each", "{} or more", "{} per week or less", "{} a month", "{} apiece", "{}+", "half of {}", "twice {}"],
    *["{0} to {0}", "between {0} and {0}", "{0}–{0}", "{0} or {0}", "<{}"],
]


@st.composite
def numbers(draw):
    """A number, and one way to write it."""
    if draw(st.booleans()):
        hundreds, tens, ones = draw(st.integers(1, 9)), draw(st.integers(2, 9)), draw(st.integers(1, 9))
        joint = draw(st.sampled_from([" ", " and "]))
        return hundreds * 100 + tens * 10 + ones, f"{ONES[hundreds]} hundred{joint}{TENS[tens - 2]}-{ONES[ones]}"
    whole, decimals = draw(st.integers(1, 9_999_999)), draw(st.sampled_from(["", ".5", ".25"]))
    grouped = f"{whole:,}".replace(",", draw(st.sampled_from([",", "", " ", "\xa0", "'"])))
    return float(f"{whole}{decimals}"), grouped + decimals


@st.composite
def sums(draw):
    if draw(st.integers(0, 3)) == 0:
        number, form = draw(st.integers(1, 9_999_999)), draw(st.sampled_from(["low", "up"]))
        return (number, "CNY", None), pytest.importorskip("cn2an").an2cn(number, form) + "元"
    number, written = draw(numbers())
    scale = draw(st.sampled_from(sorted(SCALES))) if written[0].isdigit() else ""
    form = draw(st.sampled_from([form for form in CURRENCIES if written[0].isdigit() or form.startswith("{}")]))
    return (number * SCALES[scale], CURRENCIES[form], None), form.format(written + scale)


@st.composite
def quantities(draw):
    number, written = draw(numbers())
    unit = draw(st.sampled_from([unit for unit in UNITS if written[0].isdigit() or unit[0] == " "]))
    return (number, UNITS[unit], None), written + unit


values = st.one_of(
    st.tuples(st.just("money"), sums()),
    st.tuples(st.just("quantity"), quantities()),
    st.tuples(st.just("number"), numbers().map(lambda pair: ((pair[0], None, None), pair[1]))),
)


def cut(data, text):
    """The text with brackets around some of its tokens, as a model might mark them."""
    tokens = list(re.finditer(r"[0-9]+|[A-Za-z]+|[^\s,.'/-]", text))
    first = data.draw(st.integers(0, len(tokens) - 1))
    start, end = tokens[first].start(), data.draw(st.sampled_from(tokens[first:])).end()
    return f"{text[:start]}[{text[start:end]}]{text[end:]}"


@seeded
@given(values, st.sampled_from(SENTENCES))
def test_a_whole_value_is_read(value, sentence):
    kind, (expected, text) = value
    assert parse_marked(sentence.format(f"[{text}]"), kind, currency="USD") == expected


@seeded
@given(values, st.sampled_from(SENTENCES), st.data())
def test_a_part_of_a_value_gives_the_whole_or_nothing(value, sentence, data):
    kind, (expected, text) = value
    found = parse_marked(sentence.format(cut(data, text)), kind, currency="USD")
    assert found in (None, expected, (expected[0], None, None))


@seeded
@given(values, st.sampled_from(QUALIFIED), st.data())
def test_a_bound_a_range_or_a_rate_gives_nothing(value, qualified, data):
    kind, (_, text) = value
    parts = qualified.replace("{0}", "{}").split("{}")
    marked = data.draw(st.integers(1, len(parts) - 1))
    sentence = text.join(parts[:marked]) + cut(data, text) + text.join(parts[marked:])
    assert parse_marked(f"It was {sentence}.", kind, currency="USD") is None
    assert parse_marked(f"It was [{text.join(parts)}].", kind, currency="USD") is None


@seeded
@given(st.dates(date(1900, 1, 1), date(2030, 1, 1)), st.sampled_from(DATE_FORMS), st.data())
def test_a_part_of_a_date_gives_no_other_date(day, form, data):
    text = form.format(d=day)
    assert parse_marked(f"It was sold on [{text}].", "date").date == day.isoformat()
    found = parse_marked(f"It was sold on {cut(data, text)}.", "date")
    assert found is None or day.isoformat().startswith(found.date)
    assert parse_marked(f"It was sold before {cut(data, text)}.", "date") is None


PIECES = [*"0159.,-/ $£()%°²万千元角年月日克\n", "million", "one", "and", "a", "May", "kg", "per", "cents", "US"]
fragments = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)


@seeded
@given(fragments, fragments.filter(bool), fragments)
def test_no_text_raises_an_error(before, span, after):
    for kind in ("number", "money", "quantity", "date"):
        parse_marked(f"{before}[{span}]{after}", kind)
