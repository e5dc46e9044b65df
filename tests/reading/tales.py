"""A toy corpus in an invented language. "zu" stands for a name that ends in -a, and "ko" for one that ends in -o."""

import random

import yaml

from spacy_oonp import Record, Schema
from tests.reading.samples import marked

TALE_YAML = """\
objects:
  Person:
    mentions: [PERSON]
    properties:
      name: {type: text}
"""
TALE = Schema.from_dict(yaml.safe_load(TALE_YAML))
NAMES = {"zu": ["Mira", "Tela", "Dova", "Rika"], "ko": ["Belo", "Nuno", "Sako", "Vito"]}
SURNAMES = ["Brel", "Stog", "Fenk"]


def tales(count, seed=0):
    """Two people, who return by a pronoun and by their first names or surnames."""
    rng = random.Random(seed)
    return [Record.from_dict({"id": f"t{number}", **_tale(rng)}) for number in range(count)]


def _tale(rng):
    people = rng.sample(list(NAMES), 2)
    names = {id: (rng.choice(NAMES[id]), surname) for id, surname in zip(people, rng.sample(SURNAMES, 2))}
    markup = " vel ".join(f"[{' '.join(names[id])}:PERSON={id}]" for id in people) + " dorim."
    for id in rng.choices(people, k=4):
        markup += f" Ten [{id if rng.random() < 0.7 else rng.choice(names[id])}:PERSON={id}] sulim."
    return marked(markup)
