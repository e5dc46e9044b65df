"""Where a long text is cut."""

import random
from itertools import pairwise

import pytest

from spacy_oonp.llm.parts import cut_into_parts


@pytest.mark.parametrize("seed", range(30))
def test_the_parts_cover_any_text_and_overlap(seed):
    rng = random.Random(seed)
    pieces = rng.sample(["word", " ", ". A", "\n", "\n\n", "\r\n", "字", "。", ",", "e\u0301", "👩‍👩‍👧"], 3)
    text, size = "".join(rng.choices(pieces, k=200)), rng.choice([1, 2, 7, 40, 100])
    parts = cut_into_parts(text, size)
    assert all(0 < len(part.of(text)) <= size for part in parts)
    covered = {offset for first, last in parts for offset in range(first.offset, last.offset)}
    assert all(offset in covered or text[offset].isspace() for offset in range(len(text)))
    for before, after in pairwise(parts):
        assert before.first.offset < after.first.offset
        assert size < 40 or size // 10 <= before.last.offset - after.first.offset <= size // 5


@pytest.mark.parametrize(
    ("unit", "is_in_sentence"),
    [
        ("One thing. Then\nanother.\n\n", False),
        ("One thing. Then another.\r\n", False),
        ("See Mr. J. Lee in no. 5 today. ", False),
        ("张三说：“好，走吧。”", False),
        ("张三拿了手机，", True),
        ("word ", True),
        ("e\u0301\u0323", True),
    ],
)
def test_a_cut_is_made_at_the_best_kind_of_place(unit, is_in_sentence):
    text = unit * (2000 // len(unit))
    cuts = [cut for part in cut_into_parts(text, 499) for cut in part][1:-1]
    assert cuts and all(cut.offset % len(unit) == 0 and cut.is_in_sentence == is_in_sentence for cut in cuts)


def test_a_text_that_fits_is_one_part_and_a_blank_one_is_none():
    assert [part.of("One. Two.") for part in cut_into_parts("One. Two.", 9)] == ["One. Two."]
    assert cut_into_parts(" \n" * 50, 9) == cut_into_parts("", 9) == []
