"""The words beside a value that make it a bound, one end of a range, a rate or a part, and so not the value itself.

In the examples below, square brackets show the value.
"""

import regex

from ..text.scripts import HAN
from .dates import DAY, MONTH
from .fillers import AFTER_AMOUNT, BEFORE_AMOUNT, NOUN
from .numbers import AFTER_NUMBER, CHINESE_COUNT, CHINESE_NUMERAL, CHINESE_SCALES, NUMBER_WORD, SCALE, SHORT_SCALE
from .relative_dates import WEEKDAY


def _ending_in(*patterns: str, then: str = "") -> regex.Pattern[str]:
    """A pattern whose `match` looks at the end of a text."""
    return regex.compile(f"(?r)(?:{'|'.join(patterns)}){then}", regex.I)


def _beginning_with(*patterns: str, first: str = "") -> regex.Pattern[str]:
    return regex.compile(f"{first}(?:{'|'.join(patterns)})", regex.I)


# Fillers may stand between a qualifier and its amount: "more than about [$300]", "[$300] in cash or more".
_LEAD = rf"""(?:{BEFORE_AMOUNT.pattern}|人民币|maybe|perhaps|[了有达"'])*"""
_TRAIL = rf"(?:(?![.,;:。])(?:{AFTER_AMOUNT.pattern})|,(?= (?:or|at|if|per|apiece|plus|give|each(?! \w))\b))*[(-]?"
_PARTS = r"half|halves|thirds?|quarters?|(?:fif|six|seven|eigh|nin|ten|hundred|thousand)ths?"
_AT_LEAST = "at (?:the |a )?(?:very )?(?:least|most|best|worst|minimum|maximum)"
_OR_MORE = (
    r"(?:or|and) (?:(?:a|much|even|slightly) )?(?:more|less|fewer|over|under|above|below|up|upwards?|higher|lower"
    r"|greater|longer|older|younger|change|half|quarter)\b|以[上下内]"
)

_BEFORE_AMOUNT = _ending_in(
    # Bounds
    rf"\b(?:than|over|under|above|below|beyond|between|within|from|not|minus|capped|{_AT_LEAST})",
    r"(?<!\badd(?:s|ed|ing)? )\bup[ -]?to|\bas (?:much|many|little|few|high|low) as|\bsub-|[<>≤≥±]=?",
    r"\b(?:exceed(?:s|ed|ing)?|surpass(?:es|ed|ing)?|top(?:s|ped|ping)|(?:start|begin)(?:s|n?ing) at)",
    r"\b(?:(?:upwards?|north|south|short|shy|excess|ceiling|cap|limit) of|limited to)",
    r"\b(?:minimum|maximum|(?:min|max)(?:\.| of))",
    "超[过出]?|不[足到满止及]|未[满到达]|[至最][少多高低]|[高低大小少多]于|[逾数几]|起码",
    # Parts and multiples
    rf"\b(?:{_PARTS}|twice|double|triple|times|fraction|(?:percent|per cent|part|portion|multiples?) of)",
    "% of|[0-9] ?[x×*]|@|分之|零下",
    # Rates: "each was worth [$300]"
    rf"\b(?:each|every|apiece|per|unit (?:price|cost))\b(?: [a-z]+){{0,3}}|单价|均价|各|每[{HAN}]{{0,6}}",
    then=_LEAD,
)
_AFTER_AMOUNT = _beginning_with(
    # Bounds
    rf"{_OR_MORE}|(?:{_AT_LEAST}|min(?:imum)?|max(?:imum)?|upwards?|tops|if not|give or take)\b",
    rf"(?:plus|minus|more|less|fewer|below zero)\b|[+±]|之[内间]|不等|不到|出头|开外|[半几]|起(?![{HAN}])",
    # Parts and multiples
    rf"(?:{_PARTS}|times (?:the|as|[0-9]+))\b|[x×*] ?[0-9]|分之|的(?:一半|[0-9]+%|.分之|.倍)",
    # Rates
    r"(?:each(?! of| was| were)|for (?:each|every)|apiece|per)\b|[/每]",
    first=_TRAIL,
)
_A_RATE = _beginning_with(
    r"[ -]\(?an?[ -](?!(?:few|couple|little|while)\b)[a-z]",  # [£5] a pound
    rf"一[{HAN}]{{1,2}}(?:的|(?![{HAN}]))",  # [50元]一斤
)
# "[5 mg] daily" is still a dose of 5 mg, but "[$300] monthly" and "[$50] notes" do not give the sum.
_NOT_THE_SUM = _beginning_with(
    r"(?:(?:hour|dai|night|week|fortnight|month|quarter|year|annual)ly|every|ea|p\.?a|pcm|pp|pw)\b",
    r"by the (?:hour|day|night|week|month|year)\b",
    r"(?:(?:bank)?notes|bills|coins)\b",
    first=r" \(?",
)
_WHAT_IS_COUNTED = _beginning_with(rf" ?[^\W\d{HAN}]+\b", f"[%{HAN}]")
_A_BOUND = _beginning_with(_OR_MORE, first=" ?")

_TO = r"(?: ?(?:--?|—|~|\.\.+|[至到或]|或者) ?| (?:to|up to|or|through|thru|till|until) |-to-)"
SIGN = r"(?:[A-Z]{0,3} ?\p{Sc}|(?-i:[A-Z]{3}|Rs|K?[Ss]hs?)\.?|人民币) ?"
_UNIT = rf"(?: ?(?:[^\W\d{HAN}]+|°[CF]?|%|\p{{Sc}}|[{HAN}]{{1,3}})){{0,2}}"
_UP_TO_NUMERAL = _beginning_with(f"(?:{SIGN})?(?:[0-9]|{CHINESE_NUMERAL})", first=_TO + _LEAD)
_UP_TO_WORDS = _beginning_with(rf"{NUMBER_WORD}\b", first=_TO + _LEAD)
_FROM_NUMBER = _ending_in("[0-9]", CHINESE_NUMERAL, rf"\b{NUMBER_WORD}", then=_UNIT + _TO + _LEAD)
_FROM_MONEY = _ending_in(rf"{SIGN}[0-9][0-9.,']*{_UNIT}{_TO}{_LEAD}", "[0-9](?:-| to | or )")
_BETWEEN = _ending_in(
    rf"\bbetween (?:\S+ ){{0,2}}\S*?(?:[0-9]|\b{NUMBER_WORD}|{MONTH})\S*(?: \S+){{0,8}} and ", then=_LEAD
)

# These may be scales too, but are too rare or too doubtful to read.
_OTHER_SCALE = r"grand|thou|mill|bil|tril|mrd|(?:[mb]|tr|quadr)illi?(?:[oó]n|ard)\w*|'?000s?|(?-i:[GLT])(?![.-])"
_MAY_GO_ON = _beginning_with(
    rf"(?: ?[()] ?| )(?:in )?(?:{SCALE}s?|{SHORT_SCALE}|{_OTHER_SCALE})\b(?!')",  # [$5] (million)
    rf"来[{CHINESE_SCALES}]",  # [十]来万
    rf" and (?:an?|{NUMBER_WORD})[ -](?:{_PARTS})\b",  # [five] and three quarters
    rf" point (?:[0-9]|{NUMBER_WORD})",  # [one] point five
    r"-(?![\w-])",  # accounts may put the minus sign last
    r"\^[0-9]{2}",  # the raised digits of [$19]⁹⁹ may be cents
    "\ufffd",  # a character that could not be read from its file
)
# People leave out the smaller unit after these, as in "[5 ft] 3" and "[1米]75".
_LARGER_UNIT = _ending_in(r"(?<![a-z])(?:ft|feet|foot|st|stone)|[米尺斤]")
_A_COUNT = _beginning_with(CHINESE_COUNT, rf"{NUMBER_WORD}\b", first=" ?")
_MAY_BE_CURRENCY = regex.compile(rf" ?(?!的)(?:\p{{Sc}}|[A-Z{HAN}])")
_BARE_AMOUNT = regex.compile(rf"(?:[0-9.,' -]|{CHINESE_NUMERAL}|{NUMBER_WORD}|{SCALE}|and)+", regex.I)

_DATE_LEAD = "(?:[ -](?:the|about|around|early|late|mid))*[ -]"
_BEFORE_DATE = _ending_in(
    rf"\b(?:before|after|prior to|following|preceding|ahead of|than|between|by|up to|pre|post|last|next){_DATE_LEAD}",
    rf"\b(?:over|under|{_AT_LEAST}|ago|fiscal(?: year)?|fy){_DATE_LEAD}",
    rf"\b(?:eve|anniversary|days?|weeks?|months?|years?) (?:of|from){_DATE_LEAD}",
    rf"(?:[0-9](?:st|nd|rd|th)?|{MONTH}\.?|day|[年月日号天]){_TO}(?:the )?",  # 3 to [5 May]
    "[同当次翌该][年月]|[早晚迟]于|截[至止]到?|[农阴]历|民国|公元前|[大几]|\ufffd",
)
# A length of time that counts from a date leaves the date as it is: "runs for one year from [3 May 2019]".
_LENGTH = (
    rf"(?:\b(?:(?:an?|half|and|further|calendar|business|working|clear|full|consecutive|{NUMBER_WORD}|{SCALE})[ -]"
    r"|[0-9][0-9.,]*[ -])|\([0-9a-z -]+\) )*\b(?:days?|weeks?|months?|years?)"
)
_LENGTHS = rf"{_LENGTH}(?:,? {_LENGTH})*"
_BEGINS_A_PERIOD = _ending_in(
    rf"{_LENGTHS} from",
    rf"\b(?:for|(?:period|term) of) {_LENGTHS} (?:after|following)",
    # "The month of" only says what kind of date follows.
    r"(?<!\b(?:before|after|following|preceding|than|by|to|of) )\bthe (?:day|month|year) of",
    then=" (?:the )?",
)
# After these words, the text means the day on which that time is over: "due 30 days from [3 May 2019]".
_MEANS_ITS_END = _ending_in(
    r"\b(?:due|payable|expir\w+|ends?|ended|ending|terminat\w+|laps\w+|matur\w+|deadline|falls?|falling)",
    r"\b(?:within|than|until|till|by|on|at|in|before|after|date|day)",
    then=rf":?(?: (?:is|was|be|of|which|that|exactly|about|automatically))* {_LENGTHS} from (?:the )?",
)
_NAMES_A_DATE = regex.compile(f"[0-9]{{2}}|{MONTH}", regex.I)  # unlike "a week from [today]"
_AFTER_DATE = _beginning_with(
    r",? (?:(?:or|and) (?:earlier|later|before|after)|at the (?:earliest|latest)|(?-i:BCE?|B\.C|AH|BE))\b",
    r" (?:week|fortnight)\b",  # [tomorrow] week
    r",? (?:of |in )?(?:that|last|next|each|every|the (?:same|following|previous|next)) year\b",
    rf"{_TO}(?:the )?(?:(?:{DAY}(?: of)? )?{MONTH}|[12][0-9]{{3}}\b|{WEEKDAY}|{CHINESE_COUNT}[年月日号]|[同次今])",
    # A number that counts something ends no range: "sentenced on [3 May] to 5 years".
    rf"{_TO}(?:the )?(?:{DAY}\b(?![:,][0-9]| [a-z])|[0-9]+(?:st|nd|rd|th))",
    "[以之]?(?:前(?![往来去])|后)|[以之][内间]|代|\ufffd",
)


def qualifies_from_behind(text: str) -> bool:
    """Whether a text that follows an amount begins with a word such as "each" or "or more"."""
    return bool(_AFTER_AMOUNT.match(text))


def is_qualified(kind: str, before: str, value: str, after: str) -> bool:
    """Whether the words on either side of a whole value change its meaning, or may do so."""
    if _BETWEEN.match(before):
        return True
    if kind == "date":
        return bool(_AFTER_DATE.match(after) or (_BEFORE_DATE.match(before) and not _begins_period(before, value)))
    if _is_qualified_amount(before, value, after) or _may_be_cut(before, value, after):
        return True
    if kind == "money":
        return bool(_NOT_THE_SUM.match(after)) or _has_unread_sign(before, value, after)
    # A number's qualifier may come after the thing that it counts: "[3] years or more", "[5] crates each".
    if regex.match(AFTER_NUMBER, value, regex.I, pos=len(value)) and (noun := _WHAT_IS_COUNTED.match(after)):
        rest = after[noun.end() :]
        return bool(_A_BOUND.match(rest)) if kind == "number" else _is_qualified_amount(before, value, rest)
    return after.startswith("^")  # a power


def _begins_period(before: str, date: str) -> bool:
    return bool(_BEGINS_A_PERIOD.match(before) and _NAMES_A_DATE.search(date) and not _MEANS_ITS_END.match(before))


def _is_qualified_amount(before: str, value: str, after: str) -> bool:
    if _BEFORE_AMOUNT.match(before) or _AFTER_AMOUNT.match(after) or _A_RATE.match(after):
        return True
    # The ends of a range are written alike, so there is none in "[$300] to two men" or in "Item 1 - [$300]".
    lower_end = _FROM_MONEY if regex.match(SIGN, value) else _FROM_NUMBER
    is_in_words = not regex.search("[0-9]", value)
    return bool(lower_end.match(before) or _UP_TO_NUMERAL.match(after) or (is_in_words and _UP_TO_WORDS.match(after)))


def _may_be_cut(before: str, value: str, after: str) -> bool:
    """Whether the characters beside the value could be more of its digits or its scale, as in "[€1] 200"."""
    has_digits_after = value[-1].isdigit() and regex.match(r",? [0-9]{3}(?![0-9])| [0-9]/[0-9]", after)
    has_digits_before = regex.match("[0-9]{3}(?![0-9])|[0-9]/", value) and regex.search(r"\b[0-9]{1,3},? $", before)
    goes_on = _MAY_GO_ON.match(after) or (_LARGER_UNIT.match(value) and _A_COUNT.match(after))
    return bool(has_digits_after or has_digits_before or goes_on or before.endswith("\ufffd"))


def _has_unread_sign(before: str, value: str, after: str) -> bool:
    """Whether a bare amount may have a currency that we do not know, as in "[5] bitcoin", or accountants' brackets."""
    if not _BARE_AMOUNT.fullmatch(value):
        return False
    has_sign_before = regex.search(r"(?:\(|(?:\p{Sc}|\b[A-Z]{3})[-. ]*)$", before)
    return bool(has_sign_before or NOUN.match(after) or _MAY_BE_CURRENCY.match(after))
