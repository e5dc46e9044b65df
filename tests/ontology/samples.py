"""A small schema and record that use every feature, and ways to damage them."""

import copy

import yaml
from hypothesis import strategies as st

from spacy_oonp import Schema

SCHEMA_YAML = """\
objects:
  Person:
    mentions: [PERSON]
    properties:
      name: {type: text}
  Book:
    mentions: [BOOK]
    properties:
      title: {type: text}
      price: {type: text, from: [MONEY]}
      state: {type: category, values: [worn, new]}
  Visit: {event: true}
links:
  lent_to: {source: Book, target: Person, changes: true, max_targets: 1}
  has_read: {source: Person, target: Book}
  about: {source: [Person, Book], target: Visit}
rules:
  - when: del lent_to(book, person)
    unless: lent_to(book, anyone)
    then: new has_read(person, book)
"""


def library_schema():
    return Schema.from_dict(yaml.safe_load(SCHEMA_YAML))


def library_record():
    return {
        "id": "a",
        "text": "Ann took Emma, worth $9. Bob got it from Ann.",
        "mentions": [
            {"start": 0, "end": 3, "label": "PERSON"},
            {"start": 9, "end": 13, "label": "BOOK"},
            {"start": 21, "end": 23, "label": "MONEY"},
            {"start": 25, "end": 28, "label": "PERSON"},
            {"start": 41, "end": 44, "label": "PERSON"},
        ],
        "event_spans": [{"start": 0, "end": 24, "index": 1}, {"start": 25, "end": 45, "index": 2}],
        "objects": [
            {"id": "ann", "type": "Person", "mentions": [0, 4], "properties": {"name": {"mention": 0}}},
            {
                "id": "emma",
                "type": "Book",
                "mentions": [1],
                "properties": {"title": {"mention": 1}, "price": {"mention": 2}},
            },
            {"id": "bob", "type": "Person", "mentions": [3], "properties": {"name": {"mention": 3}}},
            {"id": "v1", "type": "Visit", "event": 1},
            {"id": "v2", "type": "Visit", "event": 2},
        ],
        "links": [
            {"type": "lent_to", "source": "emma", "target": "ann", "since": 13, "until": 44},
            {"type": "lent_to", "source": "emma", "target": "bob", "since": 44},
            {"type": "about", "source": "ann", "target": "v1"},
            {"type": "about", "source": "bob", "target": "v2"},
        ],
        "snapshots": [24, 45],
    }


def changed(data, path, value):
    """A copy with `value` at a path such as "objects.0.id". An Ellipsis removes the entry."""
    keys = [int(key) if key.isdigit() else key for key in path.split(".")]
    parent = data = copy.deepcopy(data)
    for key in keys[:-1]:
        parent = parent[key]
    if value is ...:
        del parent[keys[-1]]
    else:
        parent[keys[-1]] = value
    return data


def _paths(data, prefix=""):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ():
        yield f"{prefix}{key}"
        yield from _paths(value, f"{prefix}{key}.")


_TEXT = st.sampled_from(["", " ", "\ud800", "é\x00", "text", "Text", "objects", "value", "Person", "ann", "1", "nan"])
_SCALARS = st.sampled_from([None, True, -1, 0, 1, 2, 99, 2**63, 10**200]) | st.floats() | _TEXT
ANY_JSON = st.recursive(_SCALARS, lambda items: st.lists(items) | st.dictionaries(_TEXT, items), max_leaves=4)


def damaged(data):
    """A strategy: `data` with one entry removed or replaced by any JSON."""
    paths = st.sampled_from(list(_paths(data)))
    return st.builds(changed, st.just(data), paths, st.one_of(st.just(...), _SCALARS, ANY_JSON))


CONTRACT_YAML = """\
objects:
  Contract:
    document: true
    properties:
      party: {type: text, from: [ORG], many: true}
      fee: {type: text, from: [MONEY], many: true, parse: money}
      law: {type: text, from: [PLACE]}
      kind: {type: category, values: [lease, sale]}
      topic: {type: category, values: [land, "boats + gear", cars], many: true}
  Person:
    mentions: [PERSON]
    properties:
      name: {type: text, many: true}
links:
  signed: {source: Person, target: Contract}
"""


def contract_schema():
    return Schema.from_dict(yaml.safe_load(CONTRACT_YAML))


def contract_record():
    """A document object, with single and many values. One of its mentions is the value of no field."""
    text = "Acme leases to Bolt; Sons for $5 or $70, under Ohio law, unlike Cog. Signed: Ann Lee, or Annie."
    labels = {"Acme": "ORG", "Bolt; Sons": "ORG", "$5": "MONEY", "$70": "MONEY", "Ohio": "PLACE", "Cog": "ORG"}
    labels |= {"Ann Lee": "PERSON", "Annie": "PERSON"}
    fields = {
        "party": {"values": [{"mention": 0, "score": 0.9}, {"mention": 1, "score": 0.6}]},
        "fee": {"values": [{"mention": 2}, {"mention": 3}]},
        "law": {"mention": 4},
        "kind": {"value": "lease"},
        "topic": {"values": [{"value": "land"}, {"value": "boats + gear"}]},
    }
    names = {"name": {"values": [{"mention": 6}, {"mention": 7}]}}
    return {
        "id": "a",
        "text": text,
        "mentions": [
            {"start": text.index(words), "end": text.index(words) + len(words), "label": label}
            for words, label in labels.items()
        ],
        "objects": [
            {"id": "c1", "type": "Contract", "document": True, "properties": fields},
            {"id": "p1", "type": "Person", "mentions": [6, 7], "properties": names},
        ],
        "links": [{"type": "signed", "source": "p1", "target": "c1"}],
    }
