"""Find the ends of sentences without a tokenizer. Where it is in doubt, a sentence goes on."""

import regex

CLOSERS = r"""["'”’»)）」』]*+"""
BLANK_LINE = r"\n[^\S\n]*+\n\s*+"  # a line break alone ends nothing, since PDFs wrap their lines
# A full stop after a short capitalised word, or before a number or a small letter, may only end an abbreviation.
SENTENCE_END = rf"(?<!\b\p{{Lu}}\p{{L}}{{0,3}})[.!?]{CLOSERS}\s++(?![\p{{Ll}}\d])|[。！？।؟]{CLOSERS}\s*+"

_END = regex.compile(f"{SENTENCE_END}|{BLANK_LINE}")
_CLOSING = regex.compile(rf"(?:{CLOSERS}[.!?。！？।؟]++{CLOSERS})?")
_OPENERS = "\"'“‘„«(（[「『¿¡"
_LOOK_BACK = 80  # characters
_REACH = 300  # the most characters on either side of a span


def after_punctuation(text: str, offset: int) -> int:
    """The offset after the marks that close a sentence, if any stand here."""
    match = _CLOSING.match(text, offset)
    return match.end() if match else offset


def begins_sentence(text: str, offset: int) -> bool:
    """Whether nothing but opening quotes or brackets stands between the start of a sentence and this offset."""
    first = max(offset - _LOOK_BACK, 0)
    start = first + len(text[first:offset].rstrip(_OPENERS))
    if not first and not text[:start].strip("\ufeff \t\r\n"):
        return True
    return any(end.end() == start for end in _END.finditer(text, first, offset + 1))


def sentence_around(text: str, start: int, end: int) -> str:
    """The sentence, on one line, with the span in [[double brackets]]."""
    first, last = max(start - _REACH, 0), end + _REACH
    before, after = text[first:start], text[end:last]
    if ends := list(_END.finditer(text, first, start)):
        before = text[ends[-1].end() : start]
    elif first:
        before = f"…{before}"
    if following := _END.search(text, end, last):
        after = text[end : following.end()]
    elif last < len(text):
        after = f"{after}…"
    span = text[start:end] if end - start <= 2 * _REACH else f"{text[start : start + 2 * _REACH]}…"
    return " ".join(f"{before}[[{span}]]{after}".split())
