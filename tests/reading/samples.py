"""A short way to write records, a toy corpus of thefts, and ways to read a record without spaCy."""

import random
import re

import yaml

from spacy_oonp import Record, Schema
from spacy_oonp.reading.action_space import ActionSpace
from spacy_oonp.reading.document import Document
from spacy_oonp.reading.given_objects import list_objects, read_given, with_given_objects
from spacy_oonp.reading.histories import BEGUN, Choice, moves
from spacy_oonp.reading.output import to_record
from spacy_oonp.reading.rollout import rollout
from spacy_oonp.reading.state import State
from spacy_oonp.reading.supervision.histories import judge_history
from spacy_oonp.reading.supervision.oracle import consult_oracle
from spacy_oonp.reading.supervision.weak_gold import place
from spacy_oonp.text.layout import LAYOUT, Layout

THEFT_YAML = """\
objects:
  Person:
    mentions: [PERSON]
    properties:
      name: {type: text}
  Item:
    mentions: [ITEM]
    properties:
      name: {type: text}
      value: {type: text, from: [MONEY]}
  Theft:
    event: true
    properties:
      status: {type: category, values: [alleged, proven]}
links:
  suspect: {source: Person, target: Theft}
  victim: {source: Person, target: Theft}
  stolen: {source: Item, target: Theft, max_targets: 1}
"""
THEFT = Schema.from_dict(yaml.safe_load(THEFT_YAML))
PEOPLE = ["Ann Lee", "Bo Diaz", "Cy Young", "Di Marsh", "Ed Stone", "Flo Park", "Gus Webb", "Hal Cruz"]
ITEMS = ["bike", "lamp", "ring", "drill", "coat", "phone"]
PRICES = ["$20", "$45", "$90", "$300"]

_MARK = re.compile(r"\[([^]:]+):(\w+)(?:=(\w+))?]|([{}])|([^[{}]+)")


def marked(markup, *links, **properties):
    """A record's dict from "{[Ann:PERSON=ann] took it.}", with links such as "suspect ann e1".

    Braces hold the events e1, e2... An object is named by its first mention. `properties` adds others, by object id.
    """
    text, mentions, events, objects = "", [], [], {}
    for words, label, id, brace, plain in _MARK.findall(markup):
        if id:
            new = {"id": id, "type": label.title(), "mentions": [], "properties": {"name": {"mention": len(mentions)}}}
            objects.setdefault(id, new)["mentions"].append(len(mentions))
        if label:
            mentions.append({"start": len(text), "end": len(text) + len(words), "label": label})
        elif brace == "{":
            index = len(events) + 1
            events.append({"index": index, "start": len(text)})
            objects[f"e{index}"] = {"id": f"e{index}", "type": "Theft", "event": index, "properties": {}}
        elif brace:
            events[-1]["end"] = len(text)
        text += words or plain
    for id, values in properties.items():
        objects[id]["properties"] |= values
    return {
        "text": text,
        "mentions": mentions,
        "event_spans": events,
        "objects": list(objects.values()),
        "links": [dict(zip(("type", "source", "target"), link.split())) for link in links],
    }


def thefts(count, seed=0):
    """Records in which roles follow from the wording, the thief returns by surname, and a tool is to be skipped."""
    rng = random.Random(seed)
    return [Record.from_dict({"id": f"t{number}", **_theft(rng)}) for number in range(count)]


def _theft(rng):
    thief, *victims = rng.sample(PEOPLE, 3)
    *items, tool = rng.sample(ITEMS, 3)
    markup, links, properties = "The court sat today.", [], {}
    for n in range(1, rng.randint(1, 2) + 1):
        suspect = f"[{thief if n == 1 else thief.split()[1]}:PERSON=thief]"
        victim, item = f"[{victims[n - 1]}:PERSON=v{n}]", f"[{items[n - 1]}:ITEM=i{n}]"
        is_passive, is_alleged = rng.random() < 0.5, rng.random() < 0.5
        if rng.random() < 0.6:
            properties[f"i{n}"] = {"value": {"mention": markup.count("[") + 2}}
            item += f" worth [{rng.choice(PRICES)}:MONEY]"
        first, verb, joint, last = (victim, "lost", "to", suspect) if is_passive else (suspect, "took", "from", victim)
        markup += f" {{{first} {'allegedly ' * is_alleged}{verb} a {item} {joint} {last}.}}"
        links += [f"suspect thief e{n}", f"victim v{n} e{n}", f"stolen i{n} e{n}"]
        properties[f"e{n}"] = {"status": "alleged" if is_alleged else "proven"}
    return marked(f"{markup} Police brought a [{tool}:ITEM].", *links, **properties)


def token_starts(text):
    return [match.start() for match in re.finditer(r"[A-Za-z0-9]+|\S", text)]


def document_of(record, action_space, *, are_given=False, given=()):
    """The record's own spans, as the reader meets them. With `are_given`, the record's objects are the `given` ones."""
    record = Record.from_dict(record)
    events = [event.model_dump(exclude_none=True) for event in record.events()]
    return Document(
        action_space,
        Layout(record.text, LAYOUT),
        token_starts(record.text),
        record.to_dict().get("mentions", []),
        events,
        given=read_given(list_objects(record), action_space) if are_given else given,
    )


def read_with(policy, record, schema, **options):
    state = State(document_of(record, ActionSpace(schema, **options)))
    rollout([state], policy)
    return state


def first_acceptable(menu, verdict):
    """For each decision that must take an option, the first acceptable one."""
    options = [i for i, is_acceptable in enumerate(verdict.options) if is_acceptable]
    first = {menu.groups[i]: i for i in reversed(options) if not verdict.none[menu.groups[i]]}
    return [(i, None) for i in sorted(first.values())]


class OraclePolicy:
    """Rebuilds as much of each gold ontology as the spans allow."""

    def __init__(self, golds):
        self._golds = golds

    def choose(self, menus):
        return [first_acceptable(menu, consult_oracle(menu, self._golds[menu.state])) for menu in menus]

    def observe(self, states):
        pass

    def decide_histories(self, menus):
        for menu in menus:
            for prop in menu.state.action_space.changing:
                menu.apply(prop, list(self._choices(menu, prop)))

    def _choices(self, menu, prop):
        verdict, (_, is_change) = judge_history(menu, prop, self._golds[menu.state]), moves(len(prop.values))
        rows = [(i, row) for i, row in enumerate(menu.rows) if row.followed.obj.type_id == prop.owner]
        spans, states = menu.state.document.spans, {}
        for (i, row), acceptable, wanted in zip(rows, verdict.states, verdict.values):
            number, state = row.followed.obj.number, int(acceptable.argmax())
            if is_change[states.get(number, 0), state]:
                candidates = menu.candidates(row, prop) if state == BEGUN and not prop.values else ()
                yield Choice(i, state, None, next((n for n in candidates if wanted.is_met_by(spans[n])), None))
            states[number] = state


def replay(records, schema, *, spans=None, are_given=False, **options):
    """What the oracle builds from each gold record. `spans` are records whose spans stand in for the gold ones."""
    action_space, golds = ActionSpace(schema, **options), {}
    for record, source in zip(records, spans or records):
        document, record = document_of(source, action_space, are_given=are_given), Record.from_dict(record)
        golds[State(document)] = place(with_given_objects(record) if are_given else record, document)
    rollout(list(golds), OraclePolicy(golds))
    return [to_record(state) for state in golds]


def contents(record):
    """A record's objects and links, with each object named by its place in the text and not by its id."""
    record = Record.from_dict(record)
    names = {obj.id: (obj.type, obj.event or tuple(sorted(obj.mentions))) for obj in record.objects}
    return {
        *names.values(),
        *(
            (names[obj.id], name, record.value_of(prop))
            for obj in record.objects
            for name, prop in (obj.properties or {}).items()
        ),
        *((link.type, names[link.source], names[link.target], link.since, link.until) for link in record.links or ()),
    }


class RandomPolicy:
    """Takes a random option in a share `rate` of decisions, and none in the rest."""

    def __init__(self, seed, rate=0.7):
        self._rng, self._rate = random.Random(seed), rate

    def choose(self, menus):
        return [self._options(menu) for menu in menus]

    def observe(self, states):
        pass

    def decide_histories(self, menus):
        pass

    def _options(self, menu):
        options = list(range(len(menu.groups)))
        self._rng.shuffle(options)
        chosen = {menu.groups[option]: option for option in options}.values()
        return [(option, None) for option in sorted(chosen) if menu.is_forced or self._rng.random() < self._rate]
