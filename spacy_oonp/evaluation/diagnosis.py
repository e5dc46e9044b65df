"""Name the stage at which each error of a prediction arose.

An error is a fact that only one of the two records holds, so the counts are those behind fact F1: a wrong value is one
missing fact and one extra. A fact inherits the stage of a wrong object that it rests on. The errors behind
change F1 come after those, and so do links that are wrong only at a snapshot.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple

from ..ontology.records import Record
from ..ontology.schema import Schema
from .change_errors import wrong_changes
from .matching import Graph, Node, Offsets, closest_span, has_only_values
from .metrics import Comparison, Fact
from .stages import earliest, furthest, stage_number
from .weak_diagnosis import WeakCauses
from .weak_records import Outline, lacks_places


class Error(NamedTuple):
    """A gold fact that is `missing`, or else a predicted one that is extra. Ids are those of the record that has it."""

    stage: str
    missing: bool
    fact: Fact
    # For a value in a history, where it begins or ends. For a link that is right at the end, the first snapshot at
    # which it is wrong.
    offset: int | None = None


def diagnose(gold: Record, predicted: Record, *, overlap: bool = False, outline: Outline | None = None) -> list[Error]:
    """Every error of one prediction, earliest stage first. By default the outline is inferred from these records."""
    outline = outline or Outline([gold, predicted])
    comparison = Comparison(gold, predicted, overlap=overlap, schema=outline.schema)
    if lacks_places(gold) and not _has_only_values(predicted):
        causes = WeakCauses(gold, comparison, outline, overlap=overlap)
        blame_missing, blame_extra = causes.blame_missing, causes.blame_extra
        changes = wrong_changes(comparison, causes.blame_missing_change, causes.blame_extra_change)
    else:
        wanted = _Side(gold, comparison.gold, {b: a for a, b in comparison.pairs.items()}, is_gold=True)
        found = _Side(predicted, comparison.predicted, comparison.pairs, is_gold=False)
        wanted.other, found.other = found, wanted
        blame_missing, blame_extra = wanted.blame, found.blame
        changes = wrong_changes(comparison, wanted.blame_change, found.blame_change)
    predicted_ids = {name: id for id, name in comparison.names.items()}

    def renamed(fact: Fact) -> Fact:
        value = predicted_ids[fact.value] if fact.kind == "link" else fact.value
        return fact._replace(subject=predicted_ids[fact.subject], value=value)

    errors: dict[tuple[bool, Fact], Error] = {}
    for offset in (None, *sorted(comparison.snapshots)):
        gold_facts, facts = comparison.facts() if offset is None else comparison.links_at(offset)
        for missing, wrong in ((True, gold_facts - facts), (False, set(map(renamed, facts - gold_facts)))):
            for fact in wrong:
                if (missing, fact) not in errors:
                    cause = blame_missing(fact) if missing else blame_extra(fact)
                    stage = cause or (fact.kind if offset is None else "link_history")
                    errors[missing, fact] = Error(stage, missing, fact, offset)
    event_classes = {obj.type for record in (gold, predicted) for obj in record.objects or () if outline.is_event(obj)}
    staged = _follow_moved_links(list(errors.values()), comparison, event_classes)
    staged += map(Error._make, changes)
    return sorted(staged, key=lambda e: (stage_number(e.stage), e.offset or 0, not e.missing, str(e.fact)))


def count_errors(
    pairs: Iterable[tuple[Record, Record]], *, overlap: bool = False, schema: Schema | None = None
) -> dict[str, int]:
    """How many errors each stage made in (gold, predicted) pairs, most first. A stage with none is left out.

    For weak gold, the schema tells which properties are categories, how to parse the others, and their labels.
    """
    pairs = list(pairs)
    outline = Outline((record for pair in pairs for record in pair), schema)
    errors = (error for pair in pairs for error in diagnose(*pair, overlap=overlap, outline=outline))
    return dict(Counter(error.stage for error in errors).most_common())


def _follow_moved_links(errors: list[Error], comparison: Comparison, event_classes: set[str]) -> list[Error]:
    """A link that went to another event is missing from one and extra in the other, and both errors have one cause.

    Where either is put down to an event's boundary, the other is no longer put down to the link decision.
    """

    def roles(error: Error) -> set[Hashable]:
        """What is left of the link without an event at one end: its type, and the other end by its gold id."""
        if error.fact.kind != "link":
            return set()
        graph = comparison.gold if error.missing else comparison.predicted
        ends = error.fact.objects
        names = ends if error.missing else [comparison.names[end] for end in ends]
        event_sides = (side for side, end in enumerate(ends) if graph.nodes[end].type in event_classes)
        return {(error.fact.type, side, names[1 - side]) for side in event_sides}

    moved = {(error.missing, role) for error in errors if error.stage == "event_boundary" for role in roles(error)}
    return [
        error._replace(stage="event_boundary")
        if error.stage == "link" and any((not error.missing, role) in moved for role in roles(error))
        else error
        for error in errors
    ]


def _has_only_values(record: Record) -> bool:
    """A prediction without any spans, such as a language model's, shows nothing of how it was made."""
    return lacks_places(record) and all(has_only_values(record, obj) for obj in record.objects or ())


def _inside(spans: Iterable[Offsets], event: Node) -> set[Offsets]:
    return {span for span in spans if span[0] in event.characters}


class _Side:
    """One of the two records, which explains why the other lacks one of its facts."""

    other: "_Side"

    def __init__(self, record: Record, graph: Graph, partners: Mapping[Hashable, Hashable], *, is_gold: bool) -> None:
        self.graph, self.partners, self.is_gold = graph, partners, is_gold
        self.has_only_values = _has_only_values(record)
        self.owners = {span: id for id, node in graph.nodes.items() for span in node.mentions}
        self.sources: dict[tuple[Hashable, str], dict[Hashable, Offsets]] = defaultdict(dict)  # and then by value
        for obj in record.objects or ():
            for name, prop in (obj.properties or {}).items():
                for entry, value in zip(prop.entries, graph.nodes[obj.id].values_of(name)):
                    if entry.mention is not None and record.mentions:
                        written = (record.mentions[entry.mention].start, record.mentions[entry.mention].end)
                        span = closest_span(written, graph.nodes[obj.id].sources)  # the graph may have snapped it
                        self.sources[obj.id, f"{obj.type}.{name}"].setdefault(value, span or written)

    def blame(self, fact: Fact) -> str | None:
        """The earlier stage that made this fact wrong, or None if the property or link decision itself did."""
        unpaired = [id for id in fact.objects if id not in self.partners]
        if self.has_only_values or self.other.has_only_values:
            return "unmatched" if unpaired else None
        if unpaired:
            return earliest(map(self._blame_object, unpaired))
        if fact.kind == "link":
            return self._blame_link(fact)
        node, partner = self.graph.nodes[fact.subject], self.partners[fact.subject]
        if fact.type.removeprefix(f"{node.type}.") in node.many:  # one of many values displaces no other
            return self._blame_value(fact.subject, fact.type, self.sources[fact.subject, fact.type].get(fact.value))
        # Both halves of a wrong value get one stage, and what went wrong with the gold half explains the other.
        halves = [(self, fact.subject), (self.other, partner)]
        if not self.is_gold:
            halves.reverse()
        spans = ((side, id, span) for side, id in halves for span in side.sources[id, fact.type].values())
        return next(filter(None, (side._blame_value(id, fact.type, span) for side, id, span in spans)), None)

    def blame_change(self, fact: Fact, source: Offsets | None) -> str | None:
        if fact.subject not in self.partners:
            return self.blame(fact)
        return None if source is None or self.other.has_only_values else self._upstream(source)

    def _blame_object(self, id: Hashable) -> str | None:
        node = self.graph.nodes[id]
        if node.is_weak or node.is_document:
            return "unmatched"
        if node.mentions:
            return self._blame_spans(node.mentions, id)
        others = self.other.graph.nodes.values()
        twins = (o for o in others if 2 * len(o.characters & node.characters) >= len(o.characters | node.characters))
        return "class" if any(twin.type != node.type for twin in twins) else "event_boundary"

    def _blame_spans(self, spans: Iterable[Offsets], id: Hashable) -> str | None:
        """Why none of these mentions belongs to the object's partner."""
        return furthest(self._upstream(span) or self._misread(span, id) for span in spans)

    def _upstream(self, span: Offsets) -> str | None:
        mine, theirs = self.graph.labels, self.other.graph.labels
        if span in theirs:
            return None if theirs[span].casefold() == mine[span].casefold() else "span_wrong"
        if closest_span(span, theirs.keys() - mine.keys()):
            return "span_wrong"
        return "span_missed" if self.is_gold else "span_spurious"

    def _misread(self, span: Offsets, id: Hashable) -> str:
        if span not in self.other.owners:
            return "skip"
        same_class = self.other.graph.nodes[self.other.owners[span]].type == self.graph.nodes[id].type
        return "merge_split" if same_class else "class"

    def _pieces(self, id: Hashable) -> set[Hashable]:
        """The other record's objects that this one's mentions went to."""
        owners = self.other.owners
        return {self.partners[id], *(owners[span] for span in self.graph.nodes[id].mentions if span in owners)}

    def _blame_value(self, id: Hashable, type: str, span: Offsets | None) -> str | None:
        if span is None:
            return None
        if stage := self._upstream(span):
            return stage
        if self.owners.get(span) == id and self.other.owners.get(span) != self.partners[id]:
            return self._misread(span, id)
        strays = self._pieces(id) - {self.partners[id]}
        return "merge_split" if any(span in self.other.sources[piece, type].values() for piece in strays) else None

    def _blame_link(self, fact: Fact) -> str | None:
        for thing, event in ((fact.subject, fact.value), (fact.value, fact.subject)):
            partner, partner_event = (self.other.graph.nodes[self.partners[id]] for id in (thing, event))
            evidence = _inside(self.graph.nodes[thing].mentions, self.graph.nodes[event])
            if evidence and not evidence & partner.mentions:
                return self._blame_spans(evidence, thing)
            if partner_event.characters and self.graph.nodes[event].characters:
                shared = self.graph.nodes[thing].mentions & partner.mentions
                if bool(evidence & shared) != bool(_inside(shared, partner_event)):
                    return "event_boundary"
        sources, targets = self._pieces(fact.subject), self._pieces(fact.value)
        paired = (self.partners[fact.subject], self.partners[fact.value])
        ends = {(edge.source, edge.target) for edge in self.other.graph.edges if edge.type == fact.type} - {paired}
        return "merge_split" if any(source in sources and target in targets for source, target in ends) else None
