"""Exports as the tools really write them, and as people save them."""

import json
import zipfile
from pathlib import Path

import pytest

from tests.convert.annotations.results import Converted, from_items

SAMPLES = Path(__file__).parent / "samples"


@pytest.mark.parametrize("tasks", [slice(None), slice(1, 2)])
def test_a_quote_of_half_a_word_does_not_make_the_offsets_count_bytes(tmp_path, tasks):
    items = json.loads((SAMPLES / "ls_partial_quote.json").read_text("utf-8"))[tasks]
    (record,) = (record for record in from_items(tmp_path, "labelstudio", *items).records if record.id == 2)
    assert record.text[record.mentions[0].start : record.mentions[0].end] == "Zoë Müller"


def test_an_older_backup_gives_the_finished_copy(tmp_path):
    pytest.importorskip("cassis")
    result = Converted(SAMPLES / "inception_older_backup.zip", "inception")
    assert (result.record.id, len(result.mentions), result.guessed) == ("case1.txt", 3, {})
    with zipfile.ZipFile(SAMPLES / "inception_older_backup.zip") as archive:
        archive.extractall(tmp_path, [name for name in archive.namelist() if name.endswith(".zip")])
    assert Converted(tmp_path, "inception").guessed


def test_inceptions_title_is_decoded():
    pytest.importorskip("cassis")
    assert Converted(SAMPLES / "inception_name", "inception").record.id == "case no 1.txt"


@pytest.mark.parametrize(("encoding", "named"), [("utf-16", None), ("cp1250", "cp1250")])
def test_brats_files_may_have_any_usual_encoding(tmp_path, encoding, named):
    (tmp_path / "a.txt").write_bytes("Wczoraj\r\nŁukasz wyszedł.".encode(encoding))
    (tmp_path / "a.ann").write_bytes("T1\tPerson 9 15\tŁukasz\r\n".encode(encoding))
    assert Converted(tmp_path, "brat", encoding=named).mentions == [("Person", "Łukasz")]


def test_offsets_without_quotes_that_miss_their_words_are_a_guess(tmp_path):
    item = {"text": "<b>Annie Lee stole a bike.</b>", "label": [[0, 10, "Person"], [18, 22, "Item"]]}
    assert from_items(tmp_path, "doccano", item).guessed == {"texts in which most spans cut a word": 1}
