"""A reader learns who a pronoun stands for."""

import pytest
import spacy

from spacy_oonp import parse_records
from tests.components.samples import LANG, SMALL, fit, without_scores, write_schema
from tests.reading.samples import contents, marked
from tests.reading.tales import TALE_YAML, tales


@pytest.fixture(scope="module")
def nlp(tmp_path_factory):
    nlp, schema = spacy.blank(LANG), write_schema(tmp_path_factory.mktemp("schema"), TALE_YAML)
    nlp.add_pipe("oonp", config={"schema": str(schema), "model": SMALL})
    fit(nlp, tales(48), steps=60)
    return nlp


def parse(nlp, records):
    return list(parse_records(nlp, records, given=["mentions"]))


def test_it_resolves_pronouns_in_unseen_texts_and_after_reloading(nlp, tmp_path):
    records = tales(10, seed=1)
    outputs = parse(nlp, records)
    assert list(map(contents, outputs)) == list(map(contents, records))
    nlp.to_disk(tmp_path)
    reloaded = spacy.load(tmp_path)
    assert reloaded.get_pipe("oonp").action_space.settings.pronouns == {"zu", "ko"}
    assert parse(reloaded, records) == outputs


def test_a_text_is_read_alike_alone_and_in_a_batch(nlp):
    records = [
        marked(""),
        *tales(3, seed=2),
        marked("[zu:PERSON]"),
        marked("[Zu:PERSON] vel [zu:PERSON]"),
        marked("ten"),
    ]
    alone = [output for record in records for output in parse(nlp, [record])]
    assert without_scores(parse(nlp, records)) == without_scores(alone)
