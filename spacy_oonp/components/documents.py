"""Make the Document that the reader reads, with the mentions that given objects and defined terms add to it."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate

from ..reading.action_space import ActionSpace
from ..reading.defined_terms import unmarked_uses
from ..reading.document import MAX_SPANS, Document, Place, given_identity, is_faint, place_of
from ..reading.given_objects import GivenObject, find_names
from ..reading.kinds import Kind
from ..reading.names import Lexicon
from ..reading.things import Things
from .clusters import Clustered
from .sources import Spans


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


def with_defined_terms(make: Callable[[list[Place]], Document], lexicon: Lexicon, *, may_begin: bool) -> Document:
    """`make` builds the Document with some more mentions. An NER seldom marks "the Tenant".

    A trained reader has not learnt to begin an object at such a use, so it may only join one.
    """
    document = make([])
    uses = unmarked_uses(document, lexicon)
    if not uses or len(document.mentions) + len(document.events) + len(uses) > MAX_SPANS:
        return document
    document, terms = make(uses), set(uses)
    for span, data in zip(document.mentions, document.mention_data):
        span.may_begin = may_begin or place_of(data) not in terms
    return document


def mark_things(document: Document, lexicon: Lexicon) -> None:
    """Tell a trained reader which mentions an untrained one would join."""
    for span, thing in zip(document.mentions, Things(document, lexicon).of):
        span.thing = None if span.kind is Kind.PRONOUN else thing
