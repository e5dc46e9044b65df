"""A toy corpus whose properties change: pots are fired, glazed and shelved, and some sentences name none of them."""

import random

import yaml

from project.notes import Notes
from spacy_oonp import Record, Schema

KILN_YAML = """\
objects:
  Pot:
    mentions: [POT]
    properties:
      name: {type: text}
      heat: {type: category, values: [hot, cold], changes: true}
      shelf: {type: text, from: [SHELF], changes: true}
"""
KILN = Schema.from_dict(yaml.safe_load(KILN_YAML))
POTS = ["Jug", "Vase", "Bowl", "Urn", "Mug"]
SHELVES = ["oak", "pine", "slate"]


def kiln_notes(*pots):
    notes = Notes({"pot": "POT", "shelf": "SHELF"})
    for pot in pots:
        notes.add(pot, "Pot", ("heat", "shelf"))
    return notes


def kilns(count, seed=0):
    rng = random.Random(seed)
    return [_kiln(rng).to_record(f"k{number}") for number in range(count)]


def _kiln(rng):
    notes = kiln_notes(*(pots := rng.sample(POTS, 2)))
    for pot in [*pots, rng.choice(pots)]:
        if rng.random() < 0.5:
            notes.say("{pot} was fired.", pot=pot)
            notes.set(pot, "heat", "hot")
            notes.set(pot, "shelf", None)
        else:
            notes.say("{pot} went on {shelf}.", pot=pot, shelf=(shelf := rng.choice(SHELVES)))
            notes.set(pot, "shelf", shelf)
    if rng.random() < 0.5:
        notes.say("Everything cooled.")
        for pot in pots:
            notes.set(pot, "heat", "cold")
    else:
        notes.say("Nothing happened.")
    return notes


def histories(record):
    """The values and times of each property that has any, by its object's name. Names must differ."""
    record = Record.from_dict(record)
    return {
        (record.value_of(obj.properties["name"]).casefold(), name): [
            (value and value.casefold(), entry.since, entry.until)
            for entry in prop.history
            for value in [record.value_of(entry)]
        ]
        for obj in record.objects
        for name, prop in obj.properties.items()
        if prop.history
    }
