"""Where a value may begin and end in a text: not inside a word, and not inside a number."""

import regex

from .scripts import HAN, SPACED_LETTER

_INSIDE_WORD = regex.compile(rf"(?<={SPACED_LETTER}){SPACED_LETTER}|\p{{M}}")
# An amount may touch its currency, as in USD300. Before a Han word, the letters cannot be part of a code such as A4.
_AFTER_CURRENCY = regex.compile(
    rf"(?<=(?<!{SPACED_LETTER})(?:USD|EUR|GBP|JPY|CNY|RMB|INR|CHF|CAD|AUD|HKD|R[spM]))\d"
    rf"|(?<=(?<!{SPACED_LETTER})\p{{L}}{{3}})\d[\d.,]*+(?:{HAN}|(?<=[.,]\d+))"
)

_DIGITS = r"(?:\d{1,3}(?: \d{3})+(?!\d)|(?<![\w.])\.\d+|\d+)(?:[.,:/'’\p{Pd}]\d+)*"
_HAN_DIGIT = "[一二三四五六七八九两兩壹贰貳叁參肆伍陆陸柒捌玖]"
_HAN_POWER = "[〇零十百千万萬亿億拾佰仟]"
_HAN_PART = rf"(?:{_DIGITS}|{_HAN_DIGIT}(?:[点點]{_HAN_DIGIT}+)?)"
_POWER = r"(?:hundred|thousand|[mb]illion)\b"
_UNIT = r"(?:one|two|three|four|five|six|seven|eight|nine)\b"
_TENS = r"(?:twen|thir|for|fif|six|seven|eigh|nine)ty\b"
_BELOW_HUNDRED = rf"\b(?:{_TENS}(?:[ -]{_UNIT})?|(?:ten|eleven|twelve|\w{{3,5}}teen)\b|{_UNIT})"
_NUMBER = regex.compile(
    rf"(?:{_HAN_PART}?{_HAN_POWER})+{_HAN_PART}?"
    rf"|{_DIGITS}(?: {_POWER})*"
    rf"|{_BELOW_HUNDRED}(?: {_POWER}(?:(?: and)? {_BELOW_HUNDRED})?)*",
    regex.IGNORECASE,
)
_ENDS_LIKE_NAME = regex.compile(rf"(?<={HAN}{_HAN_DIGIT})")


class Edges:
    def __init__(self, text: str) -> None:
        self._text = text
        # For each offset inside a number, where that number starts.
        self._numbers = {
            offset: number.start()
            for number in _NUMBER.finditer(text)
            for offset in range(number.start() + 1, number.end())
        }

    def is_whole(self, start: int, end: int) -> bool:
        return self._can_start(start) and self._can_end(start, end)

    def _can_start(self, start: int) -> bool:
        is_in_word = _INSIDE_WORD.match(self._text, start) and not _AFTER_CURRENCY.match(self._text, start)
        return not is_in_word and start not in self._numbers

    def _can_end(self, start: int, end: int) -> bool:
        if end in self._numbers:
            # A name may end in a numeral, and the next word begin with one: 张三十分生气.
            return start < self._numbers[end] == end - 1 and bool(_ENDS_LIKE_NAME.match(self._text, end))
        return not _INSIDE_WORD.match(self._text, end)
