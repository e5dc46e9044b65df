"""A value is read with the words beside its span. In each text here, square brackets show the span."""

import pytest

from tests.values.placed import parse_marked

MONEY = {
    "worth [$5]m from": (5_000_000, "USD"),
    "worth [$40] thousand from": (40_000, "USD"),
    "worth [$1,200] CAD from": (1200, "CAD"),
    "[$5] mil-\nlion": (5_000_000, "USD"),
    "HK [$300]": (300, "HKD"),
    "[$300] (Canadian)": (300, "CAD"),
    "[$300] in Canadian currency": (300, "CAD"),
    "two hundred and [fifty dollars]": (250, "USD"),
    "five dollars and [fifty cents]": (5.5, "USD"),
    "[500]€ 2 days ago": (500, "EUR"),
    "-[$5]": (-5, "USD"),
    "价值[5]万元": (50_000, "CNY"),
    "一万[五千元]": (15_000, "CNY"),
    "港币[500元]": (500, "HKD"),
    "3元[5角]": (3.5, "CNY"),
    "价值[500元]3.2018年": (500, "CNY"),
    "[500元]分别": (500, "CNY"),
    "a [£500] gold ring": (500, "GBP"),
    "[£200] (€230)": (200, "GBP"),
    "[$300] Cdn": (300, "CAD"),
    "[Rs 5] and 50 paise": (5.5, "INR"),
}
UNCHANGED_300_DOLLARS = [
    *["he won [$300]", "gave us [$300]", "Item 1 - [$300]", "a bike ([$300]) and", "[$300] to two men", "[$300]¹"],
    *["[$300]①", "[$300]\nB. Theft", "at [$300]. Each party", "a [$300] Canadian canoe", "[$300] and $500"],
    *["they add up to [$300]", "[$300], half paid", "about [$300] in all", "Handed over\n\n[$300]", "[$300]\t200"],
    *["[300] from Ann", "[300] was taken", "价值[300]的手机", "a [$300] T-shirt", "a [$300] bill"],
]
EMPTY = {
    "money": [
        *["worth over [$300] from", "worth less than [$300] from", "worth [$300] each from", "worth [€1] 200 from"],
        *["[$300] to $500", "$300 to [$500]", "between $300 and [$500]", "[$2] to 3 million", "[$300]-500"],
        *["[$5] (million)", "$([50])", "[$500] (per month)", "[£5] a pound", "[£4.99]p", "[250] GBp", "[5] BTC"],
        *["[$19]⁹⁹", "[$3]\ufffd0", "[$5] mill", "[€5] Millionen", "[5] Mrd. €", "[Rs 5] L", "[十]来万元"],
        *["[$5] (in millions)", "[$5] ('000)", "[5] bitcoin", "[fifty] kopecks", "[500]盾", "2 @ [$50]", "[$50] ea."],
        *["limited to [$50]", "[$50] at a minimum", "[$50] by the hour", "[500元]开外"],
        *["half [a million dollars]", "a few [hundred dollars]", "10% of [$300]", "3 x [$5]", "two [$50] notes"],
        *["no less than a total of [$300]", "[$300] in cash or more", "[$300] monthly", "each was worth [$300]"],
        *[
            "超过[500元]",
            "[500元]以上",
            "300至[500元]",
            "每部价值[500元]",
            "[50元]一斤",
            "不足人民币[500元]",
            "数[千元]",
        ],
    ],
    "number": [
        "[5]th",
        "[5]k",
        "[3] or 4",
        "[two] thirds",
        "[10]⁶",
        "[2]³",
        "[1]½",
        "[one] point five",
        "[5] years or more",
        "[five] and three quarters",
    ],
    "quantity": [
        *["[5 feet] 3 inches", "5 feet, [3 inches]", "[1 hour] and a half", "5-[10 ml]", "[5 kW] h", "[3斤]半"],
        *["[5 ft] 3", "[1米]75", "[3斤]二两"],
    ],
    "date": [
        *["before [3 May 2019]", "two days after [3 May 2019]", "[3 May 2019] to 5 June", "3-[5 May 2019]"],
        *[
            "Last year, on [3 March]",
            "[3 March] two years ago",
            "去年春天，[3月3日]",
            "next [March]",
            "[tomorrow] week",
        ],
        *[
            "[2008]–10",
            "[1990]s",
            "[3 March] of that year",
            "In 2015, on [3 March]",
            "同年[3月3日]",
            "[2015年3月]至7月",
        ],
    ],
}
QUANTITIES = {
    **{"[5] kg of rice": (5, "kg"), "[5 m]m": (5, "mm"), "[5 mg]/kg": (5, "mg/kg"), "[40 m]²": (40, "m²")},
    **{"-[20 °C]": (-20, "°C"), "[37 degrees] Celsius": (37, "°C"), "[300千瓦]时": (300, "kWh")},
    **{"[5 kg] in a bag": (5, "kg"), "after 5 min, [3 ml] was": (3, "ml"), "[5 mg] daily": (5, "mg")},
}
DATES = {
    **dict.fromkeys(["[3 March] 2015", "[March 3], 2015", "2015年[3月3日]", "[3 March] '15."], "2015-03-03"),
    **dict.fromkeys(["since [3 May 2019]", "sentenced on [3 May 2019] to 5 years", "[2019年5月3日]前往"], "2019-05-03"),
    "on [3 May 2019], two years after the theft": "2019-05-03",
    **{"3 March [2015]": "2015", "the day before [yesterday]": "2020-03-13", "on [3 March] 19 men": "2020-03-03"},
}


@pytest.mark.parametrize(("text", "expected"), (MONEY | dict.fromkeys(UNCHANGED_300_DOLLARS, (300, "USD"))).items())
def test_money(text, expected):
    assert parse_marked(text, "money", currency="USD") == (*expected, None)


@pytest.mark.parametrize("text", ["[3] coins", "convicted [3] times", "three ([3]) days", "gave [3] men a lift"])
def test_a_count_is_not_changed_by_its_noun(text):
    assert parse_marked(text, "number") == (3, None, None)


@pytest.mark.parametrize(("text", "expected"), QUANTITIES.items())
def test_quantities(text, expected):
    assert parse_marked(text, "quantity") == (*expected, None)


@pytest.mark.parametrize(("text", "expected"), DATES.items())
def test_dates(text, expected):
    assert parse_marked(text, "date") == (None, None, expected)


@pytest.mark.parametrize(("kind", "text"), [(kind, text) for kind, texts in EMPTY.items() for text in texts])
def test_what_is_not_one_sure_value_stays_empty(kind, text):
    assert parse_marked(text, kind, currency="USD") is None
