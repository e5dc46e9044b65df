"""Sentence, clause and quotation ends, from punctuation alone, so that they are the same with or without a parser."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

import regex

from ..text.layout import Layout

# It starts with one set of characters, since `re` then searches several times faster.
BOUNDARY_PATTERN = (
    r"[。！？।؟\n.!?，；：,;:]"
    r"""(?:(?:(?<=[。！？।؟\n])|(?<=[.!?])["'”’)]*(?=\s|$))(?P<sentence>[\s”’。]*)|(?<=[，；：])|(?<=[,;:])(?:\s+|$))"""
)
# A straight single quote is mostly an apostrophe, so it begins a quotation only before a capital, and a short one.
_QUOTATION = regex.compile(
    r"""“[^“”]*”?|"[^"]*"|„[^„“”]*[“”]|«[^«»]*»|「[^「」]*」|(?<!\w)‘(?:[^‘’]|’(?=\w))*’?"""
    r"""|(?<!\S)(?:'(?=\p{Lu})|(?<!s )'(?= \p{Lu}))(?:[^'“”"]|'(?=\w)){1,1000}+'(?!\w)"""
)


def find_ends(text: str, token_starts: Sequence[int], pattern: str) -> tuple[list[int], list[int]]:
    """The offsets at which sentences end, the text's end among them, and those at which clauses do."""
    sentences, clauses = [], []
    for match in re.finditer(pattern, text):
        if match[0][0] == "." and token_starts[max(bisect_right(token_starts, match.start()) - 1, 0)] != match.start():
            continue  # the tokenizer kept it in an abbreviation
        clauses.append(match.end())
        if match["sentence"] is not None:
            sentences.append(match.end())
    return [*sentences, len(text)], clauses


def sentences(layout: Layout, token_starts: list[int], pattern: str) -> list[tuple[int, int]]:
    """Offsets in the user's text, without the space around each sentence."""
    ends, _ = find_ends(layout.text, layout.to_clean(token_starts), pattern)
    found = []
    for start, end in pairwise([0, *layout.to_source(ends)]):
        piece = layout.source[start:end]
        if any(map(str.isalnum, piece)):
            found.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return found


def quotation_edges(text: str) -> list[int]:
    """Where each quotation begins and ends. An offset lies in one if an odd number of these come before it."""
    return [edge for match in _QUOTATION.finditer(text) for edge in match.span()]
