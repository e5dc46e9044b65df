"""Tell from a server's count of tokens that it has cut the prompt, as some do without an error."""

import regex

from ..text.scripts import HAN, UNSPACED
from .prompt import Message

# A tokenizer needs a token for each of these: two Han characters, five of another script without spaces, a word, a
# number, and the punctuation that ends a word.
_PIECE = regex.compile(rf"{HAN}{{1,2}}|[{UNSPACED}]{{1,5}}|[^\W\d{UNSPACED}]+|\d+|(?<=\w)[^\w\s](?=\s)")
_MARGIN = 0.9  # a few tokens span two pieces
_SMALLEST_CONTEXT = 512
_CONTEXT_STEP = 1024  # the size of a context is usually a multiple of this


def fewest_tokens(text: str) -> int:
    return int(_MARGIN * len(_PIECE.findall(text)))


def is_cut(messages: list[Message], text: str, reported: int) -> bool:
    """Whether `reported` tokens are too few for these messages about `text`. A count of 0 means that none was given.

    Some servers do not count the instructions once they have cached them. So the count is compared with the document
    alone, unless it looks like the size of a full context.
    """
    needed = fewest_tokens(text)
    if reported % _CONTEXT_STEP == 0:
        needed += sum(fewest_tokens(message["content"]) for message in messages[:-1])
    return 0 < reported < needed and needed > _SMALLEST_CONTEXT
