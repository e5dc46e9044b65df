"""The ways to write the number of a list's item, under the names that Word gives them."""

from collections.abc import Callable

BULLET = "*"

_ROMAN = {1000: "m", 900: "cm", 500: "d", 400: "cd", 100: "c", 90: "xc", 50: "l", 40: "xl"}
_ROMAN |= {10: "x", 9: "ix", 5: "v", 4: "iv", 1: "i"}
_CHINESE_DIGITS = "零一二三四五六七八九"
_LARGEST = 3999  # larger numbers are written in digits


def _roman(number: int) -> str:
    written = ""
    for value, letters in _ROMAN.items():
        count, number = divmod(number, value)
        written += letters * count
    return written


def _repeated_letter(number: int) -> str:
    """Word goes on from z with aa, bb and cc."""
    rounds, position = divmod(number - 1, 26)
    return chr(ord("a") + position) * (rounds + 1)


def _letters(number: int) -> str:
    """A browser goes on from z with aa, ab and ac."""
    rounds, position = divmod(number - 1, 26)
    return (_letters(rounds) if rounds else "") + chr(ord("a") + position)


def _ordinal(number: int) -> str:
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def _chinese(number: int) -> str:
    written = ""
    for digit, unit in zip(f"{number:04}", ("千", "百", "十", "")):
        if digit != "0":
            written += _CHINESE_DIGITS[int(digit)] + unit
        elif not written.endswith("零"):
            written += "零"
    written = written.strip("零")
    return written[1:] if written.startswith("一十") else written


def _from_series(signs: str) -> Callable[[int], str]:
    return lambda number: signs[number - 1] if number <= len(signs) else str(number)


STYLES: dict[str, Callable[[int], str]] = {
    **dict.fromkeys(("decimal", "decimalHalfWidth", "decimalFullWidth"), str),
    **dict.fromkeys(("chineseCounting", "chineseCountingThousand", "japaneseCounting"), _chinese),
    **dict.fromkeys(("taiwaneseCounting", "taiwaneseCountingThousand"), _chinese),
    **dict.fromkeys(("decimalEnclosedCircle", "decimalEnclosedCircleChinese"), _from_series("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳")),
    "ideographTraditional": _from_series("甲乙丙丁戊己庚辛壬癸"),
    "decimalZero": "{:02}".format,
    "ordinal": _ordinal,
    "lowerRoman": _roman,
    "upperRoman": lambda number: _roman(number).upper(),
    "lowerLetter": _repeated_letter,
    "upperLetter": lambda number: _repeated_letter(number).upper(),
    "lowerAlpha": _letters,
    "upperAlpha": lambda number: _letters(number).upper(),
    "none": lambda _: "",
}


def numeral(number: int, style: str) -> str:
    """A style that is not known gives digits."""
    return STYLES.get(style, str)(number) if 0 < number <= _LARGEST else str(number)
