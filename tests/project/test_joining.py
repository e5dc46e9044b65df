import json

import pytest

from project.benchmarks.joining import Pairs, by_equal_strings, by_the_reader, count_pairs, redocred_names


@pytest.mark.filterwarnings("ignore:.*is untrained")
@pytest.mark.parametrize("join", [by_equal_strings, by_the_reader])
def test_pairs_are_counted_among_people_and_organisations(tmp_path, join):
    def mention(sentence, first, stop, type="PER"):
        return {"sent_id": sentence, "pos": [first, stop], "type": type}

    sentences = [["Ann", "Lee", "saw", "Rome", "."], ["Lee", "met", "Bo", "."], ["Annie", "met", "Bo", "in", "Rome"]]
    ann, rome = (
        [mention(0, 0, 2), mention(1, 0, 1), mention(2, 0, 1)],
        [mention(0, 3, 4, "LOC"), mention(2, 4, 5, "LOC")],
    )
    things = [ann, rome, [mention(1, 2, 3)], [mention(2, 2, 3)]]
    (path := tmp_path / "dev.json").write_text(json.dumps([{"sents": sentences, "vertexSet": things}]))
    texts = list(redocred_names(path))
    assert count_pairs(texts, join(texts)) == Pairs(right=1, joined=2, gold=3)
