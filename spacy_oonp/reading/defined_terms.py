"""Terms that a text defines in brackets after a name, as in `Vera Lund ("the Tenant")` or `Elmford Rail (ERR)`."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex

from ..text.scripts import SPACED_LETTER
from .document import Document
from .names import WORD, Lexicon, Name, parse_name, read_names
from .spans import Place, Span

MAX_WORDS = 5  # of a term, and of what leads up to it in the bracket
MAX_LISTED = 4  # mentions before a name that are looked at, to see whether it ends a list

_BRACKET = regex.compile(r"\.?\s{0,4}[(（]([^()（）]{1,160})[)）]")
_QUOTED = regex.compile(r"""(?:["“„«「『]|(?<!\w)['‘])\s*(\w.{0,60}?)[\s,]*(?:["”“»」』]|['’](?!\w))""", regex.DOTALL)
_PIECE = regex.compile(rf"{SPACED_LETTER}+|\S")  # a word, or one character of a script without spaces
_LONGEST_GAP = 16  # characters between two mentions of a list

WordPairs = Callable[[], Collection[tuple[str, str]]]  # gives all pairs of neighbouring words in the text


class Definition(NamedTuple):
    named: Span
    term: Name
    text: str  # of the term
    start: int
    lead: tuple[str, ...] = ()  # the words before it in the bracket, in lower case


def find_definitions(document: Document, names: Sequence[Name], lexicon: Lexicon) -> list[Definition]:
    """`names` are those of the document's mentions. A bracket that could be about another mention defines nothing."""
    if not _has_bracket_after_mention(document):
        return []
    word_pairs = cache(lambda: set(pairwise(WORD.findall(document.text))))  # few texts need them
    ordered = sorted(zip(document.mentions, names), key=lambda pair: (pair[0].end, -pair[0].start))
    marked = {(span.type_ids, name.words) for span, name in ordered}
    found = []
    for position, (span, name) in enumerate(ordered):
        bracket = _BRACKET.match(document.text, span.end)
        if not bracket or not span.type_ids or not name.is_proper:
            continue
        following = ordered[position + 1 : position + 2]
        if following and following[0][0].end == span.end:  # the bracket is about the longest mention before it
            continue
        if _is_abbreviation(bracket[1].strip(), name):
            found.append(Definition(span, parse_name(bracket[1], lexicon), bracket[1].strip(), bracket.start(1)))
            continue
        rivals = _listed_before(document.text, span, ordered[max(position - MAX_LISTED, 0) : position], lexicon)
        for definition in _quoted_terms(span, bracket, lexicon, word_pairs):
            # If the term is a mention of this class somewhere, it is not about a mention of another.
            is_marked = (span.type_ids, definition.term.words) in marked
            is_doubtful = any(rival.type_ids == span.type_ids or not is_marked for rival in rivals)
            if not is_doubtful and (is_marked or not name.has_number) and definition.term.words != name.words:
                found.append(definition)
    return found


def _has_bracket_after_mention(document: Document) -> bool:
    text = document.text
    return ("(" in text or "（" in text) and any(_BRACKET.match(text, span.end) for span in document.mentions)


def _with_small_article(term: str, lexicon: Lexicon, word_pairs: WordPairs) -> str:
    """The term "The Tenant" becomes "the Tenant" if the text also writes it so."""
    small = term[0].lower() + term[1:]
    words = WORD.findall(small)
    return small if tuple(words[:2]) in word_pairs() and words[0] in lexicon.stop_words else term


def _is_abbreviation(text: str, name: Name) -> bool:
    """Whether it is one word, mostly of capitals, whose letters the name has in that order, from its first."""
    letters = [letter for letter in text if letter.isalnum()]
    if len(text.split()) > 1 or len(letters) < 2 or 2 * sum(map(str.isupper, letters)) <= len(letters):
        return False
    short, full = "".join(letters).casefold(), "".join(name.words)
    remaining = iter(full)
    return short != full and short[0] == full[0] and all(letter in remaining for letter in short)


def _quoted_terms(named: Span, bracket: regex.Match, lexicon: Lexicon, word_pairs: WordPairs) -> Iterator[Definition]:
    """The first quotation in a bracket, and those that follow it as alternatives: ("Acme" or "the Company")."""
    done = 0
    for quoted in _QUOTED.finditer(bracket[1]):
        lead = tuple(WORD.findall(bracket[1][done : quoted.start()].casefold()))
        is_alternative = len(lead) <= 2 and all(word in lexicon.stop_words for word in lead)
        text = _with_small_article(quoted[1], lexicon, word_pairs)
        term = parse_name(text, lexicon)
        if max(len(lead), len(term.words)) > MAX_WORDS or (done and not is_alternative):
            return
        if term.is_proper or not all(word in lexicon.stop_words for word in term.words):  # "we" may be anyone
            yield Definition(named, term, text, bracket.start(1) + quoted.start(1), lead)
        done = quoted.end()


def _listed_before(text: str, span: Span, earlier: Sequence[tuple[Span, Name]], lexicon: Lexicon) -> list[Span]:
    """The names that only commas and single stop words tie to a mention: "Ann and Bo", "Ann of 3 Mill Lane, Elm"."""
    found, start = [], span.start
    for other, name in reversed(earlier):
        if other.end > start:
            continue
        gap = text[other.end : min(start, other.end + _LONGEST_GAP + 1)]
        words = [word for word in WORD.findall(gap.casefold()) if word not in lexicon.abbreviations]
        is_tied = len(words) <= 1 and all(word in lexicon.stop_words or len(word) == 1 for word in words)
        if not is_tied or len(gap) > _LONGEST_GAP or other.sentence != span.sentence or {*gap} & {*")）"}:
            break
        if name.is_proper and not name.has_number:
            found.append(other)
        start = other.start
    return found


def unmarked_uses(document: Document, lexicon: Lexicon) -> list[Place]:
    """Where a defined term is used and is no mention. Each place has the label of the name that it stands for."""
    if not _has_bracket_after_mention(document):
        return []
    by_text = defaultdict(list)
    for definition in find_definitions(document, read_names(document, lexicon), lexicon):
        by_text[tuple(_PIECE.findall(definition.text))].append(definition)
    if not by_text:
        return []
    places, found = _places(document.text, list(by_text)), []
    ordered = sorted(document.mentions, key=lambda span: span.start)
    starts, reach = [span.start for span in ordered], list(accumulate((span.end for span in ordered), max))
    for pieces, definitions in by_text.items():
        first = definitions[0]
        is_clear = all(other.named.key == first.named.key for other in definitions)
        if not is_clear or not _is_used_as_term(document.text, first, places[pieces], lexicon):
            continue
        for start, end in places[pieces]:
            before, last = bisect_left(starts, start), bisect_left(starts, end)
            is_in_longer = (before and reach[before - 1] > start) or (last and reach[last - 1] > end)
            if not is_in_longer and all(span.type_ids != first.named.type_ids for span in ordered[before:last]):
                found.append((start, end, first.named.label or ""))
    return found


def _places(text: str, terms: Sequence[tuple[str, ...]]) -> dict[tuple[str, ...], list[tuple[int, int]]]:
    """Where each term stands, in one pass. Its first letter may be a capital, and the longest term at a place wins."""
    spellings = {(term[0].capitalize(), *term[1:]): term for term in terms if term[0].islower()}
    spellings |= {term: term for term in terms}
    firsts, lengths = {spelling[0] for spelling in spellings}, sorted(set(map(len, terms)), reverse=True)
    matches = list(_PIECE.finditer(text))
    pieces = tuple(match[0] for match in matches)
    places, done = defaultdict(list), 0
    for at, piece in enumerate(pieces):
        if at >= done and piece in firsts:
            runs = (pieces[at : at + length] for length in lengths)
            if run := next((run for run in runs if run in spellings), None):
                done = at + len(run)
                places[spellings[run]].append((matches[at].start(), matches[done - 1].end()))
    return places


def _is_used_as_term(text: str, definition: Definition, places: Sequence[tuple[int, int]], lexicon: Lexicon) -> bool:
    """A quotation that never comes again is no term. Nor is `(author of "Emma")`, unlike `(called the "Tenant")`."""
    uses = [start for start, _ in places if abs(start - definition.start) > 1]
    if not uses:
        return False
    if definition.term.title or all(word in lexicon.stop_words for word in definition.lead):
        return True
    article = definition.lead[-1]
    before = (text[max(start - len(article) - 4, 0) : start].casefold().split()[-1:] for start in uses)
    return 2 * sum(words == [article] for words in before) > len(uses)
