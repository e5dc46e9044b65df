"""A toy corpus whose records are a document's fields."""

import random

import yaml

from spacy_oonp import Record, Schema

CONTRACT_YAML = """\
objects:
  Contract:
    document: true
    properties:
      party: {type: text, from: [PARTY], many: true}
      signed: {type: text, from: [DATE], parse: date}
      place: {type: text, from: [PLACE]}
      kind: {type: category, values: [lease, sale]}
"""
CONTRACT = Schema.from_dict(yaml.safe_load(CONTRACT_YAML))
FIRMS = ["Acme", "Borel", "Cortex", "Dunmore", "Elwood", "Farrow"]
PLACES = ["Ohio", "Utah", "Maine"]


def contracts(count, seed=0):
    """Weak records, as a sheet gives them. Each text also has a firm, a date and a place that fill no field."""
    rng = random.Random(seed)
    return [Record.from_dict({"id": f"c{number}", **_contract(rng)}) for number in range(count)]


def _contract(rng):
    (*parties, agent), (place, seat) = rng.sample(FIRMS, 3), rng.sample(PLACES, 2)
    (day, other), kind, has_place = rng.sample(range(1, 9), 2), rng.choice(["lease", "sale"]), rng.random() < 0.7
    text = (
        f"{'Flat to let' if kind == 'lease' else 'Goods sold'}\n\n"
        f"Made between {parties[0]} and {parties[1]} on {day} May 2020 . Notices go to {agent} in {seat} . "
        f"It replaces the draft of {other} May 2020 ." + f"\n\nLaw\n\nThe law of {place} applies ." * has_place
    )
    fields = {"party": parties, "signed": f"2020-05-0{day}", "place": place if has_place else None, "kind": kind}
    return {"text": text, "objects": [{"id": "d", "type": "Contract", "properties": fields}]}
