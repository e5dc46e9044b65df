"""Find the amounts in a text: digits, English words or Chinese numerals."""

import re
from decimal import Decimal
from math import prod
from typing import NamedTuple

from ..extras import import_extra
from ..ontology.elements import Parsed
from .fillers import is_filler

CHINESE_DIGITS = "零〇一二两三四五六七八九壹贰叁肆伍陆柒捌玖"
CHINESE_SCALES = "十百千万亿拾佰仟"
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7}
_SCALES |= {"billion": 10**9, "trillion": 10**12, "lac": 10**5}
# These are read only in money. Elsewhere, 5 m is a length.
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mm": 10**6, "mn": 10**6, "mln": 10**6, "mil": 10**6, "mio": 10**6}
_SHORT_SCALES |= {"cr": 10**7, "b": 10**9, "bn": 10**9, "bln": 10**9, "tn": 10**12, "trn": 10**12}

SCALE = f"(?:{'|'.join(_SCALES)})"
SHORT_SCALE = f"(?:{'|'.join(_SHORT_SCALES)})"
NUMBER_WORD = (
    "(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    "|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million|billion|trillion)"
)
ORDINAL = (
    r"\b(?:(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty[ -]?)?"
    "(?:first|second|third|(?:four|fif|six|seven|eigh|nin)th)"
    r"|(?:ten|eleven|twelf|(?:thir|four|fif|six|seven|eigh|nine)teen|twentie|thirtie)th)\b"
)
IN_WORDS = f"(?:{NUMBER_WORD}|{SCALE}s?)+"  # several in a row, where a hyphen was lost at the end of a line
CHINESE_NUMERAL = f"[{CHINESE_DIGITS}{CHINESE_SCALES}]"
CHINESE_COUNT = f"[0-9{CHINESE_DIGITS}十]{{1,4}}"  # a small number, such as that of a day
AFTER_NUMBER = (
    rf"(?<=(?:[0-9]|{CHINESE_NUMERAL})[余多]?|\b{IN_WORDS}|[0-9]{SHORT_SCALE}|half)"  # needs `regex`, not `re`
)
_DIGITS = r"(?:[0-9]+(?:[.,][0-9]+|[ '][0-9]{3}(?![0-9]))*|(?<![a-z.])\.[0-9]+)"
_AMOUNT = re.compile(
    rf"(?P<chinese>(?:{_DIGITS} ?[余多]?(?=[{CHINESE_SCALES}])|[{CHINESE_DIGITS}十拾])"
    rf"(?:[0-9{CHINESE_DIGITS}{CHINESE_SCALES}]|点(?=[0-9{CHINESE_DIGITS}])|[余多](?=[万亿]))*)"
    r"|(?:(?P<fraction>(?:[0-9]+ )?[1-9]/(?:[2-9]|10|16)(?![0-9]))"
    rf"|(?P<digits>{_DIGITS})(?:(?:e| ?[x×] ?10\^)(?P<power>[-+]?[0-9]{{1,2}})(?![0-9]))?"
    rf"|\b(?P<words>(?:{NUMBER_WORD}|an?(?= {SCALE}))(?:(?:,? |-| and ){NUMBER_WORD})*)\b(?P<half> and a half)?)"
    rf"(?P<scales>(?:[ -]?{SCALE}s?\b)*)",
    re.IGNORECASE,
)
_SHORT_SCALE = re.compile(rf" ?({SHORT_SCALE})\b", re.IGNORECASE)
_SIGN = re.compile(r"(?<![a-z.])(?:[-+负]|minus |negative )(?=[^\s0-9]{0,3}$)", re.IGNORECASE)
# Two digits in a row give a range: 七八 is "seven or eight". At the end of a numeral, 两 is a weight.
_CHINESE_RANGE = re.compile(rf"^[{CHINESE_DIGITS}]{{2}}$|(?![零〇])[{CHINESE_DIGITS}]{{2}}[{CHINESE_SCALES}]|(?<=.)两$")


class Amount(NamedTuple):
    value: Decimal | None  # None if it is not one number, as in 1,2,3
    start: int
    end: int


def parse_number(text: str, *, decimal_mark: str | None) -> Parsed:
    amounts = find_amounts(text, decimal_mark=decimal_mark)
    if len(amounts) != 1:
        return Parsed()
    ((value, start, end),) = amounts
    sign, before = take_sign(text[:start])
    return Parsed(as_json(sign * value)) if value is not None and is_filler(before, text[end:]) else Parsed()


def find_amounts(text: str, *, decimal_mark: str | None, is_money: bool = False) -> list[Amount]:
    amounts = []
    for match in _AMOUNT.finditer(text):
        scales = [_SCALES[word.lower()] for word in re.findall(SCALE, match["scales"] or "", re.IGNORECASE)]
        end = match.end()
        if is_money and match["digits"] and not scales and (short := _SHORT_SCALE.match(text, end)):
            scales, end = [_SHORT_SCALES[short[1].lower()]], short.end()
        if match["chinese"]:
            value = _read_chinese(match["chinese"], decimal_mark)
        elif match["words"]:
            value = _read_words(match["words"].lower(), has_half=bool(match["half"]))
        elif match["fraction"]:
            *whole, above, below = map(Decimal, re.split("[ /]", match["fraction"]))
            value = sum(whole) + above / below if above < below else None  # 5/3 is more likely a date or a score
        else:
            value = _read_digits(match["digits"], decimal_mark, is_price=is_money and not scales)
            value = value and value.scaleb(int(match["power"] or 0))
        amounts.append(Amount(value and value * prod(scales), match.start(), end))
    return amounts


def read_ordinal(words: str) -> int | None:
    spaced = re.sub("(?<=ty)[ -]?", " ", words.lower())
    return import_extra("number_parser", extra="values").parse_ordinal(spaced, language="en")


def take_sign(before: str) -> tuple[int, str]:
    """From the text before an amount, its sign as 1 or -1 and the rest. A sign may precede the currency, as in -£5."""
    if not (match := _SIGN.search(before)):
        return 1, before
    return 1 if match[0] == "+" else -1, before[: match.start()] + before[match.end() :]


def as_json(value: Decimal) -> int | float | None:
    """None for a number so long that a float would change its last digits."""
    if abs(value) < 2**53:
        return int(value) if value == int(value) else float(value)
    return float(value) if Decimal(repr(float(value))) == value else None


def _read_chinese(text: str, decimal_mark: str | None) -> Decimal | None:
    text = re.sub("[余多 ]", "", text)
    if _CHINESE_RANGE.search(text):
        return None
    # cn2an cannot read a decimal before a scale, as in 1.5万 and 一点五万.
    if match := re.fullmatch(rf"([0-9.,']+)([{CHINESE_SCALES}]+)|(.+点[^{CHINESE_SCALES}]+)([万亿]+)", text):
        value = _read_digits(match[1], decimal_mark) if match[1] else _read_chinese(match[3], None)
        return value and value * prod(_read_chinese(f"一{scale}", None) or 0 for scale in match[2] or match[4])
    cn2an = import_extra("cn2an", extra="values")
    try:
        return Decimal(str(cn2an.cn2an(text, "smart")))
    except (LookupError, ValueError):
        return None


def _read_words(words: str, *, has_half: bool) -> Decimal | None:
    words = re.sub(r"^an?\b", "one", words)
    # The library would add up "twenty and five", which is a pair of numbers.
    if re.search(r"(?<!hundred)(?<!thousand)(?<!illion)(?:,| and)", words):
        return None
    value = import_extra("number_parser", extra="values").parse_number(words, language="en")
    if value is None or (has_half and value >= 100):  # "a million and a half"
        return None
    return value + Decimal("0.5" if has_half else 0)


def _read_digits(text: str, decimal_mark: str | None, *, is_price: bool = False) -> Decimal | None:
    """Where either mark could be the decimal one, as in 1,250, it is the point. A price of 1.250 stays open."""
    point, comma = _read_marked(text, ".", ","), _read_marked(text, ",", ".")
    if point is None or comma is None or decimal_mark == "comma":
        return point if comma is None else comma
    return None if is_price and "." in text and not decimal_mark else point


def _read_marked(text: str, mark: str, separator: str) -> Decimal | None:
    whole, has_mark, decimals = text.partition(mark)
    groups = re.sub(f"[ '{separator}]", ",", whole)
    # Digits are grouped in threes, or in twos before the last three as in India.
    fits = re.fullmatch(r"[0-9]*|[1-9][0-9]{0,2}(,[0-9]{3})+|[1-9][0-9]?(,[0-9]{2})+,[0-9]{3}", groups)
    if not fits or (has_mark and not decimals.isdigit()):
        return None
    return Decimal(f"{groups.replace(',', '')}.{decimals or 0}")
