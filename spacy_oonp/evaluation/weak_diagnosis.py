"""Find the cause of an error against weak gold, by looking at what the pipeline did where the gold values stand."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from ..ontology.records import Record
from ..text.keys import same_value, unpunctuated_key, words_key
from ..validation import find_name
from .matching import Graph, Offsets, closest_span
from .metrics import Comparison, Fact
from .stages import earliest, furthest
from .weak_records import Outline


class WeakCauses:
    """Explains the errors of a pipeline's prediction. A fact names objects by the ids of the record that holds it."""

    def __init__(self, gold: Record, comparison: Comparison, outline: Outline, *, overlap: bool) -> None:
        self.record, self.outline, self.overlap = gold, outline, overlap
        self.gold, self.predicted = comparison.gold, comparison.predicted
        self.gold_ids = comparison.pairs
        self.predicted_ids = {gold_id: id for id, gold_id in comparison.pairs.items()}
        self.objects = {obj.id: obj for obj in gold.objects or ()}
        self.owners = {span: id for id, node in self.predicted.nodes.items() for span in node.mentions}
        self.places = outline.place_each_value(gold, history=True)
        # For each gold object that is no event: the places that name it, and the labels that a span there may have.
        self.names: dict[Hashable, tuple[list[Offsets], list[str]]] = {}
        for obj in self.objects.values():
            if obj.mentions:
                self.names[obj.id] = sorted(self.gold.nodes[obj.id].mentions), []
            elif name := outline.naming_property(obj):
                own = (self.places.get((obj.id, name, value), ()) for value in self.gold.nodes[obj.id].values_of(name))
                self.names[obj.id] = sorted(set().union(*own)), outline.span_labels(obj, name)
        self.gold_neighbours, self.predicted_neighbours = _neighbours(self.gold), _neighbours(self.predicted)
        self._meant: dict[Hashable, list[Hashable]] = {}

    def blame_missing(self, fact: Fact) -> str | None:
        """The earlier stage that lost this gold fact, or None if the property or link decision itself did."""
        things = [id for id in fact.objects if not self.gold.nodes[id].is_document]
        if unpaired := [id for id in things if id not in self.predicted_ids]:
            return earliest(map(self._missing_object, unpaired))
        if fact.kind == "property":
            return self._missing_value(fact.subject, _property_name(fact, self.gold), fact.value)
        return "merge_split" if self._went_to_a_piece(fact) else None

    def blame_extra(self, fact: Fact) -> str | None:
        """The same for a predicted fact that gold lacks. A wrong value has the stage of the value that it displaced."""
        if unpaired := [id for id in fact.objects if id not in self.gold_ids]:
            return earliest(map(self._extra_object, unpaired))
        if fact.kind != "property":
            return None
        id, name = self.gold_ids[fact.subject], _property_name(fact, self.predicted)
        return self._missing_value(id, name, self.gold.nodes[id].values.get(name))  # one of many displaces none

    def blame_missing_change(self, fact: Fact, source: Offsets | None) -> str | None:
        return self.blame_missing(fact)

    def blame_extra_change(self, fact: Fact, source: Offsets | None) -> str | None:
        return None if fact.subject in self.gold_ids else self._extra_object(fact.subject)

    def _missing_object(self, id: Hashable) -> str | None:
        if id not in self.names:
            return self._missing_event(id)
        places, labels = self.names[id]
        return furthest(self._reading_of(place, labels, id) for place in places) if places else "not_in_text"

    def _missing_event(self, id: Hashable) -> str | None:
        """A weak event pairs through its values and participants, so it is lost once they all are."""
        node = self.gold.nodes[id]
        if node.characters:
            return "event_boundary"
        if node.facts:
            if not any(other.type == node.type and n not in self.gold_ids for n, other in self.predicted.nodes.items()):
                return "event_boundary"  # the prediction has no event to spare that could have held these values
            return furthest(self._missing_value(id, *fact) or "property" for fact in node.facts)
        if not (participants := self.gold_neighbours[id] & self.names.keys()):
            return "unmatched"
        if participants.isdisjoint(self.predicted_ids):
            return earliest(map(self._missing_object, participants))
        return "class" if any(self._is_renamed(id, other) for other in self.predicted.nodes) else "event_boundary"

    def _missing_value(self, id: Hashable, name: str, value: Hashable) -> str | None:
        obj = self.objects[str(id)]
        if value is None or (places := self.places.get((obj.id, name, str(value)))) is None:
            return None
        labels = self.outline.span_labels(obj, name)
        if any(self._spans_at(place, labels) for place in places):
            return None
        return furthest(map(self._upstream, places)) if places else "not_in_text"

    def _extra_object(self, id: Hashable) -> str | None:
        """An object that stands where a missing one does has that one's cause."""
        node = self.predicted.nodes[id]
        if node.is_weak or node.is_document:
            return "unmatched"
        if not node.mentions:
            return self._extra_event(id)
        meant = self._resembled(id)
        if lost := [gold_id for gold_id in meant if gold_id not in self.predicted_ids]:
            return earliest(map(self._missing_object, lost))
        if meant:
            return "merge_split" if any(self.gold.nodes[other].type == node.type for other in meant) else "class"
        if self.record.mentions is None:  # then nothing tells whether the span is spurious, or was wrongly kept
            return "unlisted"
        return "skip" if any(closest_span(span, self.gold.labels) for span in node.mentions) else "span_spurious"

    def _extra_event(self, id: Hashable) -> str | None:
        lost = [other for other in self.gold.nodes if other not in self.predicted_ids and other not in self.names]
        if any(self._is_renamed(other, id) for other in lost):
            return "class"
        alike = (other for other in lost if self.gold.nodes[other].type == self.predicted.nodes[id].type)
        return earliest(map(self._missing_event, alike)) or "event_boundary"

    def _spans_at(self, place: Offsets, labels: list[str]) -> list[Offsets]:
        """The predicted spans from which the reader could have taken the value that stands at this place."""
        text = self.record.text
        return [
            span
            for span, label in self.predicted.labels.items()
            if span[0] < place[1] and place[0] < span[1]
            if self.overlap or _same_words(text[slice(*span)], text[slice(*place)])
            if not labels or find_name(label, labels)
        ]

    def _upstream(self, place: Offsets) -> str:
        """Why the reader was offered no fitting span at this place."""
        return "span_wrong" if closest_span(place, self.predicted.labels) else "span_missed"

    def _reading_of(self, place: Offsets, labels: list[str], id: Hashable) -> str:
        """What went wrong at one of the places that name a missing gold object."""
        if not (spans := self._spans_at(place, labels)):
            return self._upstream(place)
        if (owner := next((self.owners[span] for span in spans if span in self.owners), None)) is None:
            return "skip"
        if self.predicted.nodes[owner].type != self.gold.nodes[id].type:
            return "class"
        # An owner without a partner is the right object, but it took its name from another of its mentions.
        is_shared = owner in self.gold_ids or len(self._standing_at(owner)) > 1
        return "merge_split" if is_shared else "property"

    def _standing_at(self, id: Hashable) -> list[Hashable]:
        """The gold objects that are named where this predicted object is mentioned."""
        spans = self.predicted.nodes[id].mentions
        return [other for other, (places, _) in self.names.items() if any(closest_span(p, spans) for p in places)]

    def _resembled(self, id: Hashable) -> list[Hashable]:
        """The gold objects that a predicted one without a partner was probably meant to be."""
        if id not in self._meant:
            alike = [other for other in self.names if self.gold.nodes[other].type == self.predicted.nodes[id].type]
            self._meant[id] = (
                self._standing_at(id)
                or [other for other in alike if self._shares_words(other, id)]
                or [other for other in alike if not self.names[other][0] and self._shares_neighbour(other, id)]
            )
        return self._meant[id]

    def _shares_words(self, gold_id: Hashable, id: Hashable) -> bool:
        """Whether a mention is a shorter or longer form of a gold value, as "Lee" is of "Ann Lee"."""
        mentions = _word_sets(self.record.text[slice(*span)] for span in self.predicted.nodes[id].mentions)
        values = _word_sets(value for _, value in self.gold.nodes[gold_id].facts)
        return any(mention <= value or value <= mention for mention in mentions for value in values)

    def _shares_neighbour(self, gold_id: Hashable, id: Hashable) -> bool:
        return any(self.gold_ids.get(other) in self.gold_neighbours[gold_id] for other in self.predicted_neighbours[id])

    def _is_renamed(self, gold_id: Hashable, id: Hashable) -> bool:
        """Whether a predicted event without a partner has a participant of this gold event, but another class."""
        node = self.predicted.nodes[id]
        if id in self.gold_ids or node.mentions or node.type == self.gold.nodes[gold_id].type:
            return False
        return self._shares_neighbour(gold_id, id)

    def _went_to_a_piece(self, link: Fact) -> bool:
        """Whether the prediction has this gold link, but on an extra object that was split from one of its ends."""
        return any(
            edge.type == link.type
            and not {edge.source, edge.target} <= self.gold_ids.keys()
            and all(
                wanted == self.gold_ids[end] if end in self.gold_ids else wanted in self._resembled(end)
                for wanted, end in zip(link.objects, (edge.source, edge.target))
            )
            for edge in self.predicted.edges
        )


def _property_name(fact: Fact, graph: Graph) -> str:
    return fact.type.removeprefix(f"{graph.nodes[fact.subject].type}.")


def _same_words(one: str, other: str) -> bool:
    return same_value(one, other) or unpunctuated_key(one) == unpunctuated_key(other)


def _neighbours(graph: Graph) -> dict[Hashable, set[Hashable]]:
    found = defaultdict(set)
    for edge in graph.edges:
        found[edge.source].add(edge.target)
        found[edge.target].add(edge.source)
    return found


def _word_sets(texts: Iterable[str]) -> list[set[str]]:
    return [set(words) for text in texts if (words := words_key(text).split())]
