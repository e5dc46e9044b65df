"""Small random networks learn from, and read, any schema in which things change."""

import random
from dataclasses import replace

import pytest
import torch

from spacy_oonp import Record, Schema
from spacy_oonp.neural.objectives import Hybrid, Reinforce, Supervised
from spacy_oonp.neural.policy import read
from spacy_oonp.ontology.records.conformance import violations
from spacy_oonp.reading.given_objects import with_given_objects
from spacy_oonp.reading.output import to_record
from spacy_oonp.reading.settings import READING
from spacy_oonp.reading.state import State
from tests.neural.samples import set_up
from tests.reading.generated import random_record, random_schema

SEEDS = 8


def changing_world(seed):
    """Some properties change and have only their final values in gold. "ash" may be a pronoun."""
    rng = random.Random(seed)
    records = [random_record(rng, schema := random_schema(rng))]
    records += [random_record(rng, schema) for _ in range(2)]
    data = schema.to_dict()
    for spec in data["objects"].values():
        for prop in spec.get("properties", {}).values():
            prop["changes"] = rng.random() < 0.6
    stage = {"type": "category", "values": ["low", "high"], "changes": True}
    if rng.random() < 0.3:
        data["objects"]["File"] = {"document": True, "properties": {"stage": stage}}
    links = frozenset(name for name, link in schema.links.items() if link.changes)
    reading = replace(READING, unnamed_links=links, pronouns=frozenset(["ash"] * (seed % 2)))
    return Schema.from_dict(data), [record for record in records if record.text], reading


@pytest.mark.parametrize("are_given", [False, True], ids=["found", "given"])
@pytest.mark.parametrize(
    "objective",
    [Supervised(), Hybrid(supervised=Supervised(), reinforce=Reinforce(samples=2))],
    ids=["supervised", "hybrid"],
)
def test_the_loss_and_its_gradients_are_finite(objective, are_given):
    for seed in range(SEEDS):
        schema, records, reading = changing_world(seed)
        if records:
            network, documents, vectors = set_up(schema, records, reading=reading, are_given=are_given)
            pairs = list(zip(documents, map(with_given_objects, records)))
            if any(document.steps for document in documents):
                loss = objective.loss(network, network.inline(vectors, documents), pairs, 0)
                gradients = torch.autograd.grad(loss, list(network.parameters()), allow_unused=True)
                assert all(each.isfinite().all() for each in (loss, *gradients) if each is not None), f"seed {seed}"


@pytest.mark.parametrize("are_given", [False, True], ids=["found", "given"])
def test_whatever_the_weights_the_record_is_valid(are_given):
    n_entries = 0
    for seed in range(SEEDS):
        schema, records, reading = changing_world(seed)
        if records:
            network, documents, vectors = set_up(schema, records, reading=reading, are_given=are_given)
            if any(document.steps for document in documents):
                read(network, vectors, states := list(map(State, documents)))
                for output in (Record.from_dict(to_record(state)) for state in states):
                    assert list(violations(output, schema)) == [], f"seed {seed}"
                    n_entries += sum(action.entry is not None for action in output.actions)
    assert n_entries
