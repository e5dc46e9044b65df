"""Which currencies a sign, a code or a name may stand for. All three are called marks here.

The marks come from Unicode's CLDR, by way of Babel.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from ..extras import import_extra
from .spelling import on_one_line

_LONGEST_MARK = 45
# Everyday spellings that CLDR lacks, each with the mark that it means. A key with capitals is read only in that case.
_OTHER_SPELLINGS = {
    **{"s$": "SGD", "c$": "CAD", "au$": "AUD", "US": "USD", "U.S": "USD", "HK": "HKD", "NZ": "NZD", "N": "NGN"},
    **{"u.s. dollar": "USD", "u.s. dollars": "USD", "united states dollars": "USD", "P": "PHP", "Php": "PHP"},
    **{"ksh": "KES", "kshs": "KES", "sh": "shilling", "shs": "shilling", "rs": "rupees", "bucks": "dollar"},
    **{"sterling": "GBP", "quid": "GBP", "rmb": "CNY", "renminbi": "CNY", "rouble": "ruble", "roubles": "ruble"},
    **{"lire": "lira", "TL": "TRY", "reais": "BRL", "cdn": "CAD", "deutsche marks": "DEM", "円": "JPY"},
    **{"美金": "USD", "港币": "HKD", "日币": "JPY", "台币": "TWD", "圆": "元", "块": "元", "块钱": "元"},
}
# Other codes are also read in lower case, but these are English words.
_CODES_THAT_ARE_WORDS = {
    "ALL",
    "BAM",
    "BOB",
    "COP",
    "CUP",
    "GEL",
    "MAD",
    "MOP",
    "PEN",
    "RON",
    "RUB",
    "SOS",
    "TOP",
    "TRY",
}
# 元 ends the Chinese names of many currencies, but on its own it stands for only these.
YUAN, _CALLED_YUAN = {"元", "圆", "块", "块钱", "角", "毛", "分"}, {"CNY", "TWD", "HKD", "MOP", "SGD"}
# These marks fit other currencies too, but one is meant unless the text or the schema names another.
_USUAL = {
    **dict.fromkeys(["£", "pound", "pounds", "p", "pence", "penny"], "GBP"),
    **dict.fromkeys(["rs", "rupee", "rupees", "paisa", "paise"], "INR"),
    **dict.fromkeys(YUAN, "CNY"),
    **{"R": "ZAR", "N": "NGN", "c$": "CAD"},
}
# Each coin has its share of the main unit, and the marks of the currencies that have it.
_COINS = {
    **dict.fromkeys(["cent", "cents", "¢"], ("0.01", ["$", "€"])),
    **dict.fromkeys(["p", "pence", "penny"], ("0.01", ["£"])),
    **dict.fromkeys(["paisa", "paise"], ("0.01", ["rupees"])),
    **dict.fromkeys(["角", "毛"], ("0.1", ["元"])),
    "分": ("0.01", ["元"]),
}


class Mark(NamedTuple):
    key: str  # as the table of marks spells it
    start: int
    end: int

    @property
    def share(self) -> Decimal:
        """How much of the main unit it is. That is less than 1 for a coin."""
        return Decimal(_COINS[self.key][0] if self.key in _COINS else 1)

    @property
    def is_initial(self) -> bool:
        """Whether it is a single capital, such as the R of R450. A letter alone could be many things."""
        return len(self.key) == 1 and self.key.isupper()

    @property
    def is_abbreviation(self) -> bool:
        return self.key.upper() in _tender() or self.key in ("rmb", "ksh", "kshs", "shs")

    @property
    def is_nationality(self) -> bool:
        return f"{self.key} dollar" in _marks()


def mark_from(text: str, start: int) -> Mark | None:
    """The longest mark that begins at this offset."""
    ends = range(min(start + _LONGEST_MARK, len(text)), start, -1)
    return next(filter(None, (_mark(text, start, end) for end in ends)), None)


def mark_until(text: str, end: int) -> Mark | None:
    """The longest mark that ends at this offset."""
    return next(filter(None, (_mark(text, start, end) for start in range(max(end - _LONGEST_MARK, 0), end))), None)


def candidates(marks: Sequence[Mark]) -> set[str]:
    """The currencies that fit all of these marks. There must be at least one mark."""
    return set.intersection(*(_marks()[mark.key] for mark in marks))


def choose_currency(marks: Sequence[Mark], default: str | None) -> str | None:
    """The one currency that the marks mean. The schema's `default` applies where it fits them."""
    if not marks:
        return default
    fitting = candidates(marks)
    if default in fitting and (default in _CALLED_YUAN or not all(mark.key in YUAN for mark in marks)):
        return default
    # A country's currency stands for its forerunners of the same name. A code begins with its country's two letters.
    countries = {code[:2] for code in fitting & _in_use()}
    chosen = {code for code in fitting if code in _in_use() or code[:2] not in countries}
    if len(chosen) > 1 or all(mark.is_initial for mark in marks):
        chosen = {code for code in chosen if any(_USUAL.get(mark.key) == code for mark in marks)}
    return chosen.pop() if len(chosen) == 1 else None


def currency_code(name: str) -> str | None:
    """The ISO 4217 code for a code or a name, such as CNY for RMB."""
    if import_extra("babel.numbers", extra="values").is_currency(name.upper()):
        return name.upper()
    mark = _mark(name, 0, len(name))
    return choose_currency([mark], None) if mark else None


def _mark(text: str, start: int, end: int) -> Mark | None:
    written = text[start:end]
    key = written if written in _marks() else written.lower()
    if key not in _marks() or _is_inside_word(text, start) or _is_inside_word(text, end):
        return None
    if key.upper() in _tender() and written not in (key.lower(), key.upper(), key.title()):
        return None  # GBp is pence, not pounds
    return Mark(key, start, end)


def _is_inside_word(text: str, offset: int) -> bool:
    return offset > 0 and bool(re.fullmatch("[A-Za-zÀ-ɏ]{2}", text[offset - 1 : offset + 1]))


@cache
def _marks() -> dict[str, set[str]]:
    """The currencies of each mark. A key in lower case is read in any case, and any other only as it is written."""
    marks = defaultdict(set)
    for code in _tender():
        for mark in _marks_of(code):
            marks[on_one_line(mark).strip(" .\u200f")].add(code)
    for spelling, mark in _OTHER_SPELLINGS.items():
        marks[spelling] |= marks[mark]
    marks["$"] |= marks["dollar"]
    del marks["gold"], marks["golds"]  # only "Zimbabwean gold" is money
    marks["rs"] |= marks.pop("Rs", set())
    for coin, (_, main_units) in _COINS.items():
        marks[coin] = set().union(*(marks[mark] for mark in main_units))
    return {mark: codes for mark, codes in marks.items() if mark}


def _marks_of(code: str) -> Iterator[str]:
    babel, numbers = import_extra("babel", extra="values"), import_extra("babel.numbers", extra="values")
    yield code
    if code in _in_use() and code not in _CODES_THAT_ARE_WORDS:
        yield code.lower()
    for count in (1, 2):
        name = re.sub(r" \(.*", "", numbers.get_currency_name(code, count, "en")).lower()
        if name != code.lower():  # Babel gives the code where it knows no name
            for spelling in (name, name.split()[-1]):  # "Kenyan shillings", and "shillings"
                yield from {spelling, spelling.removesuffix("s") + "s"}
        if code in _in_use() and name.endswith(" dollar") and code != "USD":
            yield name.removesuffix(" dollar")  # as in "$300 Canadian"
    yield (chinese := numbers.get_currency_name(code, locale="zh"))
    if chinese.endswith("元") or code in ("CNY", "TWD"):
        yield "元"
    # "und" stands for the main language of the code's country.
    for locale in ("en", "en_001", f"en_{code[:2]}", f"und_{code[:2]}"):
        try:
            symbol = numbers.get_currency_symbol(code, babel.Locale.parse(locale))
        except babel.UnknownLocaleError:
            continue
        yield symbol if symbol.rstrip(".").isalpha() else symbol.lower()  # "Ft" is the forint, and "ft" is not


@cache
def _tender() -> dict[str, bool]:
    """Every currency that is or was legal tender, and whether it still is."""
    by_country = import_extra("babel.core", extra="values").get_global("territory_currencies")
    tender: dict[str, bool] = {}
    for code, _, end, is_tender in (entry for entries in by_country.values() for entry in entries):
        if is_tender:
            tender[code] = tender.get(code, False) or not end
    return tender


@cache
def _in_use() -> set[str]:
    return {code for code, is_in_use in _tender().items() if is_in_use}
