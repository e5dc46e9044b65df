"""Take the currency or the unit that stands beside an amount into its span."""

import regex

from ..text.scripts import HAN, SPACED_LETTER
from .currencies import YUAN, Mark, candidates, mark_from, mark_until
from .fillers import NOUN
from .numbers import AFTER_NUMBER, CHINESE_COUNT, CHINESE_NUMERAL, NUMBER_WORD
from .units import are_parts_of_one_measure, symbol_of

_A_NUMBER = rf"(?:[0-9]|\b{NUMBER_WORD}|{CHINESE_NUMERAL})"
_ENDS_A_NUMBER = regex.compile(AFTER_NUMBER, regex.I)

_UP_TO_MARK = regex.compile(r"[余多]? ?(?P<bracket>\()?(?:in )?", regex.I)
_COINS_AFTER = regex.compile(
    rf"(?:,? and)? (?:[0-9]+ ?|(?:{NUMBER_WORD}[ -])+)(?:cents?|pence|pais[ae]|p)\b|零?{CHINESE_COUNT}[角毛分]"
    rf"|(?<=[块毛]){CHINESE_COUNT}",
    regex.I,
)
_SUM_BEFORE_COINS = regex.compile(
    rf"(?<=({_A_NUMBER} ?(?:(?:dollars?|pounds?|euros?|rupees?),?(?: and)? |[元块角毛]零?)|\p{{Sc}}[0-9,]+(?: and)? ))",
    regex.I,
)

_MORE_OF_UNIT = regex.compile(
    rf"(?: ?/ ?| per |每)(?:[0-9]+ ?)?(?:{SPACED_LETTER}+|[{HAN}]{{1,2}})|\^-?[0-9]+|(?<=\p{{L}})-[0-9]\b"
    r"|[·⋅]\p{L}+| (?:squared|cubed)\b",
    regex.I,
)
_NEXT_NUMBER = regex.compile(rf",? (?:and )?(?:[0-9]+|{NUMBER_WORD})|{CHINESE_COUNT}", regex.I)
_AMOUNT_BEFORE = regex.compile(rf"(?<=({_A_NUMBER} ?(\p{{L}}+?)(?:,? | and )?))", regex.I)
_UNIT_WORDS = regex.compile(rf"[ 余多-]?((?:[^\W\d{HAN}]+|[°%{HAN}])(?: ?[^\W\d{HAN}]+|[{HAN}]){{0,3}})")


def with_currency(line: str, start: int, end: int) -> tuple[int, int]:
    """The span with the next sign, code, name or coins on either side."""
    if coins := _COINS_AFTER.match(line, end):
        return start, coins.end()
    if (last := mark_until(line, end)) and last.share < 1 and (main := _SUM_BEFORE_COINS.match(line, start)):
        return main.start(1), end
    mark = mark_until(line, len(regex.sub(r"(?<=[a-zA-Z])\. ?$| $", "", line[:start])))
    if mark and _may_precede(line, mark):
        return mark.start, end
    gap = _UP_TO_MARK.match(line, end)
    if gap and (mark := mark_from(line, gap.end())) and _may_follow(line, start, end, mark):
        if not gap["bracket"]:
            return start, mark.end
        if line.startswith(")", mark.end):
            return start, mark.end + 1
    return start, end


def _may_precede(line: str, mark: Mark) -> bool:
    """A singular name in lower case is more likely an ordinary word, as in "he won $300"."""
    written = line[mark.start : mark.end]
    if mark.is_nationality:
        return not regex.search(r"\b(?:the|an?) $", line[: mark.start], regex.I)
    is_word = regex.fullmatch(r"[a-z]{2,}[^s]", written) and not mark.is_abbreviation
    return not is_word and mark.key not in YUAN and mark.share == 1


def _may_follow(line: str, start: int, end: int, mark: Mark) -> bool:
    if mark.is_initial or (mark.start > end and line[mark.end : mark.end + 1].isdigit()):
        return False  # it is the sign of the next amount, as in "$300 $400"
    if mark.key in YUAN or mark.share < 1:  # 分 and 毛 also begin ordinary words
        return bool(_ENDS_A_NUMBER.match(line, end))
    if NOUN.match(line, mark.end) and not mark_from(line, mark.end + 1):
        # The word may describe that noun, as in "a $500 Canadian canoe" and "$500 real estate".
        own = mark_from(line, start)
        is_singular_name = mark.key.islower() and not mark.key.endswith("s") and not mark.is_abbreviation
        return not mark.is_nationality and not (own and is_singular_name and not candidates([own, mark]))
    return True


def with_unit(line: str, start: int, end: int) -> tuple[int, int]:
    """The span with the rest of its unit. It also takes in a second amount, as in "5 ft 3 in", which empties it."""
    number_ends = [offset for offset in range(start + 1, end + 1) if _ENDS_A_NUMBER.match(line, offset)]
    if (unit_end := max(_end_of_unit(line, offset) for offset in [*number_ends, end])) > end:
        return start, unit_end
    if match := _MORE_OF_UNIT.match(line, end):
        return start, match.end()
    own = line[number_ends[-1] : end] if number_ends else ""
    if match := _NEXT_NUMBER.match(line, end):
        unit_end = _end_of_unit(line, match.end())
        if are_parts_of_one_measure(own, line[match.end() : unit_end]):
            return start, unit_end
    if (match := _AMOUNT_BEFORE.match(line, start)) and are_parts_of_one_measure(match[2], own):
        return match.start(1), end
    return start, end


def _end_of_unit(line: str, offset: int) -> int:
    """Where the longest known unit that follows this offset ends, or 0 if none follows."""
    if not (match := _UNIT_WORDS.match(line, offset)):
        return 0
    for end in range(match.end(), match.start(1), -1):
        written = line[match.start(1) : end]
        is_inside_word = regex.fullmatch(f"[^\\W\\d{HAN}]{{2}}", line[end - 1 : end + 1])
        is_preposition = written == "in" and regex.match(r" \w", line[end:])
        if not is_inside_word and not is_preposition and symbol_of(written):
            return end
    return 0
