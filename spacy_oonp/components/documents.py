"""Make the Document that the reader reads, with the mentions that given objects and defined terms add to it."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import accumulate

from spacy.tokens import Doc

from ..reading.action_space import ActionSpace
from ..reading.defined_terms import unmarked_uses
from ..reading.document import MAX_SPANS, Document
from ..reading.given_objects import GivenObject, find_names, read_given
from ..reading.kinds import Kind
from ..reading.names import Lexicon
from ..reading.spans import Place, given_identity, is_faint, place_of
from ..reading.things import Things
from .clusters import Clustered
from .given import given_of
from .sources import Sources, Spans, with_added
from .words import Words


def make_document(
    doc: Doc,
    words: Words,
    action_space: ActionSpace,
    sources: Sources,
    lexicon: Lexicon,
    *,
    mentions: Spans,
    events: Spans,
    is_open: bool,
    is_untrained: bool,
    may_add: bool,
) -> Document:
    """With `may_add`, a given name or the use of a defined term becomes a mention where there is none."""
    text, listed = words.layout.source, given_of(doc).get("objects")
    known = sources.identities(doc, text, action_space, mentions, is_untrained=is_untrained)
    given = None if listed is None else read_given(listed, action_space)
    if given:
        known = with_given_names(known, given, text, mentions, action_space, may_add=may_add)

    def with_mentions_at(places: list[Place]) -> Document:
        return Document(
            action_space,
            words.layout,
            words.starts,
            with_added(mentions, places),
            events,
            is_open=is_open,
            identities=known.identities,
            added=set(places),
            given=given,
        )

    document = with_mentions_at(known.added)
    if not (is_untrained or action_space.joins_names):
        return document
    uses = unmarked_uses(document, lexicon) if may_add else []  # an NER seldom marks "the Tenant"
    if uses and len(document.mentions) + len(events) + len(uses) <= MAX_SPANS:
        document = with_mentions_at(known.added + uses)
    if not is_untrained:
        _mark_things(document, lexicon, set(uses))
    return document


def _mark_things(document: Document, lexicon: Lexicon, uses: Collection[Place]) -> None:
    """Tell a trained reader what an untrained one would join. It has not learnt to begin an object at a term's use."""
    for span, thing in zip(document.mentions, Things(document, lexicon).of):
        span.thing = None if span.kind is Kind.PRONOUN else thing
        span.may_begin = (span.start, span.end, span.label) not in uses


def with_given_names(
    known: Clustered,
    objects: Sequence[GivenObject],
    text: str,
    mentions: Spans,
    action_space: ActionSpace,
    *,
    may_add: bool,
) -> Clustered:
    """Wherever a given name stands, it is a mention. If only one object has that name, it is a mention of that one.

    A name inside a longer mention is left to the reader, since "Fort Lee" is not Lee.
    """
    sure = sorted(place_of(mention) for mention in mentions if not is_faint(mention))
    starts, reach = [start for start, *_ in sure], list(accumulate((end for _, end, _ in sure), max))
    at = {(*place[:2], type_id): place for place in sure for type_id in action_space.classes_of(place[2])}
    named, added = {}, list(known.added)
    for (start, end), (obj, *namesakes) in find_names(objects, text, action_space.settings.pronouns).items():
        place = at.get((start, end, obj.type_id))
        before, through = bisect_left(starts, start), bisect_right(starts, start)
        is_inside = (before and reach[before - 1] >= end) or (through and reach[through - 1] > end)
        if place is None and may_add and not is_inside:
            added.append(place := (start, end, action_space.specs[obj.type_id].mentions[0]))
        if place and not namesakes:
            named[place] = given_identity(obj)
    # What an earlier component has joined to one given name goes with it.
    claims = defaultdict(set)
    for place, identity in named.items():
        claims[known.identities.get(place)].add(identity)
    sole = {former: claimed.pop() for former, claimed in claims.items() if len(claimed) == 1}
    identities = {place: sole.get(identity, identity) for place, identity in known.identities.items()}
    return Clustered(identities | named, list(dict.fromkeys(added)))
