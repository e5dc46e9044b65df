"""A number and its unit. A unit that we know gets one symbol, any other stays as written, and none is converted."""

import re
from functools import cache
from typing import Any

import regex

from ..extras import import_extra
from ..ontology.elements import Parsed
from ..text.scripts import HAN
from .numbers import as_json, find_amounts, take_sign
from .spelling import is_filler

# Pint reads nearly any word as a unit, "cats" as centi-atmospheres and "pcs" as parsecs. Only these are trusted.
_SMALL = ["", "pico", "nano", "micro", "milli"]
_LARGE = ["", "kilo", "mega", "giga", "tera"]
_PREFIXES = {
    **dict.fromkeys(["meter", "gram", "liter"], (*_SMALL, "centi", "deci", "kilo")),
    **dict.fromkeys(["second", "mole", "molar"], _SMALL),
    **dict.fromkeys(["watt", "watt_hour", "joule", "hertz", "pascal", "byte"], _LARGE),
    **dict.fromkeys(["volt", "ampere", "calorie"], ("", "milli", "kilo")),
}
_TRUSTED = {prefix + unit for unit, prefixes in _PREFIXES.items() for prefix in prefixes} | {
    *("minute", "hour", "day", "week", "month", "inch", "foot", "yard", "mile", "hectare", "acre", "pound", "ounce"),
    *("metric_ton", "gallon", "percent", "degree_Celsius", "degree_Fahrenheit", "revolutions_per_minute"),
}
_ALSO = {"公斤": "kg", "公里": "km", "千米": "km", "吨": "t", "degrees celsius": "°C", "degrees c": "°C", "° c": "°C"}
_ALSO |= {"degrees fahrenheit": "°F", "degrees f": "°F", "per cent": "%", "个月": "month"}
_WORD = regex.compile(rf"(?:(square|cubic) )?([^\W\d{HAN}]+|°[a-z]?|%|[{HAN}]{{1,4}})(?:\^?([23]))?", re.IGNORECASE)
_POWERS = {"2": "²", "square": "²", "3": "³", "cubic": "³"}
# These make a bound or another amount of the number before them.
_NO_UNIT = re.compile("[半几或至到]|以[上下内]|^(st|nd|rd|th|s|plus|max|halves|thirds?|quarters?|fifths?|tenths?)$")


def parse_quantity(text: str, *, decimal_mark: str | None) -> Parsed:
    text = re.sub("百分之(.+)", r"\1%", text)
    text = re.sub(r"(?<![万亿])(千[克米瓦卡])", r" \1", text)  # 5千克 is 5 kg, where 5千 alone would be 5,000
    if not (amounts := find_amounts(re.sub(" 千", " _", text), decimal_mark=decimal_mark)):
        return Parsed()
    value, start, end = amounts[0]
    value, before = take_sign(value, text[:start])
    written = re.sub(r"^[ \-余多]+|(左右|[ .])+$", "", text[end:])
    if value is None or not is_filler(before):
        return Parsed()
    if not written:
        return Parsed(as_json(value))
    parts = [_symbol(part.strip()) for part in re.split("/| per (?!cent)|每", written)]
    return Parsed(as_json(value), "/".join(filter(None, parts))) if all(parts) else Parsed()


def _symbol(written: str) -> str | None:
    """None if this is not one unit."""
    name = _ALSO.get(written.lower()) or _chinese_units().get(written, written)
    if not (match := _WORD.fullmatch(name)):
        return None
    power = _POWERS.get((match[1] or match[3] or "").lower(), "")
    for spelling in (match[2], match[2].lower()):
        for prefix, unit, _ in _registry().parse_unit_name(spelling):
            if prefix + unit in _TRUSTED:
                return _registry().get_symbol(prefix + unit) + power
    return None if _NO_UNIT.search(written) or find_amounts(written, decimal_mark=None) else written


@cache
def _registry() -> Any:
    return import_extra("pint", extra="values").UnitRegistry()


@cache
def _chinese_units() -> dict[str, str]:
    """Pint's name for each Chinese one, as CLDR gives them."""
    units = import_extra("babel.units", extra="values")
    names = {unit.removeprefix("degree_").lower().replace("_", "-"): unit for unit in sorted(_TRUSTED)}
    names |= {f"{power}-{unit}": f"{power} {unit}" for power in ("square", "cubic") for unit in ("meter", "kilometer")}
    found = {}
    for name, unit in names.items():
        try:
            found[units.get_unit_name(name, locale="zh")] = unit
        except units.UnknownUnitError:
            continue
    return found
