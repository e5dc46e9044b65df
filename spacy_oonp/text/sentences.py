"""Find where a sentence begins or ends, without a language's pipeline."""

import regex

CLOSERS = r"""["'”’»)）」』]*+"""
# A full stop after a short capitalised word, or before a number or a small letter, may only end an abbreviation.
SENTENCE_END = rf"(?<!\b\p{{Lu}}\p{{L}}{{0,3}})[.!?]{CLOSERS}\s++(?![\p{{Ll}}\d])|[。！？।؟]{CLOSERS}\s*+"
_BEFORE_SENTENCE = regex.compile(rf"{SENTENCE_END}|\n[^\S\n]*+\n\s*+")
_CLOSING = regex.compile(rf"(?:{CLOSERS}[.!?。！？।؟]++{CLOSERS})?")
_LONGEST = 600  # characters


def sentence_start(text: str, end: int, earliest: int = 0) -> int:
    """Where the sentence that ends at this offset begins. `earliest` is the end of an earlier one, if any is known."""
    earliest = max(earliest, end - _LONGEST)
    starts = (match.end() for match in _BEFORE_SENTENCE.finditer(text, earliest, end))
    start = max((start for start in starts if start < end), default=earliest)
    return end - len(text[start:end].lstrip())


def after_punctuation(text: str, offset: int) -> int:
    """The offset after the marks that close a sentence, if any stand here."""
    match = _CLOSING.match(text, offset)
    return match.end() if match else offset
