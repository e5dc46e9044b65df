"""Write raised and lowered characters as plain text, so that "$300" with the footnote mark 1 never becomes "$3001".

A reader wraps such characters with `raised` or `lowered`. Once it has the text around them, it calls `spell_out`.
"""

import regex

# Unicode keeps these code points free for a program's own use.
_RAISED, _LOWERED, _END = "\ufdd0", "\ufdd1", "\ufdd2"
_WRAPPED = regex.compile(f"([{_RAISED}{_LOWERED}])([^{_RAISED}-{_END}]*+){_END}((?:\\1[^{_RAISED}-{_END}]*+{_END})*+)")
_UNWRAP = dict.fromkeys(map(ord, _RAISED + _LOWERED + _END))

_SUPERSCRIPTS = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_SUBSCRIPTS = str.maketrans("0123456789+-−–", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋")
_NUMBER = regex.compile(r"[-+−–]?[0-9]+[-+−]?")
_ORDINAL_ENDING = regex.compile("st|nd|rd|th|er|re|e|ème|o|a", regex.IGNORECASE)
_PRICE_BEFORE = regex.compile(r"\p{Sc} ?\d[\d.,]*$")
# What can be raised to a power: a number, a variable or a short unit, or a bracket.
_BASE_BEFORE = regex.compile(r"(\d|(?<!\p{L})[\p{Latin}\p{Greek}µ]{1,2}|\))$")
_LONGEST_MARK = 20  # characters; anything longer is small print


def raised(text: str) -> str:
    return _RAISED + text.translate(_UNWRAP) + _END if text.strip() else text


def lowered(text: str) -> str:
    return _LOWERED + text.translate(_UNWRAP) + _END if text.strip() else text


def note_mark(label: str) -> str:
    """The space keeps the mark out of the token before it."""
    return f" [{label}]"


def spell_out(text: str) -> str:
    """Powers become "10⁶" and "m²", ordinals "1st", and the marks of notes " [1]"."""

    def replace(match: regex.Match[str]) -> str:
        written = match[2] + match[3].translate(_UNWRAP)
        before = text[max(match.start() - 30, 0) : match.start()].translate(_UNWRAP)
        mark = written.strip()
        front, _, back = written.partition(mark)
        spelled = (_raised_form if match[1] == _RAISED else _lowered_form)(mark, before + front)
        if spelled[-1] == "]" and text[match.end() : match.end() + 1].isalnum():
            back = back or " "
        return front + spelled + back

    return _WRAPPED.sub(replace, text).translate(_UNWRAP)


def _raised_form(mark: str, before: str) -> str:
    if not any(map(str.isalnum, mark)):  # such as * or ®
        return mark
    is_number = _NUMBER.fullmatch(mark)
    if not before[-1:].strip():
        return mark.translate(_SUPERSCRIPTS) if is_number else mark
    if len(mark) > _LONGEST_MARK or mark[0] in "[(":
        return " " + mark
    if _PRICE_BEFORE.search(before):
        # Two raised digits may be the cents, so the price must not be read without them.
        return mark.translate(_SUPERSCRIPTS) if is_number and len(mark) == 2 else note_mark(mark)
    if before[-1].isdigit() and _ORDINAL_ENDING.fullmatch(mark):
        return mark
    if _BASE_BEFORE.search(before):
        return mark.translate(_SUPERSCRIPTS) if is_number else "^" + mark
    return note_mark(mark)


def _lowered_form(mark: str, before: str) -> str:
    if not before[-1:].strip() or before[-1].isalpha():  # as in CO2, which is how people type it
        return mark
    return mark.translate(_SUBSCRIPTS) if _NUMBER.fullmatch(mark) else "_" + mark
