"""The example of properties that change."""

import json

from spacy_oonp import Schema
from tests.corpora import ROOT

FOLDER = ROOT / "assets" / "medication"
WITHDRAWN = 393  # the end of "All medication was withdrawn."


def medication_schema():
    return Schema.from_file(FOLDER / "schema.yml")


def medication():
    return json.loads((FOLDER / "example.jsonl").read_text(encoding="utf-8"))


def periods(ontology):
    """Each history's values and times, by the name of its drug and property."""
    return {
        (obj["name"], name): [(period.value, period.since, period.until) for period in history]
        for obj in ontology.objects()
        for name, history in obj.histories.items()
    }
