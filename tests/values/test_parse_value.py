from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_oonp.ontology.records import Property
from spacy_oonp.values import parse_value

NUMBERS = {
    **{"42": 42, "-3.5": -3.5, "−7": -7, "0": 0, ".5": 0.5, "3.142": 3.142, "1,250": 1250, "1 250,5": 1250.5},
    **{"1.234.567": 1234567, "0,125": 0.125, "1'200": 1200, "１２０": 120, "1½": 1.5, "3/4": 0.75, "2e3": 2000},
    **{"1.5 × 10³": 1500, "2.5 million": 2500000, "two hundred and five": 205, "Twenty-Five": 25, "a dozen": 12},
    **{"a hundred and ten": 110, "one and a half million": 1500000, "three lakh": 300000, "about 40": 40, "zero": 0},
    **{"三千五": 3500, "十五": 15, "1.5万": 15000, "1亿2000万": 120000000, "壹佰零伍": 105, "三点五": 3.5, "负三": -3},
    **dict.fromkeys(["", "many", "3-5", "3 or 4", "1,2,3", "12 34", "10²", "under 5", "七八", "两三百", "几十", "3rd"]),
    **dict.fromkeys(["nineteen eighty", "a million and a half", "5%", "hundreds", "two thirds", "1/2/2020", "十几"]),
    **{"+5": 5, "一点五万": 15000, "兩萬": 20000},
    **dict.fromkeys(["(5)", "5 a", "十两", "twenty and five", "300①", "12345678901234567891", "5/3", "5-"]),
}
MONEY = {
    "US$1.2 million": (1200000, "USD"),
    "U.S. $40": (40, "USD"),
    "$300 (US)": (300, "USD"),
    "$30,000": (30000, None),
    "$1.5m": (1500000, None),
    "£2bn": (2 * 10**9, "GBP"),
    "-£5": (-5, "GBP"),
    "£200 (€230)": (200, "GBP"),
    "Rs. 1,20,000": (120000, "INR"),
    "Rs.55,000/-": (55000, "INR"),
    "₹2.5 crore": (25000000, "INR"),
    "six hundred pounds": (600, "GBP"),
    "SIX HUNDRED\nPOUNDS": (600, "GBP"),
    "50 Egyptian pounds": (50, "EGP"),
    "three hundred dollars": (300, None),
    "5 dollars and 50 cents": (5.5, None),
    "40 Canadian dollars": (40, "CAD"),
    "75p": (0.75, "GBP"),
    "1.234,50\xa0€": (1234.5, "EUR"),
    "eur 12": (12, "EUR"),
    "R1 450": (1450, "ZAR"),
    "R219,99": (219.99, "ZAR"),
    "Kshs. 28,000": (28000, "KES"),
    "Sh39,000": (39000, None),
    "S$196": (196, "SGD"),
    "¥500": (500, None),
    "500 yen": (500, "JPY"),
    "300": (300, None),
    "about £640 in cash": (640, "GBP"),
    "1.5万元": (15000, "CNY"),
    "人民币1，794元": (1794, "CNY"),
    "人民币（下同）50元": (50, "CNY"),
    "伍仟壹佰玖拾叁圆整": (5193, "CNY"),
    "3元5角": (3.5, "CNY"),
    "2万余元": (20000, "CNY"),
    "港币500元": (500, "HKD"),
    "三百美元": (300, "USD"),
    **dict.fromkeys(["$100-200", "$5 to $10", "under $500", "$20 each", "220元/条", "800元以上"], (None, None)),
    **dict.fromkeys(["€1.250", "£5 dollars", "thousands of pounds", "5 zorkmids", "数千元", "($300)"], (None, None)),
    **dict.fromkeys(["two $50 notes", "$2 to 3 million", "half a million dollars", "一万五六千元"], (None, None)),
    "500 in all": (500, None),
    "3 marks": (3, None),
    "P500": (500, None),
    "FRF 18,667": (18667, "FRF"),
    "500 German marks": (500, "DEM"),
    "5,000 Turkish liras": (5000, "TRY"),
    "€10B": (10**10, "EUR"),
    "三萬元": (30000, "CNY"),
    "新臺幣兩萬圓": (20000, "TWD"),
    "$300 HKD": (300, "HKD"),
    "$.50": (0.5, None),
    "50 US cents": (0.5, "USD"),
    "£5 50p": (5.5, "GBP"),
    "five hundred dollars ($500)": (500, None),
    "人民币5193元（伍仟壹佰玖拾叁圆整）": (5193, "CNY"),
    **dict.fromkeys(["£4.99p", "250GBp", "$(50)", "$(1,200) million", "$5 (million)", "₹.500"], (None, None)),
    **dict.fromkeys(["$500 (per month)", "£5 a pound", "$200 ($100)", "£5 (50)", "$5 cents"], (None, None)),
    **dict.fromkeys(["500 km", "500 ft", "500 try", "500 gold", "①500元", "USD-500"], (None, None)),
}
QUANTITIES = {
    **{"5 ml": (5, "ml"), "5mL": (5, "ml"), "5 ML": (5, "ML"), "five millilitres": (5, "ml"), "20 uL": (20, "µl")},
    **{"2.5 Kg": (2.5, "kg"), "10 mM": (10, "mM"), "10 mm": (10, "mm"), "5 m": (5, "m"), "-20℃": (-20, "°C")},
    **{"37 degrees Celsius": (37, "°C"), "30 mins": (30, "min"), "2 mg/mL": (2, "mg/ml"), "70%": (70, "%")},
    **{"3 mg per kg": (3, "mg/kg"), "40 m²": (40, "m²"), "40 square metres": (40, "m²"), "six pounds": (6, "lb")},
    **{"3 cats": (3, "cats"), "12 pcs": (12, "pcs"), "37 C": (37, "C"), "12": (12, None), "1/2 hour": (0.5, "h")},
    **{"5千克": (5, "kg"), "三公斤": (3, "kg"), "0.85克": (0.85, "g"), "二十毫升": (20, "ml"), "3斤": (3, "斤")},
    **{"百分之五": (5, "%"), "90平方米": (90, "m²"), "两小时": (2, "h"), "37摄氏度": (37, "°C"), "10 s": (10, "s")},
    **dict.fromkeys(["5-10 ml", "1 hour 30 min", "5 ml or less", "over 5 kg", "3斤半", "5克以上", "3rd"], (None, None)),
    **{"40 Nm": (40, "Nm"), "40 NM": (40, "NM"), "500 Calories": (500, "Calories"), "5 MG": (5, "MG")},
    **{"300千瓦时": (300, "kWh"), "一万五千米": (15000, "m"), "300 K": (300, "K"), "5 KG": (5, "kg")},
    **{"1 year": (1, "year"), "3 yrs": (3, "year"), "3年": (3, "year"), "1 cup": (1, "cup"), "3 cups": (3, "cup")},
    **dict.fromkeys(["5 ul", "5 \u03bcl", "5 \xb5L", "5 microlitres"], (5, "\xb5l")),
    **dict.fromkeys(["5k", "5K", "5 each", "5 more", "5 a"], (None, None)),
    **{"ten percent (10%)": (10, "%"), "thirty (30) days": (30, "d"), "21st anniversary": (21, "year")},
    **dict.fromkeys(["ten percent (12%)", "thirty (3) days", "second (3rd) anniversary"], (None, None)),
}
DATES = {
    **dict.fromkeys(["3rd May 2019", "May 3, 2019", "on the 3rd of May, 2019", "Friday, 3 MAY 2019"], "2019-05-03"),
    **dict.fromkeys(["2019-05-03", "2019/5/3", "20190503", "03-May-2019", "3 May 2019 at 5 p.m."], "2019-05-03"),
    **dict.fromkeys(["2019年5月3日", "二〇一九年五月三日", "2019年5月3日下午3时许", "2019-05-03T23:30Z"], "2019-05-03"),
    **{"March 2020": "2020-03", "2020年3月": "2020-03", "03/2020": "2020-03", "2020-03": "2020-03", "2020": "2020"},
    **{"13/04/2020": "2020-04-13", "04/13/2020": "2020-04-13", "4.4.2020": "2020-04-04", "Sept. 2019": "2019-09"},
    **dict.fromkeys(["03/04/2020", "last Tuesday", "3 May", "yesterday", "5月3日", "31 February 2019", "3/4/20", "12"]),
    **dict.fromkeys(["3-5 May 2019", "1990s", "2011-12", "2019-2020", "before May 2019", "2019年5月3日至5日", ""]),
    **dict.fromkeys(["marching 2019", "2019-00", "May 19"]),
    **{"31-Oct-74": "1974-10-31", "03MAY2019": "2019-05-03", "2019年5月3號": "2019-05-03"},
    **dict.fromkeys(["2008–10", "2009/11", "1998-02", "2018-9", "Decade 2020", "Mayor 2020", "Monday, 3 May 2019"]),
    **{"4/18/01": "2001-04-18", "this twenty-first day of May , 2019": "2019-05-21", "13/04/20": None},
}
COUNTED_FROM_FRIDAY_10_JANUARY_2020 = {
    **{"yesterday": "2020-01-09", "last Tuesday": "2020-01-07", "last Friday": "2020-01-03", "last year": "2019"},
    **{"next Monday": "2020-01-13", "two days ago": "2020-01-08", "last month": "2019-12", "3 May 2001": "2001-05-03"},
    **{"28 December": "2019-12-28", "January 20": "2020-01-20", "12月28日": "2019-12-28", "昨天": "2020-01-09"},
    **{"三天前": "2020-01-07", "上周二": "2019-12-31", "去年": "2019", "two weeks ago": "2019-12-27"},
    **dict.fromkeys(["two days later", "the next day", "last week", "Tuesday", "03/04/2020", "some days ago"]),
    **{"今日": "2020-01-10", "昨日": "2020-01-09", "3號": "2020-01-03", "1月3號": "2020-01-03"},
    **dict.fromkeys(["20 August", "20 April", "25号", "3-Oct-25"]),
}


@pytest.mark.parametrize(("text", "number"), NUMBERS.items())
def test_numbers(text, number):
    assert parse_value(text, "number") == (number, None, None)


@pytest.mark.parametrize(("text", "expected"), MONEY.items())
def test_money(text, expected):
    assert parse_value(text, "money") == (*expected, None)


@pytest.mark.parametrize(("text", "expected"), QUANTITIES.items())
def test_quantities(text, expected):
    assert parse_value(text, "quantity") == (*expected, None)


@pytest.mark.parametrize(("text", "expected"), DATES.items())
def test_dates(text, expected):
    assert parse_value(text, "date") == (None, None, expected)


@pytest.mark.parametrize(("text", "expected"), COUNTED_FROM_FRIDAY_10_JANUARY_2020.items())
def test_dates_that_count_from_another(text, expected):
    assert parse_value(text, "date", today=date(2020, 1, 10)).date == expected


@pytest.mark.parametrize(
    ("text", "currency", "unit"),
    [
        *[("$5", "AUD", "AUD"), ("$5", "MXN", "MXN"), ("5", "EUR", "EUR"), ("Rs 5", "PKR", "PKR")],
        *[("¥5", "CNY", "CNY"), ("5元", "TWD", "TWD"), ("£5", "USD", "GBP"), ("US$5", "AUD", "USD")],
        *[("$5", "GBP", None), ("5元", "USD", "CNY"), ("5 pounds", "EGP", "EGP")],
        *[("P5", "PHP", "PHP"), ("P5", "USD", None), ("5 in all", "USD", "USD"), ("5 marks", "DEM", "DEM")],
        *[("$5", "HKD", "HKD"), ("5", "RMB", "CNY"), ("5", "XYZ", None)],
    ],
)
def test_the_default_currency_applies_where_it_fits_the_text(text, currency, unit):
    assert parse_value(text, "money", currency=currency) == (5, unit, None)


@pytest.mark.parametrize(
    ("kind", "plain", "wrapped"),
    [
        ("money", "US$1.2 million", ["US$1.2\r\n  million", "US$1.2\xa0\xa0mil-\nlion", "US$1.2 mil\xad\nlion"]),
        ("money", "£25,000", ["£25,\n000", "£\u202f25\u202f000", "twenty-\nfive thou\xadsand  pounds"]),
        ("money", "人民币1200元", ["人民\n币12\n00元", "人 民 币 1200 元"]),
        ("quantity", "5 ml", ["5\nml", "five milli-\nlitres", "5\u2009ml\u200b"]),
        (
            "date",
            "3 September 2019",
            ["3\xa0Sep-\ntember\n2019", "September 3,\n2019", "2019-\n09-03", "20\n19年9月3日"],
        ),
    ],
)
def test_a_wrapped_value_is_the_same_value(kind, plain, wrapped):
    assert any(parse_value(plain, kind))
    assert {parse_value(text, kind) for text in wrapped} == {parse_value(plain, kind)}


def test_a_date_without_a_year_is_read_only_near_the_records_date():
    found = [
        parse_value(text, "date", today=date(2020, 3, 15)).date for text in ("20 August", "20 December", "1 April")
    ]
    assert found == [None, "2019-12-20", "2020-04-01"]
    assert parse_value("20 June", "date", today=date(2020, 11, 1)).date == "2020-06-20"


def test_settings_settle_order_and_decimal_mark():
    assert parse_value("03/04/2020", "date", date_order="dmy").date == "2020-04-03"
    assert parse_value("03/04/2020", "date", date_order="mdy").date == "2020-03-04"
    assert parse_value("2020-03-04", "date", date_order="dmy").date == "2020-03-04"
    assert parse_value("03/04/55", "date", date_order="dmy", today=date(2020, 1, 1)).date == "1955-04-03"
    assert parse_value("€1.250", "money", decimal_mark="comma").number == 1250
    assert parse_value("€1.250", "money", decimal_mark="point").number == 1.25
    assert parse_value("1,250", "number", decimal_mark="comma").number == 1.25


PIECES = [
    *"0159.,-/ $£()^e%°²½万亿十两点零元角年月日千克",
    "99999",
    "million",
    "one",
    "and",
    "a",
    "May",
    "ago",
    "天前",
    "years",
]


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text(max_size=8))
def test_any_text_gives_what_a_record_can_hold(text):
    for kind in ("number", "money", "quantity", "date"):
        parsed = parse_value(text, kind, today=date(2020, 1, 10), date_order="dmy")
        assert Property(**parsed._asdict()).number == parsed.number
