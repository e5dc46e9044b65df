"""Restore what a tool deletes along with a span.

An object's links, attributes and identity are drawn on single spans. A person who deletes or redraws one span means
to change that mention alone, but the tool also removes everything that was drawn on it.
"""

from collections.abc import Iterable
from typing import Any

import scipy  # its submodules load on first use, which spares other conversions the time

from ...text.keys import name_key
from ..annotations.annotated import AnnotatedSpan, AnnotatedText, Attribute, Relation
from ..annotations.report import Report
from .incoming import gives_text
from .names import CLASS, NO_OBJECT, Names


def mend(document: AnnotatedText, spans: list[AnnotatedSpan], names: Names, report: Report) -> None:
    """`spans` are the document's own, with offsets in code points. Whatever cannot be restored is counted."""
    if not (carried := document.carried):
        return
    if carried["regions"] is not None:
        _Mending(document, carried, spans, names, report).run()
        return
    # The first releases stored no relations, so a loss can be seen but not undone.
    present = [list(_extent(span)) for span in spans]
    for obj in carried["objects"]:
        if any(place not in present for place in obj["places"]):
            detail = f"{obj['type']} {obj['id']}. Check its links and its other mentions."
            report.guess("objects that may have lost links with a deleted or redrawn span", document.where, detail)


class _Mending:
    """A region is a span as it was exported. A node is the id by which relations name a span that came back."""

    def __init__(
        self, document: AnnotatedText, carried: dict[str, Any], spans: list[AnnotatedSpan], names: Names, report: Report
    ) -> None:
        self.document, self.carried, self.names, self.report = document, carried, names, report
        self.regions: dict[str, dict[str, Any]] = carried["regions"]
        events = {event.trigger: event.id for event in document.events}
        self.spans = {events.get(span.id, span.id): span for span in spans}
        by_id = {span.id.removeprefix("region "): node for node, span in self.spans.items()}
        # The nodes of the regions that are still there, and then also of those that were drawn again.
        self.nodes = {id: by_id[id] for id in self.regions if id in by_id and self._overlap(id, by_id[id]) > 0}
        if carried["digest"]:
            self._forget_reused_ids()
        self.gone = self.regions.keys() - self.nodes.keys()
        self.identities = [relation for relation in document.relations if relation.is_identity]
        self._find_redrawn()
        self.objects = scipy.cluster.hierarchy.DisjointSet(self.spans)
        for relation in self.identities:
            if relation.source in self.objects and relation.target in self.objects:
                self.objects.merge(relation.source, relation.target)
        exported = {(label, self.nodes.get(a), self.nodes.get(b)) for label, a, b in carried["relations"]}
        self.drawn = [
            relation
            for relation in document.relations
            if not relation.is_identity and (relation.label, relation.source, relation.target) not in exported
        ]

    def run(self) -> None:
        heirs = self._rejoin()
        for label, source, target in self.carried["relations"]:
            if label != self.names.same_as and self.gone & {source, target}:
                self._restore_relation(label, source, target, heirs)
        for id in (id for id in self.regions if id in self.gone and id in heirs):
            self._restore_attributes(id, heirs[id])
        self._move_places()

    def _overlap(self, id: str, node: str) -> int:
        start, end = _extent(self.spans[node])
        return min(end, self.regions[id]["end"]) - max(start, self.regions[id]["start"])

    def _quote(self, id: str) -> str:
        return self.document.text[self.regions[id]["start"] : self.regions[id]["end"]]

    def _forget_reused_ids(self) -> None:
        """brat may give a new span the id of a deleted one. Such a span has other words and none of the relations."""
        had_relations = {id for _, *ends in self.carried["relations"] for id in ends}
        has_relations = {end for relation in self.document.relations for end in (relation.source, relation.target)}
        for id, node in list(self.nodes.items()):
            words = self.document.text[slice(*_extent(self.spans[node]))]
            if id in had_relations and node not in has_relations and words.split() != self._quote(id).split():
                del self.nodes[id]
                detail = f"{self._quote(id)!r} is now {words!r}"
                self.report.guess("changed spans with no relation left, taken as redrawn", self.document.where, detail)

    def _find_redrawn(self) -> None:
        """A new span takes a deleted region's place if they overlap and have one label."""
        for id in (id for id in self.regions if id in self.gone):
            taken, label = set(self.nodes.values()), name_key(self.regions[id]["label"])
            new = (node for node, span in self.spans.items() if node not in taken and name_key(span.label) == label)
            if overlaps := {node: size for node in new if (size := self._overlap(id, node)) > 0}:
                self.nodes[id] = max(overlaps, key=overlaps.__getitem__)

    def _rejoin(self) -> dict[str, str]:
        """Join an object's mentions across those that are gone. Gives the node that now stands for each region."""
        runs = scipy.cluster.hierarchy.DisjointSet(self.regions)
        for label, later, earlier in self.carried["relations"]:
            # Where both ends are still there, the relation is either there too or was removed on purpose.
            if label == self.names.same_as and self.gone & {later, earlier}:
                runs.merge(later, earlier)
        joined_anew = {end for relation in self.identities for end in (relation.source, relation.target)}
        heirs: dict[str, str] = {}
        for run in runs.subsets():
            members = [id for id in self.regions if id in run and id in self.nodes]
            # The person has said whose mention a redrawn span is, if they have joined it to another.
            nodes = [self.nodes[id] for id in members if id not in self.gone or self.nodes[id] not in joined_anew]
            nodes = nodes or [self.nodes[id] for id in members[:1]]
            for node in nodes[1:]:
                if self.objects.merge(nodes[0], node):
                    where = self.document.where
                    self.document.relations.append(Relation(where, self.names.same_as, node, nodes[0], True))
                    self.report.repair("objects joined again across a deleted or redrawn span", where)
            if nodes:
                heirs |= {id: self.nodes[id] if self.nodes.get(id) in nodes else nodes[0] for id in run}
        return heirs

    def _restore_relation(self, label: str, source: str, target: str, heirs: dict[str, str]) -> None:
        where = self.document.where
        is_property = gives_text(label, self.regions[target]["label"], self.names)
        # A value is the text of one span, so no other mention can stand in for it.
        start, end = heirs.get(source), (self.nodes if is_property else heirs).get(target)
        detail = f"{label} from {self._quote(source)!r} to {self._quote(target)!r}"
        if start is None or end is None:
            self.report.drop("links and values whose span was deleted", where, detail)
        elif self._is_replaced(label, start, end, is_property=is_property):
            self.report.leave_out("relations of a deleted span that were drawn anew", where, detail)
        else:
            self.document.relations.append(Relation(where, label, start, end, is_property=is_property))
            self.report.repair("links and values kept from a deleted or redrawn span", where, detail)

    def _is_replaced(self, label: str, start: str, end: str, *, is_property: bool) -> bool:
        """Whether the person has drawn a relation between these objects, or one of this kind from the same source."""
        for relation in self.drawn:
            ends = (relation.source, relation.target)
            if self._is_among(start, ends) and self._is_among(end, ends):
                return True
            if relation.label == label and self._is_among(start, ends[:1]):
                link = self.names.schema.links.get(label)
                if (is_property and label not in self.names.many) or (link and link.max_targets == 1):
                    return True
        return False

    def _is_among(self, node: str, others: Iterable[str]) -> bool:
        return any(other in self.objects and self.objects.connected(node, other) for other in others)

    def _restore_attributes(self, id: str, heir: str) -> None:
        for name, value in self.regions[id]["attributes"].items():
            holders = [one.subject for one in self.document.attributes if one.name == name]
            if (name, value) != (CLASS, NO_OBJECT) and not self._is_among(heir, holders):
                self.document.attributes.append(Attribute(self.document.where, name, heir, value))
                self.report.repair("categories kept from a deleted or redrawn span", self.document.where, name)

    def _move_places(self) -> None:
        """Objects get their ids back by their places, so those have to follow the spans."""
        moves = {
            (self.regions[id]["start"], self.regions[id]["end"]): _extent(self.spans[node])
            for id, node in self.nodes.items()
        }
        for obj in self.carried["objects"]:
            obj["places"] += [list(moves[start, end]) for start, end in obj["places"] if (start, end) in moves]


def _extent(span: AnnotatedSpan) -> tuple[int, int]:
    return span.fragments[0][0], span.fragments[-1][1]
