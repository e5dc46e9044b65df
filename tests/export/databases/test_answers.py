"""The commands and queries of docs/answers.md give the tables that it shows, in both databases."""

import re
import shlex
import shutil

import pytest
import spacy

from spacy_oonp import Schema, read_records
from tests.components.samples import SMALL, fit, oonp
from tests.corpora import ROOT, THEFT_EN

GUIDE = (ROOT / "docs" / "answers.md").read_text(encoding="utf-8")
EXAMPLES = ROOT / "assets" / "examples"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The guide's files, after its first command.

    The demo takes minutes to train. In its place stands a small reader that has learnt these very cases, behind rules
    that find their spans. So this tests the way from files to answers, and not how well a pipeline reads.
    """
    for library in ("pypdfium2", "lxml", "babel"):
        pytest.importorskip(library)
    folder = tmp_path_factory.mktemp("answers")
    shutil.copytree(EXAMPLES, folder / "assets" / "examples")
    gold, nlp = list(read_records(EXAMPLES / "cases-gold.jsonl")), spacy.blank("en")

    def pattern(record, span):
        tokens = nlp.make_doc(record.text[span.start : span.end])
        return {"label": span.label or "Event", "pattern": [{"TEXT": token.text} for token in tokens]}

    mentions = [pattern(record, span) for record in gold for span in record.mentions]
    no_item = {"label": "IDIOM", "pattern": [{"TEXT": "kept"}, {"TEXT": "watch"}]}
    nlp.add_pipe("entity_ruler").add_patterns([*mentions, no_item])
    events = [pattern(record, span) for record in gold for span in record.event_spans]
    nlp.add_pipe("span_ruler", config={"spans_key": "events"}).add_patterns(events)
    nlp.add_pipe("oonp", config={"model": SMALL, "schema": str(THEFT_EN / "schema.yml")})
    fit(nlp, gold, steps=100, size=len(gold))
    (folder / "training").mkdir()
    nlp.to_disk(folder / "training" / "model-best")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        run(command("parse"))
    return folder


def command(name):
    return shlex.split(re.search(rf"^oonp ({name} .*)", GUIDE, re.M)[1])


def run(arguments):
    result = oonp(*arguments)
    assert result.exit_code == 0, result.output
    return result


@pytest.mark.parametrize("records", ["cases.jsonl", "assets/examples/cases-gold.jsonl"])
def test_the_queries_give_the_tables_shown(folder, db, records, monkeypatch):
    monkeypatch.chdir(folder)
    stand_ins = {"cases.jsonl": records, "sqlite": db.to, "cases.db": db.address}
    assert run([stand_ins.get(word, word) for word in command("export")]).stderr == ""
    db.assert_gives_the_tables_shown(GUIDE, 4)


def test_the_gold_records_and_the_schema_are_those_of_the_cases_and_the_demo(folder):
    def texts(path):
        return [(record.id, record.text, record.meta) for record in read_records(path)]

    assert texts(folder / "cases.jsonl") == texts(EXAMPLES / "cases-gold.jsonl")
    assert Schema.from_file(THEFT_EN / "schema.yml").differs_only_in_notes(Schema.from_file(EXAMPLES / "schema.yml"))
