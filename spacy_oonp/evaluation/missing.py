"""Estimate how many facts a pipeline missed in a document, from what it finds in the others."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import mean
from typing import Any

from ..ontology.ontology import Ontology
from ..ontology.records.derived import entries_of

LEAST_EXAMPLES = 3  # a class needs this many objects before anything counts as usual for it
USUAL = 0.5  # if more than this share of a class's objects have a property or link, it is expected of them all
SHORTFALL = 0.5  # if a text has fewer facts than others of its length, this share of the shortfall counts as missed


class Habits:
    """What the objects of each class usually have, and how many facts a text of a given length usually has."""

    def __init__(self, ontologies: Sequence[Ontology]) -> None:
        sizes: Counter[str] = Counter()
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for type, parts in (found for ontology in ontologies for found in _parts(ontology)):
            sizes[type] += 1
            counts[type].update(parts)
        self._usual = {
            type: {part: count / sizes[type] for part, count in own.items() if count > USUAL * sizes[type]}
            for type, own in counts.items()
            if sizes[type] >= LEAST_EXAMPLES
        }
        # Longer texts have more facts, but not in proportion.
        self._density = mean(map(count_facts, ontologies)) / (mean(len(one["text"]) ** 0.5 for one in ontologies) or 1)

    def missed(self, ontology: Ontology) -> float:
        gaps = sum(
            share
            for type, parts in _parts(ontology)
            for part, share in self._usual.get(type, {}).items()
            if part not in parts
        )
        return gaps + SHORTFALL * max(self._density * len(ontology["text"]) ** 0.5 - count_facts(ontology), 0)


def _parts(ontology: Ontology) -> Iterator[tuple[str, set[str]]]:
    """Each object's class, with the names of its properties and links."""
    links: dict[str, set[str]] = defaultdict(set)
    for link in ontology.get("links") or ():
        links[link["source"]].update((f"from {link['type']}", "any link"))
        links[link["target"]].update((f"to {link['type']}", "any link"))
    for obj in ontology.get("objects") or ():
        yield obj["type"], {*links[obj["id"]], *(f"has {name}" for name in _filled(obj))}


def count_facts(ontology: Ontology) -> int:
    """The object that stands for the document is no fact, since every document has it."""
    objects = ontology.get("objects") or ()
    things = sum(not obj.get("document") for obj in objects)
    return len(ontology.get("links") or ()) + things + sum(len(_filled(obj)) for obj in objects)


def _filled(obj: dict[str, Any]) -> list[str]:
    """The name of a property for each value that it has, or for each entry of its history."""
    names = []
    for name, prop in (obj.get("properties") or {}).items():
        values = [entry for entry in entries_of(prop) if entry.get("value") is not None or "mention" in entry]
        names += [name] * len(prop.get("history") or values)
    return names
