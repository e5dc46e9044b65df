"""Build and train small pipelines."""

import itertools
import os
import subprocess
import sys

import spacy
from thinc.api import Adam, fix_random_seed
from typer.testing import CliRunner

from spacy_oonp import make_example, parse_records, score_records
from spacy_oonp.cli import app
from tests.corpora import ROOT
from tests.reading.samples import ITEMS, PEOPLE, PRICES, THEFT_YAML

LANG = "xx"  # English has 1,300 tokenizer exceptions, which take most of the time of loading a tiny pipeline
SMALL = {"width": 24, "hidden_width": 32, "tok2vec": {"width": 24, "rows": 512}}
TEXT = "The court sat today. Ann Lee took a bike worth $90 from Bo Diaz. Cy Young allegedly lost a lamp to Lee."
NAMES = {"PERSON": [*PEOPLE, *(name.split()[1] for name in PEOPLE)], "ITEM": ITEMS, "MONEY": PRICES}
# Token patterns, because the entity ruler's from_bytes loses phrase patterns.
PATTERNS = [
    {"label": label, "pattern": [{"TEXT": word} for word in name.replace("$", "$ ").split()]}
    for label, names in NAMES.items()
    for name in names
]


def write_schema(folder, text=THEFT_YAML):
    path = folder / "schema.yml"
    path.write_text(text, encoding="utf-8")
    return path


def toy_pipeline(**config):
    """Rules that find the toy corpus's mentions and events, and a small untrained reader."""
    nlp = spacy.blank(LANG)
    nlp.add_pipe("entity_ruler").add_patterns(PATTERNS)
    word = {"TEXT": {"NOT_IN": ["."]}, "OP": "+"}
    sentence = [{"IS_TITLE": True}, word, {"LOWER": {"IN": ["from", "to"]}}, word, {"TEXT": "."}]
    events = {"spans_key": "events", "spans_filter": {"@misc": "spacy.first_longest_spans_filter.v1"}}
    nlp.add_pipe("span_ruler", config=events).add_patterns([{"label": "Theft", "pattern": sentence}])
    nlp.add_pipe("oonp", config={"model": SMALL} | config)
    return nlp


def fit(nlp, records, *, steps, name="oonp", given=("mentions", "events"), size=4, seed=0, optimizer=None):
    """Initialise and train one component. Returns the loss of each step."""
    fix_random_seed(seed)
    examples = [make_example(nlp, record, given=given) for record in records]
    optimizer, stream = optimizer or Adam(0.01), itertools.cycle(examples)
    with nlp.select_pipes(enable=name):
        nlp.initialize(lambda: examples)
        return [nlp.update(list(itertools.islice(stream, size)), sgd=optimizer)[name] for _ in range(steps)]


def scores(nlp, records, given=("mentions", "events")):
    return score_records(records, parse_records(nlp, records, given=given))


def without_scores(data):
    """A record without its probabilities, whose last digit may depend on the batch."""
    if isinstance(data, dict):
        return {key: without_scores(value) for key, value in data.items() if key != "score"}
    return list(map(without_scores, data)) if isinstance(data, list) else data


def python(*arguments, **environment):
    """The output of a fresh Python process."""
    command = [sys.executable, *map(str, arguments)]
    result = subprocess.run(command, cwd=ROOT, env=os.environ | environment, capture_output=True, timeout=300)
    assert result.returncode == 0, result.stderr.decode()
    return result.stdout.decode()


def oonp(*arguments):
    """Run a command in this process. An exception that the command does not turn into a message fails the test."""
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
