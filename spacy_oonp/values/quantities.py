"""A number and its unit. A known unit gets one symbol, any other stays as written, and none is converted."""

import re

from ..ontology.elements import Parsed
from .fillers import AFTER_AMOUNT, is_filler
from .numbers import CHINESE_DIGITS, as_json, find_amounts, take_sign
from .qualifiers import qualifies_from_behind
from .units import is_one_unit, symbol_of

# 5千克 is 5 kg, although 5千 alone is 5,000. In 一万五千米, though, 千 belongs to the number.
KILO = rf"(?<![万亿][0-9{CHINESE_DIGITS}])千(?=[克米瓦卡焦帕赫伏]|字节)"
_ASIDE = re.compile(r"(.+?) ?\(([^()]+)\)\.?")
_PER = re.compile("/| per (?!cent)|每", re.IGNORECASE)
# These stand where a unit would, but make another number of the one before them, or none.
_NO_UNIT = re.compile(
    r"[半几或至到成折倍]|以[上下内]|^(?:st|nd|rd|th|ish|odd|k|mn|mln|bn|grand|halves|thirds?|quarters?|[a-z]+ths?"
    r"|an?|and|or|of|to|per|by|at|for)$"
)


def parse_quantity(text: str, *, decimal_mark: str | None) -> Parsed:
    """Brackets may hold the same quantity again, as in "ten percent (10%)"."""
    if match := _ASIDE.fullmatch(text):
        main, aside = (parse_quantity(part, decimal_mark=decimal_mark) for part in match.groups())
        return main if main == aside else Parsed()
    text = re.sub("百分之(.+)", r"\1%", text)
    # The placeholder has the same length as 千, so offsets fit both texts.
    if not (amounts := find_amounts(re.sub(KILO, "_", text), decimal_mark=decimal_mark)):
        return Parsed()
    value, start, end = amounts[0]
    sign, before = take_sign(text[:start])
    if value is None or not is_filler(before) or (number := as_json(sign * value)) is None:
        return Parsed()
    after = text[end:]
    if is_filler("", after):
        return Parsed(number)
    if re.match(r"K\b", after):  # 5K may be 5,000, whereas 5 K is a temperature
        return Parsed()
    written = re.sub(rf"^(?:[ 余多]+|-)|(?:{AFTER_AMOUNT.pattern})+$", "", after, flags=re.IGNORECASE)
    parts = [_unit(part.strip()) for part in _PER.split(written)]
    return Parsed(number, "/".join(filter(None, parts))) if all(parts) else Parsed()


def _unit(written: str) -> str | None:
    """None if this is not one unit."""
    if symbol := symbol_of(written):
        return symbol
    is_other_word = _NO_UNIT.search(written if len(written) == 1 else written.lower()) or qualifies_from_behind(written)
    has_number = bool(find_amounts(written.rstrip("23"), decimal_mark=None))
    return written if is_one_unit(written) and not is_other_word and not has_number else None
