"""A value is found only where it stands whole."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_oonp.text.keys import same_value
from spacy_oonp.text.search import TextSearch


def found(text, value):
    return [text[start:end] for start, end in TextSearch(text).find(value)]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("价值三千五百元。", "五百元"),
        ("价值三千五百元。", "三千"),
        ("价值十五元。", "五元"),
        ("价值3万5000元。", "5000元"),
        ("价值3500万元。", "3500"),
        ("价值三点五万元。", "五万元"),
        ("价值叁仟伍佰元。", "伍佰元"),
        ("सीता ने रामू की साइकिल चुराई।", "राम"),
        ("ขโมยน้ำ", "ขโมยน"),
        ("Rene\u0301 left", "Rene"),
        ("It ended 12-3.", "123"),
        ("It ended 12-3.", "12"),
        ("at 10:30", "30"),
        ("in 2019 5 left", "20195"),
        ("€1 200", "200"),
        ("10⁶ cells", "106"),
        ("5 degrees", "-5"),
        ("$5 million", "$5"),
        ("three thousand five hundred dollars", "five hundred dollars"),
        ("twenty-five dollars", "five dollars"),
        ("an F16, plate ABC123", "16"),
        ("an F16, plate ABC123", "123"),
    ],
)
def test_a_part_of_a_word_or_number_is_not_found(text, value):
    assert found(text, value) == []


@pytest.mark.parametrize(
    ("text", "value", "places"),
    [
        ("价值RMB3500元。", "3500元", ["3500元"]),
        ("USD300 and NOK1,200", "300", ["300"]),
        ("USD300 and NOK1,200", "1,200", ["1,200"]),
        ("张三十分生气，给张三五百元。", "张三", ["张三", "张三"]),
        ("给张三五百元。", "五百元", ["五百元"]),
        ("€1 200", "€1200", ["€1 200"]),
        ("at -5 degrees", "-5", ["-5"]),
        ("in 2008–10", "2008-10", ["2008–10"]),
        ("two bikes and three rings", "three rings", ["three rings"]),
        ("Will stole it. He will repay.", "Will", ["Will"]),
        ("Bill paid the bill.", "bill", ["bill"]),
        ("A kayak.", "Kayak", ["kayak"]),
        ("PEOPLE v. ANN LEE. Ann Lee left.", "Ann Lee", ["ANN LEE", "Ann Lee"]),
        ("김철수가 훔쳤다", "김철수", ["김철수"]),
    ],
)
def test_a_whole_value_is_found_in_its_own_case(text, value, places):
    assert found(text, value) == places


@given(st.text("aAßé-’' 12", max_size=8), st.text("aAsßé-’' 12", max_size=4))
def test_whatever_is_found_has_the_values_key(text, value):
    assert all(same_value(words, value.strip()) for words in found(text, value))
