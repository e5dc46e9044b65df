"""Dates that count from the day of the record: "yesterday", and those that lack a month, a year or a century."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Any

from ..extras import import_extra

WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b"
_LENGTHS = {"year": 4, "month": 7, "day": 10, "week": 10}
# "Two days later" counts from a day in the story, not from the record's date, so it is not among these.
_RELATIVE = re.compile(
    r"today|tomorrow|(?:day before )?yesterday|(?:last|this|next) (?:month|year)"
    r"|(?:[0-9]+|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve) (?:day|week|month|year)s? ago"
    r"|[今昨前明后]天|[今去明]年|[上下]个?月|本月|[0-9]+(?:天|周|个月|年)前"
)
_CHINESE_WEEKDAY = re.compile("([上本这下])个?(?:周|星期)([1-6日天])")
RELATIVE_DATE = f"{_RELATIVE.pattern}|{_CHINESE_WEEKDAY.pattern}|(?:last|next) {WEEKDAY}|[今昨明]日"


def count_from(today: date, text: str) -> str | None:
    """The date in ISO 8601 that a text such as "two days ago" or "last Tuesday" means."""
    if match := _CHINESE_WEEKDAY.fullmatch(text):
        weeks = {"上": -1, "下": 1}.get(match[1], 0)
        weekday = int(match[2]) if match[2].isdigit() else 7
        return (today + timedelta(weeks=weeks, days=weekday - today.isoweekday())).isoformat()
    if match := re.fullmatch(f"(last|next) ({WEEKDAY})", text):
        direction = 1 if match[1] == "next" else -1
        days = direction * (weekday_number(match[2]) - today.weekday()) % 7 or 7
        return (today + timedelta(days=direction * days)).isoformat()
    text = re.sub("(?<=[今昨明])日", "天", text)
    if not _RELATIVE.fullmatch(text):
        return None
    found = _parser(today).get_date_data(text)
    return found.date_obj and found.date_obj.isoformat()[: _LENGTHS[found.period]]


def weekday_number(name: str) -> int:
    """Monday is 0."""
    return ("mon", "tue", "wed", "thu", "fri", "sat", "sun").index(name[:3])


def nearby_year(month: int, day: int | None, today: date) -> int | None:
    """The year of a date that names none. If the date is far from today, it could as well be past as to come."""
    for year in (today.year, today.year - 1, today.year + 1):
        with suppress(ValueError):
            days_ago = (today - date(year, month, day or min(today.day, 28))).days
            if -31 <= days_ago <= (183 if year == today.year else 92):
                return year
    return None


def nearby_day(day: int, today: date) -> date | None:
    """The date of a day that names no month: within a week of today, or up to three weeks back in its month."""
    dates = (today - timedelta(days=days_ago) for days_ago in range(-7, 22))
    near = (found for found in dates if found.month == today.month or abs((today - found).days) <= 7)
    return next((found for found in near if found.day == day), None)


def full_year(ending: int, today: date) -> int | None:
    """The year that ends in two digits. One that would lie 2 to 10 years ahead could be in either century."""
    years_ahead = (ending - today.year) % 100
    if years_ahead <= 1:
        return today.year + years_ahead
    return None if years_ahead <= 10 else today.year + years_ahead - 100


@lru_cache(maxsize=16)
def _parser(today: date) -> Any:
    settings = {"RELATIVE_BASE": datetime.combine(today, time(12))}
    return import_extra("dateparser.date", extra="values").DateDataParser(["en", "zh"], settings=settings)
