"""Which mentions name one thing, as far as names, defined terms and earlier components show it without training."""

from collections import defaultdict
from collections.abc import Hashable
from typing import cast

from .defined_terms import Definition, find_definitions
from .document import Document
from .names import Lexicon, Name, read_names
from .short_names import join_names
from .spans import Identity, Span


class Things:
    """`of` has a key for each of the document's mentions. Two of one class with equal keys name one thing."""

    def __init__(self, document: Document, lexicon: Lexicon) -> None:
        self.of: list[Hashable] = list(range(len(document.mentions)))
        self.terms: set[int] = set()  # the positions of the mentions that are defined terms
        self._join_by_text(document, lexicon)
        if any(span.identity for span in document.mentions):
            self._follow_identities(document.mentions)

    def _join_by_text(self, document: Document, lexicon: Lexicon) -> None:
        """A defined term means what its definition says, whatever name it looks like."""
        spans, names = document.mentions, read_names(document, lexicon)
        defined: dict[object, list[Definition]] = defaultdict(list)
        for definition in find_definitions(document, names, lexicon):
            defined[definition.named.type_ids[0], definition.term.words].append(definition)
        by_class, uses = defaultdict(list), defaultdict(list)
        for i, (span, name) in enumerate(zip(spans, names)):
            if not span.type_ids:
                continue
            key = span.type_ids[0], name.words
            if key in defined and _is_use(name, defined[key][0].term, lexicon):
                uses[key].append(i)
            else:
                by_class[span.type_ids[0]].append(i)
        for members in by_class.values():
            for i, thing in zip(members, join_names([spans[i] for i in members], [names[i] for i in members], lexicon)):
                self.of[i] = thing.mention
        for key, members in uses.items():
            meanings = {self.of[cast(int, definition.named.mention)] for definition in defined[key]}
            meaning = meanings.pop() if len(meanings) == 1 else members[0]  # a term that is defined twice is in doubt
            self.terms.update(members)
            for i in members:
                self.of[i] = meaning

    def _follow_identities(self, spans: list[Span]) -> None:
        """A name goes with the one identity that its other mentions have. If they have rival ones, it is in doubt."""
        identities: dict[Hashable, set[Identity]] = defaultdict(set)
        for span, thing in zip(spans, self.of):
            if span.identity:
                identities[thing].add(span.identity)
        sole = {thing: next(iter(found)) for thing, found in identities.items() if len(found) == 1}
        sources = {thing: [name for one in found for name in one.sources] for thing, found in identities.items()}
        doubtful = {thing for thing, names in sources.items() if len(set(names)) < len(names)}
        for i, (span, thing) in enumerate(zip(spans, self.of)):
            self.of[i] = span.identity if span.identity and thing in doubtful else sole.get(thing, thing)


def _is_use(name: Name, term: Name, lexicon: Lexicon) -> bool:
    """For a name with the term's words. "The Tenant" is a use of "Tenant", but "Mrs Kowal" is none of "Kowal"."""
    if term.title:
        return name.title in ("", term.title)
    return not name.title or name.title in lexicon.stop_words
