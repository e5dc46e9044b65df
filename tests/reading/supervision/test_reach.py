from spacy_oonp import Record, weaken
from spacy_oonp.reading.settings import READING
from spacy_oonp.reading.supervision.reach import fit_reach
from tests.reading.samples import marked, thefts


def chain(length, step):
    """Each mention is an object, linked to the one `step` further on."""
    links = (f"next o{i} o{i + step}" for i in range(length - step))
    return Record.from_dict(marked(" ".join(f"[w:WORD=o{i}]" for i in range(length)), *links))


def test_many_near_links_narrow_the_window_and_a_class_that_never_returns_loses_assign():
    fitted = fit_reach(READING, [chain(100, 4)] * 11)
    assert (fitted.window, fitted.unassigned) == (5, {"Word"})


def test_few_links_short_texts_and_weak_records_leave_the_window():
    for records in ([chain(100, 4)], [chain(8, 4)] * 300, [chain(100, 4)] * 11 + [weaken(thefts(1)[0])]):
        assert fit_reach(READING, records).window == READING.window
    assert fit_reach(READING, thefts(20)) == READING
