"""A trained reader follows a defined term, although its weak records have only the name."""

import random

from spacy_oonp import Ontology, Record, parse_records
from tests.cli.training import train
from tests.reading.samples import PEOPLE

SCHEMA = """\
objects:
  Person:
    mentions: [PERSON]
    properties:
      name: {type: text}
  Pet:
    mentions: [PET]
    properties:
      name: {type: text}
links:
  keeps: {source: Person, target: Pet}
"""
TERMS = ["the Tenant", "the Buyer", "the Lodger"]


def leases(count, seed=0):
    """Only the term says which of two people keeps the pet."""
    rng = random.Random(seed)
    for number in range(count):
        names, terms, keeper = rng.sample(PEOPLE, 2), rng.sample(TERMS, 2), rng.randrange(2)
        text = "".join(f'{name} ("{term}") signs. ' for name, term in zip(names, terms))
        objects = [{"id": f"p{n}", "type": "Person", "properties": {"name": name}} for n, name in enumerate(names)]
        yield Record.from_dict(
            {
                "id": str(number),
                "text": f"{text}Now {terms[keeper]} keeps Rex.",
                "objects": [*objects, {"id": "rex", "type": "Pet", "properties": {"name": "Rex"}}],
                "links": [{"type": "keeps", "source": f"p{keeper}", "target": "rex"}],
            }
        )


def test_the_link_goes_to_the_name_that_the_term_stands_for(tmp_path):
    nlp = train(tmp_path, steps=90, records=list(leases(48)), schema=SCHEMA)
    records = list(leases(10, seed=1))
    found = [Ontology(output) for output in parse_records(nlp, records)]
    assert [list(map(str, each.links())) for each in found] == [
        list(map(str, Ontology(record.to_dict()).links())) for record in records
    ]
