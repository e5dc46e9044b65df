import random

import pytest
import spacy

from project import notes, parcels, ward
from spacy_oonp import Schema, read_records


def stories(world, split="test"):
    chance = random.Random(0)
    return [world.tell(chance, split).to_record(str(number)) for number in range(60)]


def values_at(record, name, offset):
    histories = {obj.id: obj.properties[name].history for obj in record.objects if name in obj.properties}
    return {id: next((e.value for e in history if e.holds_at(offset)), None) for id, history in histories.items()}


def sentences(world, beginning):
    found = [
        (record, start, end)
        for record in stories(world)
        for start, end in zip(record.snapshots, record.snapshots[1:])
        if record.text[start:end].strip().startswith(beginning)
    ]
    assert found
    return found


@pytest.mark.parametrize("world", [ward, parcels])
def test_files_fit_their_schema_and_follow_the_seed(tmp_path, monkeypatch, world):
    monkeypatch.setattr(notes, "SPLITS", dict.fromkeys(notes.SPLITS, 20))
    for folder, seed in (("a", 0), ("b", 0), ("c", 1)):
        assert notes.write_corpus(world.tell, world.SCHEMA, tmp_path / folder, seed) >= 0.25
    a, b, c = ((tmp_path / folder / "test.jsonl").read_text() for folder in "abc")
    assert a == b != c
    schema = Schema.from_file(tmp_path / "a/schema.yml")
    full, weak = (list(read_records(tmp_path / f"a/{name}.jsonl", schema)) for name in ("train", "train-weak"))
    assert "mention" not in (tmp_path / "a/train-weak.jsonl").read_text()
    for record, other in zip(full, weak):
        assert (record.links, record.snapshots) == (other.links, other.snapshots)
        for name in (name for name, spec in world.PROPERTIES.items() if spec.get("changes")):
            assert all(values_at(record, name, at) == values_at(other, name, at) for at in record.snapshots)


@pytest.mark.parametrize("world", [ward, parcels])
def test_snapshots_are_sentence_ends_and_mentions_are_tokens(world):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    for record in stories(world):
        doc = nlp(record.text)
        assert record.snapshots == [0, *(sentence.end_char for sentence in doc.sents)]
        assert 6 <= len(record.snapshots) - 1 <= 14
        assert all(doc.char_span(mention.start, mention.end) for mention in record.mentions)


def test_only_paused_drugs_are_resumed():
    for record, start, end in sentences(ward, "Everything that was paused"):
        wanted = {id: "active" if old == "paused" else old for id, old in values_at(record, "status", start).items()}
        assert values_at(record, "status", end) == wanted
        assert values_at(record, "dose", end) == values_at(record, "dose", start)


def test_most_drugs_of_test_are_new():
    assert len(set(ward.SPLIT_STEMS["test"]) - set(ward.SPLIT_STEMS["train"])) > 0.8 * len(ward.SPLIT_STEMS["test"])


def test_a_sentence_that_names_neither_end_ends_every_link():
    for record, start, end in sentences(parcels, "Whatever was being carried"):
        assert {link.until for link in record.links if link.since <= start < (link.until or end)} == {end}


def test_some_parcels_change_without_being_mentioned_and_some_have_a_first_state():
    objects = [obj for record in stories(parcels) for obj in record.objects if obj.type == "Parcel"]
    assert any(obj.properties["place"].history for obj in objects if not obj.mentions)
    for name in ("place", "seal"):
        assert any(entry.since == 0 for obj in objects for entry in obj.properties[name].history)
