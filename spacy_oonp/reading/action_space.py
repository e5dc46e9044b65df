"""A schema, numbered and indexed for the reader."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ..ontology.schema import Schema
from ..validation import find_name
from .rules import DeclaredRule, Rule
from .settings import READING, ReadingSettings


class Slot(NamedTuple):
    """What the second look can fill from a pair: a link, or a property that is copied from another span."""

    name: str
    is_link: bool
    is_single: bool
    is_many: bool = False  # a property with a list of values


class OwnProperty(NamedTuple):
    """A property decided from its object alone. Its `values`, or its one text, start at the output `unit`."""

    name: str
    values: list[str]
    unit: int
    is_many: bool


class ChangingProperty(NamedTuple):
    """A category has `values`. A text is copied from spans with these `type_ids`, or else from its own mentions."""

    owner: int
    name: str
    values: list[str]
    type_ids: list[int]


class Shape(NamedTuple):
    """All that the sizes of a network's heads depend on in a schema."""

    n_classes: int
    n_types: int
    timed_links: list[str]
    n_property_units: int
    n_slots: int
    changing: Sequence[int] = ()  # for each property that changes, its number of values, which is 0 for a text
    categories: Sequence[str] = ()  # the values of all unchanging categories
    has_unnamed_links: bool = False


class ActionSpace:
    """Which actions a schema allows. Classes are numbered, and so are the labels that values are copied from.

    Links that change are decided while reading, and so are those that share a rule with one, since timing matters to
    them. With `second_look` the others wait until the whole text is read.
    """

    def __init__(
        self,
        schema: Schema,
        settings: ReadingSettings = READING,
        *,
        second_look: bool = True,
        rules: Sequence[Rule] = (),
    ) -> None:
        self.settings = settings
        self.schema = schema
        self.rules: list[Rule] = [*map(DeclaredRule, schema.rules), *rules]
        self.classes = list(schema.objects)
        self.specs = list(schema.objects.values())
        self.event_classes = tuple(i for i, spec in enumerate(self.specs) if spec.event)
        self.document_classes = tuple(i for i, spec in enumerate(self.specs) if spec.document)
        properties = [(i, name, prop) for i, spec in enumerate(self.specs) for name, prop in spec.properties.items()]
        self.value_labels = list(dict.fromkeys(label for *_, prop in properties for label in prop.labels))
        self.labels = schema.span_labels()

        timed = {name for name, link in schema.links.items() if link.changes or not second_look}
        for rule in schema.rules * len(schema.rules):  # repeated, so that it spreads along chains of rules
            names = {pattern.link for _, pattern in rule.keyed_patterns()}
            timed |= names if names & timed else set()
        self.timed_links = [name for name in schema.links if name in timed]
        # For each class, and each class that it can be linked to: (link number, whether the first is the source).
        self.partners: list[dict[int, list[tuple[int, bool]]]] = [{} for _ in self.classes]
        for number, name in enumerate(self.timed_links):
            for source, target in self._ends(name):
                self.partners[source].setdefault(target, []).append((number, True))
                self.partners[target].setdefault(source, []).append((number, False))

        self.slots: list[Slot] = []
        fits: list[tuple[int, int, int]] = []
        for name, link in schema.links.items():
            if name not in timed:
                fits += [(*ends, len(self.slots)) for ends in self._ends(name)]
                self.slots.append(Slot(name, is_link=True, is_single=link.max_targets == 1))
        self.own_properties: list[list[OwnProperty]] = [[] for _ in self.classes]
        self.n_property_units = 0
        self.changing: list[ChangingProperty] = []
        for owner, name, prop in properties:
            type_ids = [len(self.classes) + self.value_labels.index(label) for label in prop.labels]
            if prop.changes:
                self.changing.append(ChangingProperty(owner, name, prop.values, type_ids))
            elif prop.labels:
                fits += [(owner, type_id, len(self.slots)) for type_id in type_ids]
                self.slots.append(Slot(name, is_link=False, is_single=not prop.many, is_many=prop.many))
            else:
                self.own_properties[owner].append(OwnProperty(name, prop.values, self.n_property_units, prop.many))
                self.n_property_units += len(prop.values) or 1
        # Each history is decided in view of those before it, and categories are the surer ones.
        self.changing.sort(key=lambda prop: not prop.values)
        self.unnamed_links = [name for name in self.timed_links if name in settings.unnamed_links]
        sources = {source for name in self.unnamed_links for source, _ in self._ends(name)}
        self.followed_classes = sorted(sources.union(prop.owner for prop in self.changing))
        # A type id numbers the classes, and after them the labels that values are copied from.
        self.n_types = len(self.classes) + len(self.value_labels)
        self.fits = np.zeros((self.n_types, self.n_types, len(self.slots)), dtype=bool)
        for index in fits:
            self.fits[index] = True
        self.can_pair = np.asarray(self.fits.any(axis=2))
        self.single_slots = np.array([slot.is_single for slot in self.slots], dtype=bool)
        self.many_slots = np.array([slot.is_many for slot in self.slots], dtype=bool)
        self._classes_of_label: dict[tuple[str | None, bool], tuple[int, ...]] = {}

    @property
    def shape(self) -> Shape:
        return Shape(
            n_classes=len(self.classes),
            n_types=self.n_types,
            timed_links=self.timed_links,
            n_property_units=self.n_property_units,
            n_slots=len(self.slots),
            changing=[len(prop.values) for prop in self.changing],
            categories=[
                self.category_name(type_id, spec.name, value)
                for type_id, specs in enumerate(self.own_properties)
                for spec in specs
                for value in spec.values
            ],
            has_unnamed_links=bool(self.unnamed_links),
        )

    @property
    def has_choices(self) -> bool:
        """Whether a mistake in reading changes the choices that follow, as it does with Assign and timed links."""
        return bool(self.timed_links) or not self.settings.unassigned.issuperset(self.classes)

    @property
    def joins_names(self) -> bool:
        """Whether a trained reader has a use for the names that an untrained one would join."""
        named = {name for name, spec in self.schema.objects.items() if spec.mentions and not spec.event}
        return self.settings.follows_names and not named <= self.settings.unassigned

    def category_name(self, type_id: int, name: str, value: str) -> str:
        """A name for one value of one class's category."""
        return f"{self.classes[type_id]}.{name} = {value}"

    def _ends(self, link: str) -> list[tuple[int, int]]:
        spec = self.schema.links[link]
        return [(self.classes.index(a), self.classes.index(b)) for a in spec.source for b in spec.target]

    def classes_of(self, label: str | None, *, event: bool = False) -> tuple[int, ...]:
        """The classes that a mention's label allows, or those that an event span's label picks."""
        if (label, event) not in self._classes_of_label:
            named = {
                i: spec.mentions + [self.classes[i]] * event for i, spec in enumerate(self.specs) if spec.event == event
            }
            spelled = find_name(label or "", {name for names in named.values() for name in names})
            self._classes_of_label[label, event] = tuple(i for i, names in named.items() if spelled in names)
        return self._classes_of_label[label, event]

    def value_type_id(self, label: str | None) -> int | None:
        name = find_name(label or "", self.value_labels)
        return None if name is None else len(self.classes) + self.value_labels.index(name)


@cache
def action_space_of_labels(labels: tuple[str, ...], settings: ReadingSettings) -> ActionSpace:
    """What stands in for a schema: each label is a class, with a name."""
    objects = {label: {"mentions": [label], "properties": {"name": {"type": "text"}}} for label in labels}
    return ActionSpace(Schema.from_dict({"objects": objects}), settings)
