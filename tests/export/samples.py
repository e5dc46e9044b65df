"""Records for the export tests."""

import copy
import json
import random
import re

from hypothesis import strategies as st

from tests.corpora import ROOT

STORY = {
    "id": "a",
    "text": "Ann took a bike worth $90. She left it.",
    "meta": {"court": "北区"},
    "url": "file-7",
    "mentions": [
        {"start": 0, "end": 3, "label": "PERSON"},
        {"start": 11, "end": 15, "label": "ITEM"},
        {"start": 22, "end": 25, "label": "MONEY", "fragments": [[22, 23], [23, 25]]},
    ],
    "event_spans": [{"index": 1, "start": 0, "end": 26}],
    "objects": [
        {"id": "e1", "type": "Event", "event": 1},
        {"id": "p1", "type": "Person", "mentions": [0], "properties": {"name": {"mention": 0}}, "score": 0.5},
        {
            "id": "i1",
            "type": "Item",
            "mentions": [1],
            "properties": {"value": {"mention": 2, "score": 0.123456789}, "type": {"value": "vehicle"}},
        },
    ],
    "links": [
        {"type": "suspect", "source": "p1", "target": "e1", "evidence": [0, 1], "score": 0.75},
        {"type": "held_by", "source": "i1", "target": "p1", "since": 15, "until": 38},
    ],
}


SCHEMA = {
    "objects": {
        "Person": {"mentions": ["PERSON"], "properties": {"name": {"type": "text"}}},
        "Item": {
            "mentions": ["ITEM"],
            "properties": {
                "value": {"type": "text", "from": ["MONEY"], "parse": "money"},
                "type": {"type": "category", "values": ["vehicle"]},
            },
        },
        "Event": {"event": True},
    },
    "links": {
        "suspect": {"source": "Person", "target": "Event"},
        "victim": {"source": "Person", "target": "Event"},
        "held_by": {"source": "Item", "target": "Person", "changes": True},
    },
    "currency": "USD",
}


def identified(id="a", kb_id="Q1"):
    """The story, with its value parsed and its person known."""
    record = copy.deepcopy(STORY) | {"id": id}
    record["mentions"][0]["kb_id"] = kb_id
    record["objects"][2]["properties"]["value"] |= {"number": 90, "unit": "USD"}
    return record


def medication():
    """The record of docs/databases.md. It has two histories, and an object that the text never mentions."""
    page = (ROOT / "docs" / "databases.md").read_text(encoding="utf-8")
    return json.loads(re.search("^```json\n(.*?)^```", page, re.M | re.S)[1])


def history_of(record, position, name):
    return record["objects"][position]["properties"][name]["history"]


def named(text, id="d"):
    """A record whose text, mention, value and object id are all `text`."""
    return {
        "id": id,
        "text": text,
        "mentions": [{"start": 0, "end": len(text), "label": "X"}],
        "objects": [{"id": text, "type": "Thing", "mentions": [0], "properties": {"name": {"mention": 0}}}],
        "links": [{"type": "is", "source": text, "target": text}],
    }


def shuffled(record, seed):
    """The same facts under other ids and positions."""
    record, rng = copy.deepcopy(record), random.Random(seed)
    order = rng.sample(range(len(record["mentions"])), len(record["mentions"]))
    old_ids = [obj["id"] for obj in record["objects"]]
    ids = dict(zip(old_ids, rng.sample(old_ids, len(old_ids))))
    record["mentions"] = [record["mentions"][i] for i in order]
    for obj in record["objects"]:
        obj |= {"id": ids[obj["id"]], "mentions": [order.index(i) for i in obj.get("mentions", ())]}
        for prop in obj.get("properties", {}).values():
            prop |= {"mention": order.index(prop["mention"])} if "mention" in prop else {}
    for link in record["links"]:
        link |= {end: ids[link[end]] for end in ("source", "target")}
        link["evidence"] = [order.index(i) for i in link.get("evidence", ())]
    rng.shuffle(record["links"])
    return record


def rewritten(record, **words):
    """The record with some of its names or ids replaced, all at once."""
    text = re.sub(r'"(\w+)"', lambda match: f'"{words.get(match[1], match[1])}"', json.dumps(record))
    return json.loads(text)


def in_order(tables):
    return {name: sorted(rows, key=lambda row: str([row[c] for c in list(row)[:3]])) for name, rows in tables.items()}


_PIECES = [
    "=1+1",
    "'",
    '"',
    '"""',
    "\\",
    "\n",
    "\r",
    "\r\n",
    "\t",
    " ",
    ",",
    ";",
    "#",
    "%23",
    "/",
    "<b>&",
    "张",
    "😀",
    ".",
]
awkward_texts = st.lists(st.sampled_from([*_PIECES, "'); DROP TABLE objects; --"]), min_size=1, max_size=6).map("".join)
