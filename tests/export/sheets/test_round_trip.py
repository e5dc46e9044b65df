"""A sheet that we export, converted again, gives the same facts."""

import random
import warnings

import pytest

from spacy_oonp import Parsed, Record, Schema, export_records, parse_value
from spacy_oonp.convert.annotations.report import Report
from spacy_oonp.convert.event_tables.conversion import convert_table
from spacy_oonp.convert.event_tables.spreadsheet import Columns

pytest.importorskip("babel")
pytest.importorskip("openpyxl")

PIECES = [
    *(
        "Ann",
        "Bo Diaz",
        "王",
        "007",
        "0",
        "1e5",
        "2020-03-05",
        "TRUE",
        "none",
        "N/A",
        "#N/A",
        "-",
        "?",
        "_x0041_",
        "😀",
    ),
    *(";", "; ", "|", "、", ",", '"', '""', "'", "=", "+", "-", "@", "＝", "=1+1", " ", "\n", "\t", "\x01", "<b>"),
]
WRITTEN = {
    "date": ["18 April 2001", "October 2008", "March 2008", "1999", "3 May 1850", "some day; soon"],
    "number": ["4,000", "-5", "seven", "0.125", "1234567890123456", "0.00000012", "007", "-many"],
    "money": ["€4,000", "USD 12.50", "$5", "-£3", "KWD 1.2340", "three goats"],
    "quantity": ["seven years", "1 yr", "16 days", "5%", "-2.5 kg", "3 cups", "2 goats", "12", "=long"],
}
PROPERTIES = {
    f"{kind}{'s' * many}": spec | {"many": many}
    for many in (False, True)
    for kind, spec in {
        "note": {"type": "text", "from": "NOTE"},
        "-grade": {"type": "category", "values": ["none", "a; b", "=c", "n/a", "d|e", "01"]},
        **{kind: {"type": "text", "from": "VALUE", "parse": kind} for kind in WRITTEN},
    }.items()
}
THING = {"Thing": {"mentions": "THING", "properties": {"name": {"type": "text"}, **PROPERTIES}}}
FILE = {"File": {"document": True, "properties": PROPERTIES}}
EVENTS = {"Sale": {"event": True, "properties": PROPERTIES}, "Gift": {"event": True}}
SCHEMAS = {
    "fields": {"objects": FILE},
    "events": {"objects": EVENTS | THING, "links": {"of": {"source": "Thing", "target": ["Sale", "Gift"]}}},
    "both": {"objects": FILE | EVENTS | THING, "links": {"of": {"source": ["File", "Sale"], "target": "Thing"}}},
}


def odd_text(rng):
    return "".join(rng.choices(PIECES, k=rng.randint(1, 4))).strip() or "x"


def made_up(rng, schema, type, id):
    def entry(spec):
        if not spec.parse:
            return {"value": rng.choice(spec.values) if spec.values else odd_text(rng)}
        value = rng.choice(WRITTEN[spec.parse])
        return {"value": value, **parse_value(value, spec.parse)._asdict()}

    properties = {}
    for name, spec in schema.objects[type].properties.items():
        entries = [entry(spec) for _ in range(1 if name == "name" else rng.randint(0, 3 if spec.many else 1))]
        properties[name] = {"values": entries} if spec.many else next(iter(entries), {})
    return {"id": id, "type": type, "properties": properties}


def record(rng, schema, number):
    types = [type for type in schema.objects if type == "File"]
    types += rng.choices(list(EVENTS), k=rng.randint(0, 3)) if "Sale" in schema.objects else []
    owners = [made_up(rng, schema, type, f"e{n}") for n, type in enumerate(types)]
    things, links = {}, []
    for link in schema.links.values():
        made = (made_up(rng, schema, "Thing", f"t{n}") for n in range(3))
        pool = list({"".join(thing["properties"]["name"]["value"].split()): thing for thing in made}.values())
        for owner in (owner for owner in owners if owner["type"] in link.source + link.target):
            for thing in rng.sample(pool, rng.randint(0, len(pool))):
                things[thing["id"]] = thing
                source, target = (thing, owner) if "Thing" in link.source else (owner, thing)
                links.append({"type": "of", "source": source["id"], "target": target["id"]})
    id = rng.choice([f"00{number}", f"={number}", f"-{number}", f"a;@{number}", f"a  {number}"])
    text = f"{odd_text(rng)}{odd_text(rng)} Ann; Bo Diaz"
    return Record.from_dict({"id": id, "text": text, "objects": [*owners, *things.values()], "links": links})


def facts(record, schema):
    def meaning(value, kind):
        parsed = parse_value(value, kind) if kind else Parsed()
        return repr("".join(value.split()) if parsed == Parsed() else parsed)

    def described(obj):
        specs = schema.objects[obj.type].properties
        values = {
            (name, meaning(value, specs[name].parse))
            for name, prop in obj.properties.items()
            for value in record.values_of(prop)
        }
        return obj.type, sorted(values)

    objects = {obj.id: described(obj) for obj in record.objects}
    links = [(link.type, objects[link.source], objects[link.target]) for link in record.links]
    return record.id, record.text, sorted(objects.values()), sorted(links)


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize("name", SCHEMAS)
@pytest.mark.parametrize("seed", range(2))
def test_the_same_facts_come_back(tmp_path, seed, name, suffix):
    rng, schema = random.Random(f"{seed}{name}{suffix}"), Schema.from_dict(SCHEMAS[name])
    records = [record(rng, schema, number) for number in range(25)]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        export_records(records, "sheet", path := tmp_path / f"sheet.{suffix}", schema=schema)
    assert not [warning for warning in caught if "cannot hold" in str(warning.message)]
    texts = records if seed % 2 else None
    again, _ = convert_table(path, Columns(separator=";"), texts, schema, report := Report())
    assert not report.losses and not report.guesses
    assert [facts(record, schema) for record in again] == [facts(record, schema) for record in records]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize("has_schema", [False, True])
def test_fields_come_back_without_options(tmp_path, suffix, has_schema):
    rng, schema = random.Random(suffix), Schema.from_dict(SCHEMAS["fields"])
    records = [record(rng, schema, number) for number in range(40)]
    export_records(records, "sheet", path := tmp_path / f"sheet.{suffix}")
    again, _ = convert_table(path, Columns(), None, schema if has_schema else None, Report())
    for converted in again:
        converted.objects[0].type = "File"
    assert [facts(record, schema) for record in again] == [facts(record, schema) for record in records]
