"""`oonp label` reads a long text in parts, and joins what they hold."""

import json
import random
import re
from collections import Counter
from itertools import product

import pytest

from spacy_oonp import Schema, read_records
from spacy_oonp.llm.facts import Facts, Found
from spacy_oonp.llm.joining import Whole
from tests.components.samples import oonp, write_schema
from tests.llm.stand_in import completion, serve
from tests.llm.test_label import arguments

SCHEMA = """
objects:
  Person: {mentions: [PER], properties: {name: {type: text}, age: {type: text, from: [AGE]}}}
  Book: {mentions: [BOOK], properties: {title: {type: text}}}
  Visit: {event: true, properties: {day: {type: text, from: [DAY]}}}
links:
  visitor: {source: Person, target: Visit}
  author: {source: Book, target: Person, max_targets: 1}
  lent_to: {source: Book, target: Person, changes: true, max_targets: 1}
"""
NAMES = [" ".join(pair) for pair in product(["Ann", "Bob", "Cy", "Di", "Ed"], ["Lee", "Ray", "Fox", "Wu"])]
TITLES = ["Emma", "Ulysses", "Dracula", "Ivanhoe"]
NAME = r"[A-Z][a-z]+(?: [A-Z][a-z]+)?"
FILLER = "The hall was quiet and nothing else of note took place."


def label(folder, texts, url, *options):
    command = arguments(folder, texts, url, *options)
    schema = Schema.from_file(write_schema(folder, SCHEMA))
    result = oonp(*command)
    return result, list(read_records(folder / "out.jsonl", schema)) if (folder / "out.jsonl").exists() else []


def facts_of(objects, links):
    """Each object and link with the values in place of ids, and how often it occurs."""
    by_id = {id: (type, *sorted(item for item in values.items() if item[1])) for id, type, values in objects}
    return Counter(by_id.values()) + Counter((type, by_id[source], by_id[target]) for type, source, target in links)


def values_of(obj):
    return {name: prop.value for name, prop in obj.properties.items()}


def facts_of_record(record):
    objects = [(obj.id, obj.type, values_of(obj)) for obj in record.objects]
    return facts_of(objects, [(link.type, link.source, link.target) for link in record.links])


def read(text):
    """What a faultless model finds in a text from `story`, or in a piece of one."""
    objects, links = {}, []
    for name in re.findall(rf"(?!The|{'|'.join(TITLES)})\b{NAME}", text):
        objects[name] = "Person", {"name": name, "age": None}
    for name, age in re.findall(rf"({NAME}) is (\d+)", text):
        objects[name][1]["age"] = age
    for number, (name, day) in enumerate(re.findall(rf"({NAME}) came(?: on (day \d+))?", text)):
        objects[f"v{number}"] = "Visit", {"day": day or None}
        links.append(("visitor", name, f"v{number}"))
    for title, name in dict(re.findall(rf"({'|'.join(TITLES)}) went to ({NAME})", text)).items():
        objects[title] = "Book", {"title": title}
        links.append(("lent_to", title, name))
    return [(id, type, values) for id, (type, values) in objects.items()], links


def reply(objects=(), links=(), ended=()):
    content = {"objects": [{"id": id, "type": type, "properties": values} for id, type, values in objects]}
    for key, listed in (("links", links), ("ended", ended)):
        content[key] = [{"type": type, "source": source, "target": target} for type, source, target in listed]
    return completion(content, tokens=0)


def known_in(request):
    return json.loads(request["body"]["messages"][-1]["content"]).get("known", {"objects": {}, "links": {}})


def with_known_ids(objects, links, known):
    """The same facts, from a model that takes the known id for an equal name or day."""
    ids = {next(iter(obj["properties"].values()), None): obj["id"] for of in known["objects"].values() for obj in of}
    new = {id: ids.get(next(iter(values.values())) or id, id) for id, _, values in objects}
    return [(new[id], *rest) for id, *rest in objects], [(type, new[one], new[other]) for type, one, other in links]


def story(length, seed, *, density=0.15, ends=(" ", " ", " ", "\n\n")):
    """Visits without a day can be told apart only by their place in the text, and the same people make many."""
    rng, text = random.Random(seed), ""
    while len(text) < length - 100:
        name = rng.choice(NAMES)
        facts = [f"{name} came on day {len(text)}.", f"{name} came.", f"{name} is {20 + NAMES.index(name)}."]
        facts.append(f"{rng.choice(TITLES)} went to {name}.")
        text += (rng.choice(facts) if rng.random() < density else FILLER) + rng.choice(ends)
    return text.ljust(length)


@pytest.mark.parametrize("uses_known_ids", [True, False])
def test_200_000_characters_give_every_fact_and_each_object_once(tmp_path, uses_known_ids):
    text = story(200_000, seed=0)

    def answer(part):
        return reply(*with_known_ids(*read(part), known_in(requests[-1])) if uses_known_ids else read(part))

    with serve(answer) as (url, requests):
        planned, _ = label(tmp_path, [text], url, "--dry-run")
        result, (record,) = label(tmp_path, [text], url)
    assert record.text == text and record.is_weak and "Dropped" not in result.output
    assert facts_of_record(record) == facts_of(*read(text))
    parts = [request for request in requests if '"part"' in request["body"]["messages"][-1]["content"]]
    assert f"Requests: {len(parts)}." in planned.output and f"in {len(parts)} parts" in result.output
    assert len(requests) < 2 * len(parts) and max(len(request["text"]) for request in requests) <= 20_000
    assert max(len(json.dumps(known_in(request))) for request in requests) < 10_200
    print(f"{len(record.objects)} objects, {len(record.links)} links, {len(parts)} parts, {len(requests)} requests")


@pytest.mark.parametrize("seed", range(4))
def test_nothing_is_lost_or_doubled_at_many_cuts(tmp_path, seed):
    text = story(5000, seed, density=0.8)
    with serve(lambda part: reply(*read(part))) as (url, _):
        _, (record,) = label(tmp_path, [text], url, "--max-characters", 600)
    assert facts_of_record(record) == facts_of(*read(text))


@pytest.mark.parametrize(("names", "filler"), [(NAMES, " and then "), (["张三丰", "李小龙", "王大明"], "然后")])
def test_a_cut_through_a_name_makes_no_object_of_its_half(tmp_path, names, filler):
    def answer(part):
        return reply((name, "Person", {"name": name}) for name in set(map(str.strip, pieces(part))) if name)

    def pieces(part):
        return re.split(f"[{filler}]" if filler == "然后" else "and|then", part)

    with serve(answer) as (url, _):
        _, (record,) = label(tmp_path, [filler.join(names * (60 // len(names)))], url, "--max-characters", 203)
    assert sorted(values_of(obj)["name"] for obj in record.objects) == sorted(names)


def join(folder, *replies):
    """Labels a text of as many parts as there are replies. Its overlaps hold nothing."""
    words = "Ann Lee, Mrs Lee, Bob Ray, Emma, 40, 41, 42, day 1."
    text = " ".join([words, *[FILLER] * (14 * len(replies) - 1)])
    answers = iter(replies)
    with serve(lambda part: next(answers) if len(part) > 200 else reply()) as (url, requests):
        result, (record,) = label(folder, [text], url, "--max-characters", 1000)
    assert next(answers, None) is None
    return record, result.output, requests


def person(id, name, age=None):
    return id, "Person", {"name": name, "age": age}


ANN, BOB, EMMA = person("a", "Ann Lee"), person("b", "Bob Ray"), ("e", "Book", {"title": "Emma"})


@pytest.mark.parametrize(
    ("later", "expected", "said"),
    [
        ([person("x", "ann lee")], [("Ann Lee", "40")], ""),
        ([person("a", "Mrs Lee")], [("Ann Lee", "40"), ("Mrs Lee", None)], ""),
        ([person("known-1", "Mrs Lee")], [("Ann Lee", "40")], "other names"),
        ([person("known-1", None, "41")], [("Ann Lee", "41")], "a later part has replaced (1)"),
        ([person("x", "Ann Lee", "41")], [("Ann Lee", "unknown")], "two parts disagree (1)"),
        ([person("x", "Ann Lee"), person("y", "Ann Lee", "40")], [("Ann Lee", "40"), ("Ann Lee", None)], ""),
        ([person("known-1", None), person("x", "Ann Lee")], [("Ann Lee", "40"), ("Ann Lee", None)], ""),
    ],
)
def test_only_an_equal_name_or_a_known_id_joins(tmp_path, later, expected, said):
    record, output, _ = join(tmp_path, reply([person("a", "Ann Lee", "40")]), reply(later))
    assert [(values["name"], values.get("age", "unknown")) for values in map(values_of, record.objects)] == expected
    assert said in output and ("Dropped" in output) == bool(said)


def test_a_disputed_value_stays_unknown(tmp_path):
    record, *_ = join(tmp_path, *(reply([person("a", "Ann Lee", age)]) for age in ("40", "41", "42")))
    assert list(map(values_of, record.objects)) == [{"name": "Ann Lee"}]


def test_a_value_that_was_dropped_does_not_become_none(tmp_path):
    record, *_ = join(tmp_path, reply([ANN]), reply([person("a", "Ann Lee", "99")]), reply([ANN]))
    assert list(map(values_of, record.objects)) == [{"name": "Ann Lee"}]


def test_a_name_that_fits_two_people_is_given_to_neither(tmp_path):
    twins = reply([person("a", "Ann Lee", "40"), person("b", "Ann Lee", "41")])
    record, output, _ = join(tmp_path, twins, reply([ANN, EMMA], [("author", "e", "a")]))
    assert len(record.objects) == 3 and not record.links and "fits several" in output


def test_a_known_id_is_not_believed_with_the_name_of_another(tmp_path):
    record, *_ = join(tmp_path, reply([ANN, BOB]), reply([person("known-1", "Bob Ray", "40")]))
    assert [values_of(obj)["age"] for obj in record.objects] == [None, "40"]


@pytest.mark.parametrize(("id", "count"), [("v", 2), ("known-2", 1)])
def test_like_events_stay_apart_unless_the_model_joins_them(tmp_path, id, count):
    replies = (reply([ANN, (own, "Visit", {"day": "day 1"})], [("visitor", "a", own)]) for own in ("v", id))
    record, *_ = join(tmp_path, *replies)
    assert len(record.objects) - 1 == len(record.links) == count


def test_an_event_that_runs_through_the_text_is_one(tmp_path):
    def answer(part):
        return reply([("v", "Visit", {"day": "day 1" if "day 1" in part else None})])

    with serve(answer) as (url, _):
        _, (record,) = label(tmp_path, [" ".join(["It was day 1.", *[FILLER] * 50])], url, "--max-characters", 1000)
    assert list(map(values_of, record.objects)) == [{"day": "day 1"}]


@pytest.mark.parametrize(
    ("type", "later", "targets", "said"),
    [
        ("lent_to", reply(), ["o1"], ""),
        ("lent_to", reply(links=[("lent_to", "known-3", "known-2")]), ["o2"], ""),
        ("lent_to", reply(ended=[("lent_to", "known-3", "known-1")]), [], ""),
        ("author", reply([BOB, EMMA], [("author", "e", "b")]), ["o1"], "beyond max_targets (1)"),
        ("author", reply(ended=[("author", "known-3", "known-1")]), ["o1"], "cannot change (1)"),
    ],
)
def test_only_a_changing_link_is_replaced_or_ended(tmp_path, type, later, targets, said):
    record, output, requests = join(tmp_path, reply([ANN, BOB, EMMA], [(type, "e", "a")]), later)
    assert [link.target for link in record.links] == targets and said in output
    assert known_in(requests[1])["links"] == {type: [{"source": "known-3", "target": "known-1"}]}
    form = requests[1]["body"]["response_format"]["json_schema"]["schema"]
    assert form["properties"]["ended"]["required"] == ["lent_to"]


def test_a_failed_part_fails_its_document_and_resume_reads_it_again(tmp_path):
    texts = [story(3000, seed) for seed in range(3)] + ["Ann Lee came."]
    texts[1] = texts[1][:1200] + " oops " + texts[1][1200:]
    with serve(lambda part: completion("{", "length", tokens=0) if "oops" in part else reply(*read(part))) as (url, _):
        result, records = label(tmp_path, texts, url, "--max-characters", 1000)
    assert result.exit_code == 3 and sorted(record.id for record in records) == ["d0", "d2", "d3"]
    assert re.search(r"'d1'.*part 2 of \d \(characters \d+ to [\d,]+\), the reply was cut off", result.output)
    with serve(lambda part: reply(*read(part))) as (url, requests):
        result, records = label(tmp_path, texts, url, "--max-characters", 1000, "--resume")
    assert result.exit_code == 0 and all(request["text"] in texts[1] for request in requests)
    assert len(records) == 4 and all(facts_of_record(record) == facts_of(*read(record.text)) for record in records)


def test_an_event_from_further_back_does_not_take_the_place_of_a_repeat():
    schema = Schema.from_dict({"objects": {"Visit": {"event": True}}})

    def visits(*ids):
        return Facts([Found(id, "Visit", schema.objects["Visit"], {}) for id in ids])

    whole = Whole(schema, Counter())
    whole.add(visits("o1"), visits)
    whole.add(visits("o1"), visits)
    whole.add(visits("known-1", "o2"), lambda: visits("o1"))
    assert len(whole.objects) == 2
