"""Any input gives records that fit their drafted schema, or one of our own errors."""

import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spacy_oonp import read_records, write_records
from spacy_oonp.convert.annotations.report import ConversionError
from tests.convert.annotations import test_docred, test_labelstudio, test_prodigy
from tests.convert.annotations.results import from_brat, from_items

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck)
)
texts = st.text("ab \r\n\t\ufeff\u200d\u0301é车🚲", max_size=12)
values = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 20) | st.floats() | texts | st.sampled_from(["\ud83d", "a", 10**30]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["start", "text", "id"]), inner),
    max_leaves=4,
)
SAMPLES = {
    "labelstudio": test_labelstudio.task(test_labelstudio.ANN, test_labelstudio.BO, test_labelstudio.MET),
    "prodigy": test_prodigy.task(),
    "docred": test_docred.ARTICLE,
    "doccano": {
        "id": 1,
        "text": "Ann met Bo",
        "entities": [{"id": 1, "start_offset": 0, "end_offset": 3, "label": "PER"}, [2, 8, 10, "PER"]],
        "relations": [{"from_id": 1, "to_id": 2, "type": "met"}],
    },
}


def places(data):
    for key in range(len(data)) if isinstance(data, list) else list(data) if isinstance(data, dict) else ():
        yield data, key
        yield from places(data[key])


def check(result, folder):
    write_records(folder / "out", result.records)
    assert [record.text for record in read_records(folder / "out")] == [record.text for record in result.records]
    assert all(string == string.strip() for _, string in result.mentions)


@pytest.mark.parametrize("format", SAMPLES)
@seeded
@given(data=st.data())
def test_damaged_json(tmp_path, format, data):
    items = json.loads(json.dumps([SAMPLES[format]]))
    for _ in range(data.draw(st.integers(1, 3))):
        found = list(places(items))
        container, key = found[data.draw(st.integers(0, len(found) - 1))]
        container[key] = data.draw(values)
    with suppress(ConversionError):
        check(from_items(tmp_path, format, items, merge_equal_strings=True), tmp_path)


ids = st.sampled_from(["T1", "T2", "T3", "E1", "E2", "R1", ""])
labels = st.sampled_from(["A", "a", "B", "Equiv", "B2", "2", ":"])
offsets = st.integers(0, 12)
lines = st.one_of(
    st.builds("T{}\t{} {} {}\t{}".format, st.integers(1, 3), labels, offsets, offsets, st.just("") | texts),
    st.builds("T{}\t{} {} {};{} {}".format, st.integers(1, 3), labels, offsets, offsets, offsets, offsets),
    st.builds("T{}\t{} 0 {}".format, st.integers(1, 3), labels, offsets),
    st.builds("E{}\t{}:{} {}:{}".format, st.integers(1, 2), labels, ids, labels, ids),
    st.builds("R1\t{} Arg1:{} Arg2:{}".format, labels, ids, ids),
    st.builds("{}\t{} {} {}".format, st.sampled_from("*A#N"), labels, ids, ids),
    texts,
)


@seeded
@given(text=texts, lines=st.lists(lines, max_size=10))
def test_any_brat(tmp_path, text, lines):
    check(from_brat(tmp_path, text, *lines), tmp_path)


@seeded
@given(before=texts, after=texts, unit=st.sampled_from([("utf-32-le", 4), ("utf-16-le", 2), ("utf-8", 1)]))
def test_a_quoted_span_is_found_however_it_was_counted(tmp_path, before, after, unit):
    start = len(before.encode(unit[0])) // unit[1]
    result = from_brat(tmp_path, f"{before}Q{after}Q", f"T1\tX {start} {start + 1}\tQ")
    assert result.mentions == [("X", "Q")]
