"""Count the values of each category, since one that is rare or never varies cannot be learnt."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from ..ontology.records import Record
from ..ontology.records.conformance import respell
from ..ontology.schema import Schema
from .survey import RARE, Split, training_splits

NONE = "(none)"


def count_categories(records: Iterable[Record], schema: Schema) -> dict[str, Counter[str]]:
    """By Class.property, how many objects have each declared value, and how many are known to have none.

    An object counts for every value in its history.
    """
    counts = {
        f"{type}.{name}": Counter(dict.fromkeys(prop.values, 0))
        for type, spec in schema.objects.items()
        for name, prop in spec.properties.items()
        if prop.type == "category"
    }
    for record in records if counts else ():
        for obj in respell(record, schema).objects or ():
            properties = obj.properties or {}
            for name in schema.objects[obj.type].properties if obj.type in schema.objects else ():
                if f"{obj.type}.{name}" in counts and (name in properties or not obj.is_weak):
                    entries = properties[name].all_values if name in properties else []
                    values = {value for entry in entries if (value := record.value_of(entry)) is not None}
                    counts[f"{obj.type}.{name}"].update(values or [NONE])
    return counts


def category_table(splits: list[Split], schema: Schema) -> dict[tuple[str, str], list[int]]:
    """Each split's count of every category's values."""
    counts = [count_categories(split.records.values(), schema) for split in splits]
    return {
        (name, value): [own[name][value] for own in counts]
        for name in counts[0]
        for value in dict.fromkeys(value for own in counts for value in own[name])
    }


def category_findings(splits: list[Split], schema: Schema) -> dict[str, list[str]]:
    training = training_splits(splits)
    files = " and ".join(split.path.name for split in training)
    records = (record for split in training for record in split.records.values())
    found = defaultdict(list)
    for name, counts in count_categories(records, schema).items():
        if len(used := +counts) == 1:
            topic = f"categories that never vary in {files}, so that the same value will always be given"
            found[topic].append(f"{name}: {next(iter(used))!r}")
        elif used:
            rare = [f"{name} {value!r}: {count}" for value, count in counts.items() if count < RARE and value != NONE]
            found[f"rare values of categories, with under {RARE} examples in {files}"] += rare
    return found
