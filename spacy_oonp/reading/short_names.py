"""Which fuller name a surname, a shortened name or an acronym stands for. One that could stand for two joins none."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from .names import Lexicon, Name, without_possessive
from .spans import Span

MAX_RIVALS = 64  # a word that more names share is not looked up, so that reading takes linear time
MAX_WORDS = 16  # a longer mention is no name


@dataclass(eq=False, slots=True)
class _Form:
    """One way to write a name, with all its mentions."""

    name: Name
    first: Span
    last_start: int = 0
    sentences: set[int] = field(default_factory=set)
    clauses: set[int] = field(default_factory=set)
    titles: set[str] = field(default_factory=set)  # a thing's fullest form also has those of its other forms


def join_names(spans: Sequence[Span], names: Sequence[Name], lexicon: Lexicon) -> list[Span]:
    """For each of one class's mentions, a mention that stands for its thing."""
    if len(spans) == 1:
        return list(spans)
    forms: dict[object, _Form] = {}
    of_mentions = []
    for span, name in zip(spans, names):
        key = _form_key(span, name, lexicon)
        if (form := forms.get(key)) is None:
            form = forms[key] = _Form(name, span)
        elif name.is_proper and not form.name.is_proper:
            form.name = name
        if span.start < form.first.start:
            form.first = span
        form.last_start = max(form.last_start, span.start)
        form.sentences.add(span.sentence)
        form.clauses.add(span.clause)
        if name.title:
            form.titles.add(name.title)
        of_mentions.append(form)
    fullest = _Joiner(list(forms.values()), lexicon).fullest
    return [fullest[form].first for form in of_mentions]


def _form_key(span: Span, name: Name, lexicon: Lexicon) -> object:
    """A full name is the same under any title, but "Mr Kowal" is not "Mrs Kowal", nor "his car" "her car"."""
    if any(map(str.isdigit, span.key)):  # there, every sign counts: $15 is not £15
        return without_possessive(span.key)
    is_full = len(name.words) > 1 and name.title not in lexicon.stop_words
    return "" if is_full else name.title, name.words


class _Joiner:
    """Takes the forms from the longest to the shortest, and gives each the `fullest` form of its thing."""

    def __init__(self, forms: list[_Form], lexicon: Lexicon) -> None:
        self.fullest = {form: form for form in forms}
        self._lexicon = lexicon
        self._by_word: dict[str, list[_Form]] = defaultdict(list)
        self._by_initials: dict[str, list[_Form]] = defaultdict(list)
        self._titles: dict[tuple[str, ...], set[str]] = defaultdict(set)  # all that the same words occur with
        has_acronym = any(_is_acronym(form.name) for form in forms)
        for form in forms:
            self._titles[form.name.words] |= form.titles
        for form in sorted((form for form in forms if len(form.name.words) <= MAX_WORDS), key=_fullness, reverse=True):
            may_fit = has_acronym or not self._by_word.keys().isdisjoint(form.name.words)
            if may_fit and form.name.is_proper and (thing := self._thing_of(form)):
                self.fullest[form] = thing
                thing.titles |= form.titles
            for word in set(form.name.words):
                self._by_word[word].append(form)
            if has_acronym:
                for initials in _initials(form.name, lexicon):
                    self._by_initials[initials].append(form)

    def _thing_of(self, short: _Form) -> _Form | None:
        if not (fitting := self._fitting(short.name)):
            return None
        if any(_follows(short, full) for full in fitting):
            # A namesake who is first named after the short form's last use cannot be meant by it.
            fitting = [
                full for full in fitting if full.first.start < short.last_start or full.name.words == short.name.words
            ]
        things = {self.fullest[form] for form in fitting}
        title = "" if short.name.title in self._lexicon.stop_words else short.name.title
        with_title = {thing for thing in things if title in thing.titles}
        if with_title:  # "Ms Kowal" is "Ms Joanna Kowal", whatever other Kowals there are
            return with_title.pop() if len(with_title) == 1 else None
        if len(things) != 1:
            return None
        thing = things.pop()
        # The text does not show whose title this is, so it must be the only one that the name has.
        if short.titles and len(self._titles[short.name.words] | thing.titles) > len(short.titles):
            return None
        return thing if any(self._is_sure(short, full, has_title=bool(title)) for full in fitting) else None

    def _fitting(self, name: Name) -> list[_Form]:
        """The forms so far that a name could be short for."""
        sharing = min((self._by_word[word] for word in name.words if not _is_initial(word)), key=len, default=[])
        spelt_out = self._by_initials[name.words[0]] if _is_acronym(name) else []
        if len(sharing) + len(spelt_out) > MAX_RIVALS:
            return []
        return [form for form in sharing if _could_be_short_for(name, form.name)] + spelt_out

    def _is_sure(self, short: _Form, full: _Form, *, has_title: bool) -> bool:
        """Whether the text uses a name as it would a short form, and not as it would another thing's name."""
        words, fuller = short.name.words, full.name.words
        is_one_word = len(words) == 1
        if words == fuller or (is_one_word and words[0] not in fuller):  # the second is an acronym
            return True
        if words == fuller[-len(words) :]:
            before = full.name.written[-len(words) - 1]
            if before in self._lexicon.stop_words:  # "Chicago" is not "University of Chicago"
                return False
            if is_one_word:  # a surname, but in "Peter Kowal and Mrs Kowal" it is not his
                return not has_title or short.first.clause not in full.clauses
            return _follows(short, full)
        if words == fuller[: len(words)]:  # a first name will do, but "John Smith" need not be "John Smith Jr."
            return is_one_word and _follows(short, full)
        return not is_one_word and _follows(short, full)  # one word from the middle only raises doubt


def _follows(short: _Form, full: _Form) -> bool:
    """A name is shortened after it was given in full. Two that first come in one sentence are often two things."""
    return short.first.start > full.first.start and short.first.sentence not in full.sentences


def _fullness(form: _Form) -> tuple[int, int, bool]:
    return len(form.name.words), sum(map(len, form.name.words)), bool(form.name.title)


def _could_be_short_for(short: Name, full: Name) -> bool:
    """Whether it is one word of the full name, its beginning or its end, or lacks only words in the middle."""
    words, count = short.words, len(short.words)
    if words == full.words:
        return not short.has_number
    if count == 1:
        return words[0] in full.words
    if not full.is_proper or short.has_number or full.has_number:
        return False
    if words in (full.words[:count], full.words[-count:]):
        return True
    middle = iter(full.words[1:-1])
    has_ends = _abbreviates(words[0], full.words[0]) and words[-1] == full.words[-1]
    return has_ends and all(any(_abbreviates(word, other) for other in middle) for word in words[1:-1])


def _is_initial(word: str) -> bool:
    return len(word) == 1 and word.islower()


def _abbreviates(word: str, other: str) -> bool:
    return word == other or (_is_initial(word) and other.startswith(word))


def _is_acronym(name: Name) -> bool:
    return len(name.words) == 1 and len(name.words[0]) > 1 and name.written[0].isupper()


def _initials(name: Name, lexicon: Lexicon) -> set[str]:
    """The acronyms that a name can have: with and without its small words, and without its abbreviations."""
    if len(name.words) < 2 or not name.is_proper:
        return set()
    capitalised = [word for word, written in zip(name.words, name.written) if not written.islower() and word != "&"]
    choices = [name.words, capitalised, [word for word in capitalised if word not in lexicon.abbreviations]]
    return {"".join(word[0] for word in words) for words in choices}
