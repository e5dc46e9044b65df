"""The swapped copies that the corpus reader adds."""

import random

import pytest

from project.worlds import FIRM, tell_story
from spacy_oonp import Ontology, Record, read_records
from spacy_oonp.training.augment.swapping import Swapper
from tests.corpora import THEFT_EN, external
from tests.reading.kilns import histories, kilns
from tests.reading.samples import marked, thefts
from tests.reading.tales import tales


def words(record):
    return [record.text[mention.start : mention.end] for mention in record.mentions]


def frame(record):
    """The text outside all mentions."""
    inside = {i for mention in record.mentions for i in range(mention.start, mention.end)}
    return "".join(character for i, character in enumerate(record.text) if i not in inside)


def likeness(record):
    """For each mention, the first with the same text."""
    texts = words(record)
    return [texts.index(text) for text in texts]


@pytest.mark.parametrize("corpus", ["theft-en", "theft-zh", "drug-zh"])
def test_only_the_words_of_mentions_change_and_equal_ones_stay_equal(corpus):
    records = list(read_records((THEFT_EN if corpus == "theft-en" else external(corpus)) / "dev.jsonl"))
    swapped = list(map(Swapper(records, 1.0), records))
    for old, new in zip(records, swapped):
        assert (frame(new), likeness(new), new.links) == (frame(old), likeness(old), old.links), old.id
    assert sum(old.text != new.text for old, new in zip(records, swapped)) > 0.9 * len(records)


def test_a_surname_values_and_events_follow():
    record = marked(
        "{[Ann Lee:PERSON=a] stole.} {So did [Lee:PERSON=a].}", a={"name": {"mention": 0, "value": "Ann Lee"}}
    )
    new = Swapper([Record.from_dict(marked("[Bartholomew Diaz:PERSON]"))], 1.0)(Record.from_dict(record))
    assert words(new) == ["Bartholomew Diaz", "Diaz"]
    assert [new.text[span.start : span.end] for span in new.event_spans] == ["Bartholomew Diaz stole.", "So did Diaz."]
    assert Ontology(new.to_dict()).object("a")["name"] == "Bartholomew Diaz"


def test_a_category_that_is_spelled_like_a_mention_stays():
    record = Record.from_dict(marked("{It is [proven:WORD].}", e1={"status": "proven"}))
    new = Swapper([Record.from_dict(marked("[blue:WORD]"))], 1.0)(record)
    assert Ontology(new.to_dict()).object("e1")["status"] == "proven"


def test_links_still_change_in_the_same_sentences():
    def states(record):
        ontology = Ontology(record.to_dict())
        return [[(link.type, link.source.id) for link in ontology.at(end).links()] for end in record.snapshots]

    records = [tell_story(FIRM, random.Random(seed), "story") for seed in range(5)]
    swapped = list(map(Swapper(records, 1.0), records))
    assert swapped != records
    for old, new in zip(records, swapped):
        assert states(new) == states(old)
        assert {new.text[end - 1] for end in new.snapshots} == {"."}


def test_the_seed_decides_and_no_rate_changes_nothing():
    records = thefts(10)
    first, again, other = (list(map(Swapper(records, 0.5, seed), records)) for seed in (1, 1, 2))
    assert first == again != other
    assert list(map(Swapper(records, 0), records)) == records == thefts(10)


def test_a_mention_that_holds_a_trigger_stays():
    record = marked("A [stolen bike:ITEM=a] of [Ann:PERSON=b].") | {"event_spans": [{"index": 1, "start": 2, "end": 8}]}
    new = Swapper([Record.from_dict(marked("[red lamp:ITEM] [Bob:PERSON]"))], 1.0)(Record.from_dict(record))
    assert words(new) == ["stolen bike", "Bob"]


def test_pronouns_and_their_objects_stay_and_no_name_becomes_a_pronoun():
    record = Record.from_dict(marked("[Lina Grol:PERSON=a] vel [xan:PERSON=b]. [Zu:PERSON=a] vel [ko:PERSON] dorim."))
    swapper = Swapper([*tales(20), Record.from_dict(marked("[ulm:PERSON]"))], 1.0)
    assert {tuple(words(swapper(record))) for _ in range(10)} == {("Lina Grol", "ulm", "Zu", "ko")}


def test_histories_change_in_the_same_sentences_and_their_values_follow():
    def by_sentence(record):
        changes = [(name, entry) for (_, name), own in histories(record).items() for entry in own]
        return [(name, *(time and record.snapshots.index(time) for time in entry[1:])) for name, entry in changes]

    records = kilns(10)
    swapper = Swapper([Record.from_dict(marked("[Amphora:POT] [Pitcher:POT] [mahogany:SHELF]"))], 1.0)
    swapped = list(map(swapper, records))
    assert list(map(by_sentence, swapped)) == list(map(by_sentence, records))
    assert "mahogany" in {value for record in swapped for own in histories(record).values() for value, *_ in own}


def test_a_word_that_begins_a_sentence_changes_along_with_its_other_mentions():
    records = [
        marked(f"[{word.title()}:ITEM=i] fell. I saw the [{word}:ITEM=i].") for word in ("lamp", "kettle", "rug")
    ]
    records = list(map(Record.from_dict, records))
    swapped = [words(Swapper(records, 0.5, seed)(records[0])) for seed in range(20)]
    assert {tuple(pair) for pair in swapped} == {("Lamp", "lamp"), ("Kettle", "kettle"), ("Rug", "rug")}
