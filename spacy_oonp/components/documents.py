"""Make the Document that the reader reads, with the mentions that given objects and defined terms add to it."""

from collections.abc import Callable, Sequence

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
    """Wherever a given name stands, it is a mention. If only one object has that name, it is a mention of that one."""
    identities, added = dict(known.identities), list(known.added)
    sure = {
        (mention["start"], mention["end"], type_id): place_of(mention)
        for mention in mentions
        if not is_faint(mention)
        for type_id in action_space.classes_of(mention["label"])
    }
    for (start, end), (obj, *namesakes) in find_names(objects, text).items():
        place = sure.get((start, end, obj.type_id))
        if place is None and may_add:
            added.append(place := (start, end, action_space.specs[obj.type_id].mentions[0]))
        if place and not namesakes:
            if former := known.identities.get(place):  # all that an earlier component has joined to it
                identities |= {other: given_identity(obj) for other, own in known.identities.items() if own == former}
            identities[place] = given_identity(obj)
    return Clustered(identities, list(dict.fromkeys(added)))


def with_defined_terms(make: Callable[[list[Place]], Document], lexicon: Lexicon) -> Document:
    """`make` builds the Document with some more mentions. An NER seldom marks "the Tenant"."""
    document = make([])
    uses = unmarked_uses(document, lexicon)
    if not uses or len(document.mentions) + len(document.events) + len(uses) > MAX_SPANS:
        return document
    document, terms = make(uses), set(uses)
    for span, data in zip(document.mentions, document.mention_data):
        span.may_begin = place_of(data) not in terms
    return document


def mark_things(document: Document, lexicon: Lexicon) -> None:
    """Tell a trained reader which mentions an untrained one would join."""
    for span, thing in zip(document.mentions, Things(document, lexicon).of):
        span.thing = None if span.kind is Kind.PRONOUN else thing
