import re

import pytest

from spacy_oonp.errors import SchemaError
from spacy_oonp.ontology.schema.yaml_lines import dump, load_with_lines

MULTIPLYING = b"a0: &a0 [x]\n" + b"".join(
    b"a%d: &a%d [%s]\n" % (i + 1, i + 1, b", ".join([b"*a%d" % i] * 9)) for i in range(9)
)


def load(tmp_path, content):
    (tmp_path / "s.yml").write_bytes(content)
    return load_with_lines(tmp_path / "s.yml")


def test_scalars_stay_strings_and_keys_keep_their_lines(tmp_path):
    data, lines = load(tmp_path, b"\nTop:\n  - NO\n\n  - 1.10\nempty:\n")
    assert data == {"Top": ["NO", "1.10"]}
    assert (lines["top",], lines["top", "1"]) == (2, 5)


def test_merge_keys_follow_yaml(tmp_path):
    data, _ = load(tmp_path, b"a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: *a, x: 3}\nd: {<<: [*a, *b]}\n")
    assert (data["c"], data["d"]) == ({"x": "3", "y": "1"}, {"x": "1", "y": "1", "z": "2"})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a: 1\n'a ': 2\n", ", line 2: the key 'a' is given twice"),
        (b"a:\n\tb: 1\n", ", line 2: not valid YAML"),
        (b"a: 1\n[b, c]: 2\n", ", line 2: a list or mapping stands where a key should"),
        (b'a: "\\U99999999"', ": not valid YAML: a number or escape is out of range"),
        ("a:\n  b:\xa01\n  c: 2".encode(), ", line 2: YAML does not take '\\xa0' for a space"),
        ("a:\n\u3000b: 1".encode(), ", line 2: YAML does not take '\\u3000' for a space"),
        (b"a: \x00", ": some of its bytes are not text"),
        (b"a: \x7f", ": not valid YAML: unacceptable character"),
        (b"a: {description: the price, in dollars}", ", line 1: 'in dollars' is not of the form 'key: value'"),
        (b"a: {from: MONEY, CARDINAL, type: text}", ", line 1: 'CARDINAL' is not of the form"),
        (b"a:\n  values: new, worn", ", line 2: values: YAML reads 'new, worn' as one name. Write [new, worn]"),
        (b"From: [MONEY; CARDINAL]", ", line 1: From: YAML reads 'MONEY; CARDINAL' as one name"),
        (b"target:\n- A | B", ", line 2: target: YAML reads 'A | B' as one name"),
        (
            "mentions: [物品，财物]".encode(),
            ", line 1: mentions: YAML reads '物品，财物' as one name. Write [物品, 财物]",
        ),
        ("values: 新、旧".encode(), ", line 1: values: YAML reads '新、旧' as one name"),
        ("values: [新, 旧，坏]".encode(), ", line 1: values: YAML reads '旧，坏' as one name"),
        (b"a: &a [*a]", ": over 20 levels"),
        (b"- " * 2000, ": over 20 levels"),
        (MULTIPLYING, ": over 20 levels or 200,000 entries"),
        (b"#" * 1_000_001, ": a schema has at most 1,000,000 characters"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_faults(tmp_path, content, message):
    with pytest.raises(SchemaError, match=re.escape(f"s.yml{message}")):
        load(tmp_path, content)


def test_a_path_that_is_no_file(tmp_path):
    for path in (tmp_path, tmp_path / "absent.yml"):
        with pytest.raises(SchemaError, match=r"cannot open the schema .* Check the path"):
            load_with_lines(path)


@pytest.mark.filterwarnings("error")
def test_a_name_may_hold_a_separator(tmp_path):
    data = {"values": ["新，旧"], "from": ["a; b", "c, d"], "description": "big, red"}
    assert load(tmp_path, dump(data).encode())[0] == data
    assert load(tmp_path, b"a: {b: , c: 1}\nobjects: {A|B: {mentions: [A|B]}}")[0]["a"] == {"b": None, "c": "1"}
    assert load(tmp_path, "values: ['盗窃、抢劫', 诈骗]".encode())[0] == {"values": ["盗窃、抢劫", "诈骗"]}
