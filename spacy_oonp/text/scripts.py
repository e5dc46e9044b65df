"""The writing systems that need rules of their own. The constants are for character classes of the `regex` library."""

import regex

HAN = r"\p{Han}"
KANA = r"\p{InHiragana}\p{InKatakana}"
HANGUL = r"\p{Hangul}"
UNSPACED = HAN + KANA + r"\p{InThai}\p{InLao}"  # written with no spaces between words
_WIDE_PUNCTUATION = r"\p{InCJKSymbolsAndPunctuation}\p{InHalfwidthAndFullwidthForms}"

UNSPACED_CHARACTER = regex.compile(f"[{UNSPACED}{_WIDE_PUNCTUATION}]")
# In the other scripts, a name may touch the next word or a particle, so its edges cannot be seen.
SPACED_LETTER = rf"[^\W{UNSPACED}{HANGUL}]"


def count_words(text: str) -> int:
    """In a script without spaces, each character counts as one."""
    return len(text.split()) + len(UNSPACED_CHARACTER.findall(text))
