import random

import pytest

from project.benchmarks.layouts import WAYS
from spacy_oonp import read_records
from spacy_oonp.text.layout import LAYOUT, Layout
from tests.corpora import THEFT_EN

FULL = "On the third of May the two of them went to the house of Dominic"
CHINESE = "被告人张三于五月三日在本市东城区一家商店内盗走被害人李", "四的自行车一辆。"


@pytest.mark.parametrize(
    ("source", "clean"),
    [
        ("Ann\tLee,  Bo\xa0Diaz", "Ann Lee, Bo Diaz"),
        ("moun\xadtain \ufb01le\u200b", "mountain file"),
        (f"{FULL}\nAldous.", f"{FULL} Aldous."),
        (f"{FULL} \r\n  Aldous.", f"{FULL} Aldous."),
        (f"{FULL}\n\nAldous.", f"{FULL}\nAldous."),
        (f"{FULL} moun-\ntain bike", f"{FULL} mountain bike"),
        (f"{FULL} Smith-\nJones", f"{FULL} Smith-Jones"),
        ("an e-bike, and an e-\nbike", "an e-bike, and an e-bike"),
        ("\n".join(CHINESE), "".join(CHINESE)),
        (f"Add water\n{FULL}.\nStir", f"Add water\n{FULL}.\nStir"),
    ],
)
def test_the_clean_text(source, clean):
    assert Layout(source, LAYOUT).text == clean
    assert Layout(source, None).text == source


@pytest.mark.parametrize("way", [name for name in WAYS if name not in ("Curly quotes", "Capitals")])
def test_every_layout_of_a_text_has_the_same_words(way):
    for record in read_records(THEFT_EN / "dev.jsonl"):
        assert Layout("".join(WAYS[way](record.text)), LAYOUT).text.split() == record.text.split()


def test_offsets_go_there_and_back():
    chance = random.Random(0)
    pieces = ["ann", "Lee", "张", " ", "  ", "\n", "\r\n", "-", "\xad", "\t", ".", "\u200b", "a long run of words"]
    for _ in range(500):
        layout = Layout("".join(chance.choices(pieces, k=chance.randrange(20))), LAYOUT)
        letters = [i for i, letter in enumerate(layout.text) if letter.isalpha()]
        there = layout.to_source(letters)
        assert there == [i for i, letter in enumerate(layout.source) if letter.isalpha()]
        assert layout.to_clean(there) == letters
