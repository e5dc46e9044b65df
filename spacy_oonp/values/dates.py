"""A date in ISO 8601, as precise as its text: 2019-05-03, 2019-05 or 2019."""

import re
from contextlib import suppress
from datetime import date

from ..extras import import_extra
from .numbers import CHINESE_DIGITS, ORDINAL, read_ordinal
from .relative_dates import WEEKDAY, count_from, full_year, nearby_day, nearby_year, weekday_number

MONTH = (
    "(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH_NUMBERS = {name: number for number, name in enumerate(_MONTHS, 1)}
DAY = r"[0-9]{1,2}(?:st|nd|rd|th| (?:st|nd|rd|th)\b)?"  # a raised ending is often set apart from its digits
OF_MONTH = "(?: day)? of "
BEFORE_YEAR = "(?: ?, ?| | of )"

_AROUND = re.compile(
    r"^(?:(?:(?:on|in) or (?:about|around)|on|in|about|around|dated|as of|the) |this (?=[0-9])|于|约)+|[ .,。]+$"
)
_TIME_OF_DAY = re.compile(
    r"(?:,? (?:at )?|t)(?:[0-9]{1,2}(?::[0-9]{2})+(?:\.[0-9]+)?(?: ?[ap]\.?m)?|[0-9]{1,2} ?[ap]\.?m)"
    r"(?: ?(?:z|utc|gmt|[-+][0-9]{2}:?[0-9]{2}))?$"
    r"|(?<=[日号天])(?:凌晨|早上|[上中下]午|傍晚|晚上?|夜[间里]?)?(?:[0-9]+[时点:](?:[0-9]+分?|半)?)?(?:许|左右)?$"
)
_CHINESE = re.compile(r"(?:([0-9]{4})年)?(?:([0-9]{1,2})月份?(?:([0-9]{1,2})[日号]|[初底]|[上中下]旬)?)?")
_NAMED = re.compile(
    rf"(?:(?P<weekday>{WEEKDAY})\.?,? (?:the )?)?(?:(?P<day>{DAY})(?:[ -]|{OF_MONTH})?)?(?P<month>{MONTH})\.?"
    rf"(?(day)|(?: (?:the )?(?P<later_day>{DAY})\b)?)(?:(?:{BEFORE_YEAR}|-)?(?P<year>[12][0-9]{{3}}))?"
)
_SHORT_YEAR = re.compile(rf"([0-9]{{1,2}})([-/ ]?)({MONTH})\2'?([0-9]{{2}})")  # 31-Oct-74


def parse_date(text: str, *, order: str | None = None, today: date | None = None) -> str | None:
    """`order` is "dmy", "mdy" or "ymd". `today` is the date that "yesterday" and "3 May" count from."""
    text = _TIME_OF_DAY.sub("", _AROUND.sub("", _with_digits(text.lower())))
    if re.fullmatch(r"[0-9]+(?:([-/.]) ?[0-9]+(?:\1 ?[0-9]+)?)?", text):
        return _from_digits(text, order, today)
    if text and (match := _CHINESE.fullmatch(text)):
        year, month, day = (None if part is None else int(part) for part in match.groups())
        return _write(year, month, day, today)
    if match := _NAMED.fullmatch(text):
        return _from_names(match, today)
    if match := _SHORT_YEAR.fullmatch(text):
        day, year = map(int, match.group(4, 1) if order == "ymd" else match.group(1, 4))
        return _write(full_year(year, today or date.today()), _MONTH_NUMBERS[match[3][:3]], day)
    if today and (match := re.fullmatch("([0-9]{1,2})[日号]", text)):
        found = nearby_day(int(match[1]), today)
        return found.isoformat() if found else None
    return count_from(today, text) if today else None


def _with_digits(text: str) -> str:
    def digits(match: re.Match[str]) -> str:
        if len(match[0]) == 2 and "十" not in match[0]:  # 五六 is "five or six"
            return match[0]
        with suppress(LookupError, ValueError):
            return str(import_extra("cn2an", extra="values").cn2an(match[0], "normal"))
        return match[0]

    text = re.sub(f"{ORDINAL}(?={OF_MONTH})", lambda match: str(read_ordinal(match[0])), text)
    text = re.sub(f"[{CHINESE_DIGITS}十]+", digits, text)
    return text if text.isascii() else text.replace(" ", "")


def _from_names(match: re.Match[str], today: date | None) -> str | None:
    written_day = match["day"] or match["later_day"]
    day = int(written_day.rstrip(" stndrh")) if written_day else None
    found = _write(int(match["year"]) if match["year"] else None, _MONTH_NUMBERS[match["month"][:3]], day, today)
    if found and match["weekday"]:  # if the weekday does not fit, then it or the date is wrong
        return found if day and date.fromisoformat(found).weekday() == weekday_number(match["weekday"]) else None
    return found


def _from_digits(text: str, order: str | None, today: date | None) -> str | None:
    parts = re.findall("[0-9]+", text)
    lengths, numbers = [len(part) for part in parts], [int(part) for part in parts]
    if lengths == [8]:
        return _write(numbers[0] // 10000, numbers[0] // 100 % 100, numbers[0] % 100)
    if lengths[0] == 4 and max(lengths[1:], default=0) <= 2:
        if len(parts) == 2 and "." not in text and _may_be_years(*parts):
            return None
        year, month, day = [*numbers, None, None][:3]
        return _write(year, month, day)
    if len(parts) == 2 and lengths[1] == 4:
        return _write(numbers[1], numbers[0], None)
    if len(parts) == 3 and lengths[2] == 4:
        first, second, year = numbers
        readings = {"dmy": _write(year, second, first), "mdy": _write(year, first, second)}
        possible = set(readings.values()) - {None}
        return possible.pop() if len(possible) == 1 else readings.get(order or "")
    if len(parts) == 3 and max(lengths) == 2:
        return _with_short_year(parts, order, today or date.today())
    return None


def _with_short_year(parts: list[str], order: str | None, today: date) -> str | None:
    """Without an order, the date is read only if a single one fits, as in 04/18/01."""
    readings = set()
    for tried in [order] if order else ["dmy", "mdy", "ymd"]:
        named = dict(zip(tried, parts))
        year, month, day = (int(named[part]) for part in "ymd")
        if len(named["y"]) == 2 and _write(2000 + year, month, day):
            readings.add(_write(full_year(year, today), month, day))
    return readings.pop() if len(readings) == 1 else None


def _may_be_years(year: str, ending: str) -> bool:
    """Whether the ending could be that of a year soon after the first, as in 2008-10, 1998/02 and 2018-9."""
    if len(ending) == 1:
        return ending > year[-1]
    return 0 < (int(ending) - int(year)) % 100 <= 12


def _write(year: int | None, month: int | None, day: int | None, today: date | None = None) -> str | None:
    """With `today`, a missing year is filled in if the date then lies close to it."""
    if year is None and today and month:
        year = nearby_year(month, day, today)
    if year is None or not 1000 <= year < 3000:
        return None
    try:
        found = date(year, 1 if month is None else month, 1 if day is None else day)
    except (OverflowError, ValueError):
        return None
    return found.isoformat()[: 4 if month is None else 7 if day is None else 10]
