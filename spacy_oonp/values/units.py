"""One symbol for each unit that we know. Pint reads their English names, and CLDR gives the Chinese ones."""

from functools import cache, lru_cache
from typing import Any

import regex

from ..extras import import_extra
from ..text.scripts import HAN

# Pint reads nearly any word as a unit, "cats" as centi-atmospheres and "pcs" as parsecs, so only these are trusted.
# Their symbols are given here because Pint's differ between its versions.
_SMALL = {"": "", "pico": "p", "nano": "n", "micro": "\xb5", "milli": "m"}
_LARGE = {"": "", "kilo": "k", "mega": "M", "giga": "G", "tera": "T"}
_PREFIXED = [
    ({"meter": "m", "gram": "g", "liter": "l"}, _SMALL | {"centi": "c", "deci": "d", "kilo": "k"}),
    ({"second": "s", "mole": "mol", "molar": "M"}, _SMALL),
    ({"watt": "W", "watt_hour": "Wh", "joule": "J", "hertz": "Hz", "pascal": "Pa", "byte": "B"}, _LARGE),
    ({"volt": "V", "ampere": "A", "calorie": "cal"}, {"": "", "milli": "m", "kilo": "k"}),
]
_SYMBOLS = {
    prefix + unit: letter + symbol
    for units, prefixes in _PREFIXED
    for unit, symbol in units.items()
    for prefix, letter in prefixes.items()
} | {
    **{"minute": "min", "hour": "h", "day": "d", "week": "week", "month": "month", "year": "year"},
    **{"inch": "in", "foot": "ft", "yard": "yd", "mile": "mi", "hectare": "ha", "acre": "acre", "gallon": "gal"},
    **{"pound": "lb", "ounce": "oz", "metric_ton": "t", "percent": "%", "revolutions_per_minute": "rpm"},
    **{"degree_Celsius": "°C", "degree_Fahrenheit": "°F"},
}
_OTHER_SPELLINGS = {
    **{"公斤": "kg", "千米": "km", "吨": "t", "千瓦时": "kWh", "千帕": "kPa", "千伏": "kV", "年": "year", "秒": "s"},
    **{"degrees celsius": "°C", "degrees c": "°C", "° c": "°C", "degrees fahrenheit": "°F", "degrees f": "°F"},
    **{"° f": "°F", "per cent": "%", "kms": "km", "kgs": "kg", "kilo": "kg", "kilos": "kg", "wk": "week"},
    **{"wks": "week", "kwh": "kWh", "kw": "kW"},
}
_POWERS = {"2": "²", "square": "²", "sq": "²", "3": "³", "cubic": "³"}
_UNIT = regex.compile(
    rf"(?:(?P<power>square|sq|cubic)\.? )?(?P<name>[^\W\d{HAN}]+|°[a-z]?|%|[{HAN}]{{1,4}})(?:\^?(?P<power>[23]))?",
    regex.IGNORECASE,
)


def is_one_unit(written: str) -> bool:
    """Whether the text has the form of a unit, be it known or not."""
    return bool(_UNIT.fullmatch(written))


@lru_cache(maxsize=2**14)
def symbol_of(written: str) -> str | None:
    """None if the unit is not a known one."""
    if not (match := _UNIT.fullmatch(_OTHER_SPELLINGS.get(written.lower()) or _chinese_units().get(written, written))):
        return None
    symbol = _read(match["name"])
    return symbol and symbol + _POWERS.get((match["power"] or "").lower(), "")


def are_parts_of_one_measure(one: str, other: str) -> bool:
    """Whether these are different units of one dimension, as in "5 feet 3 inches"."""
    first, second = symbol_of(one.strip(" -")), symbol_of(other.strip(" -"))
    if not first or not second or first == second:
        return False
    return bool(_registry().Unit(first).dimensionality == _registry().Unit(second).dimensionality)


def _read(name: str) -> str | None:
    if name == "a":  # Pint's symbol for a year, but far more often the article
        return None
    readings = _registry().parse_unit_name(name)
    if not readings and not _case_matters(name):
        readings = _registry().parse_unit_name(name.lower())
    for prefix, unit, _ in readings:
        if prefix + unit in _SYMBOLS:
            return _SYMBOLS[prefix + unit]
    # A rarer unit is trusted only if it is spelled out, and then "3 cups" and "1 cup" share its name.
    return next((unit for prefix, unit, _ in readings if not prefix and name.lower() in (unit, f"{unit}s")), None)


def _case_matters(name: str) -> bool:
    """Whether lower case could make another unit of it. NM is not nm, and a Calorie is a thousand calories."""
    return name.lower().startswith("cal") or (len(name) <= 2 and name[0] in "MNP")


@cache
def _registry() -> Any:
    return import_extra("pint", extra="values").UnitRegistry()


@cache
def _chinese_units() -> dict[str, str]:
    """Pint's name for each Chinese name."""
    patterns = import_extra("babel", extra="values").Locale("zh").unit_display_names
    # CLDR's keys begin with a dimension, as in "energy-kilowatt-hour".
    chinese = {key.partition("-")[2]: names.get("long") for key, names in patterns.items()}
    names = {unit.removeprefix("degree_").lower().replace("_", "-"): unit for unit in _SYMBOLS}
    names |= {f"{power}-{unit}": f"{power} {unit}" for power in ("square", "cubic") for unit in ("meter", "kilometer")}
    return {chinese[name]: unit for name, unit in names.items() if chinese.get(name)}
