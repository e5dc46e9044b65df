"""A document past a limit is refused by name, within a cap on memory and processor time."""

import json

import pytest

from tests.components.samples import python

pytest.importorskip("resource")

SCRIPT = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
if sys.platform == "linux":  # macOS does not take this one
    resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
import spacy
from spacy_oonp import OonpError, make_example, parse_records

def crowd(count):
    text = " ".join(f"w{i:05}" for i in range(count))
    return {"text": text, "mentions": [{"start": 7 * i, "end": 7 * i + 6, "label": "X"} for i in range(count)]}

for schema, counts in json.loads(sys.argv[1]).items():
    nlp = spacy.blank("xx")
    nlp.add_pipe("oonp", config={"schema": schema})
    objects = [{"id": str(i), "type": "X", "mentions": [i]} for i in (0, 1)]
    examples = [make_example(nlp, crowd(2) | {"objects": objects})]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(30):
        nlp.update(examples, sgd=optimizer)
    for record in ({"text": "a " * 500_001, "mentions": []}, *map(crowd, counts)):
        try:
            print(len(next(parse_records(nlp, [record], given=["mentions"]))["objects"]))
        except OonpError as error:
            print(error)
"""


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    """What one process prints, by the number of link types: a line for a long text, and one for each crowd."""
    folder, crowds = tmp_path_factory.mktemp("limits"), {}
    for link_types, counts in {100: [25_001, 2_000, 1_500], 1: [5_000]}.items():
        links = {f"r{i}": {"source": "X", "target": "X"} for i in range(link_types)}
        schema = folder / f"{link_types}.yml"
        schema.write_text(json.dumps({"objects": {"X": {"mentions": ["X"]}}, "links": links}))
        crowds[str(schema)] = counts
    lines = python("-c", SCRIPT, json.dumps(crowds), OMP_NUM_THREADS="1").splitlines()
    return {100: lines[:4], 1: lines[4:]}


def test_a_text_that_is_too_long_too_crowded_or_has_too_many_possible_links(outcomes):
    length, spans, options, inside = outcomes[100]
    assert "more than nlp.max_length, 1,000,000" in length
    assert "25,001 spans, and the limit is 25,000" in spans
    assert "possible links, and the limit is 20,000,000" in options
    assert inside == "1500"


def test_a_text_with_too_many_pairs(outcomes):
    assert "pairs of objects to link, and the limit is 600,000" in outcomes[1][1]
