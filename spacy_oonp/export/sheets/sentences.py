"""The sentence around a span, for a person who checks a cell."""

import regex

REACH = 300  # the most characters on either side
# A line break alone ends nothing, since PDFs wrap their lines. Nor does the point of an abbreviation such as "Inc."
_END = regex.compile(r"""(?:(?<!\b\p{Lu}\p{L}{0,3})\.|[!?])["'”’)]*\s+(?!\p{Ll})|[。！？]|\n\s*\n""")


def sentence_around(text: str, start: int, end: int) -> str:
    """The sentence, on one line, with the span in [[double brackets]]."""
    first, last = max(start - REACH, 0), end + REACH
    before, after = text[first:start], text[end:last]
    if ends := list(_END.finditer(text, first, start)):
        before = text[ends[-1].end() : start]
    elif first:
        before = f"…{before}"
    if following := _END.search(text, end, last):
        after = text[end : following.end()]
    elif last < len(text):
        after = f"{after}…"
    span = text[start:end] if end - start <= 2 * REACH else f"{text[start : start + 2 * REACH]}…"
    return " ".join(f"{before}[[{span}]]{after}".split())
