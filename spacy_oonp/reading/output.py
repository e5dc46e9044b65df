"""Write a finished state as a record, or as a graph to be matched."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import zip_longest
from operator import itemgetter
from typing import Any

from ..evaluation.matching import Edge, Graph, Node
from ..ontology.records import FORMAT_VERSION
from ..ontology.records.joining import entries
from .objects import ObjectState, Value
from .spans import CERTAINTY, Span, is_faint
from .state import State


def to_record(state: State, *, actions: bool = True) -> dict[str, Any]:
    """A property's or link's score includes those of its objects, since it is only right if they are."""
    document = state.document
    objects = kept_objects(state)
    ids = _ids(state, objects)
    indices, event_spans = _events(state, objects)
    links = []
    for period in state.periods:
        _, name, source, target = period.change
        link: dict[str, Any] = {"type": name, "source": ids[source], "target": ids[target]}
        if state.action_space.schema.links[name].changes:
            link["since"] = period.since
        if period.until is not None:
            link["until"] = period.until
        mentions = {document.steps[step].mention for step in period.evidence}
        link["evidence"] = sorted(mention for mention in mentions if mention is not None)
        links.append(_scored(link, period.score, state.objects[source].score, state.objects[target].score))
    # A faint object that has a link is as likely as that link.
    certainties = {obj.number: obj.probability for obj in objects}
    for period in state.periods:
        for end in period.change[2:]:
            certainties[end] = max(certainties[end], period.score or 0)
    record = {
        "version": FORMAT_VERSION,
        "text": document.text,
        "mentions": document.mention_data,
        "event_spans": event_spans,
        "objects": [_object(state, obj, ids[obj.number], indices, certainties[obj.number]) for obj in objects],
        "links": links,
    }
    if actions:
        trace = state.trace if len(objects) == len(state.objects) else _without_dropped(state.trace, ids)
        record["actions"] = [_action(entry, ids) for entry in sorted(trace, key=itemgetter("offset"))]
    _keep_sure_and_used_mentions(record)
    return record


def kept_objects(state: State) -> list[ObjectState]:
    """An object needs a link if it is faint, or if training showed its class only with links.

    For an event, a value from another span will do too.
    """
    linked_only = state.action_space.settings.linked_only
    linked = {end for period in state.periods for end in (period.change.source, period.change.target)}

    def is_kept(obj: ObjectState) -> bool:
        if obj.given or obj.number in linked or (obj.histories and not obj.is_faint):
            return True
        if not (obj.is_faint or state.action_space.classes[obj.type_id] in linked_only):
            return True
        is_event = state.action_space.specs[obj.type_id].event
        has_copied = any(value.mention is not None for values in obj.properties.values() for value in values)
        return is_event and (has_copied or not state.anchors)

    return list(filter(is_kept, state.objects))


def _keep_sure_and_used_mentions(record: dict[str, Any]) -> None:
    """Leave out the faint mentions that nothing has taken, and number the others again."""
    mentions = record["mentions"]
    record["mentions"] = list(map(dict, mentions))
    for data in record["mentions"]:
        data.pop(CERTAINTY, None)
    if not any(map(is_faint, mentions)):
        return
    facts = list(entries({"objects": record["objects"]}))
    used = {i for entry in facts for i in (entry.get("mention"), *entry.get("mentions", ()))}
    numbers = {i: n for n, i in enumerate(i for i, data in enumerate(mentions) if i in used or not is_faint(data))}
    record["mentions"] = [record["mentions"][i] for i in numbers]
    if "actions" in record:
        record["actions"] = [
            action for action in record["actions"] if "mention" not in action or action["mention"] in numbers
        ]
    for entry in (*facts, *record["links"], *record.get("actions", ())):
        for key in ("mentions", "evidence"):
            if key in entry:
                entry[key] = [numbers[i] for i in entry[key]]
        if "mention" in entry:
            entry["mention"] = numbers[entry["mention"]]


def _without_dropped(trace: list[dict[str, Any]], ids: dict[int, str]) -> Iterator[dict[str, Any]]:
    for entry in trace:
        if "object" not in entry or entry["object"] in ids:
            yield entry
        elif "property" not in entry and entry["mention"] is not None:
            yield {"offset": entry["offset"], "action": "skip", "mention": entry["mention"]}


def _events(state: State, objects: list[ObjectState]) -> tuple[dict[int, int], list[dict[str, Any]]]:
    """The index of each event by its ordinal, and the event spans: those that were given, or the anchors taken."""
    document = state.document
    if not state.anchors:
        return dict(enumerate(document.event_indices)), document.event_data
    firsts = (document.steps[obj.steps[0]] for obj in objects)
    indices = {span.event: index for index, span in enumerate((s for s in firsts if s.is_event), 1)}
    # An event's faint anchors are left out, unless it has nothing better.
    best = {span.event: span for span in sorted(state.anchors.taken, key=lambda span: span.probability)}
    spans = {
        (span.start, span.end, span.event): {"index": indices[span.event], "start": span.start, "end": span.end}
        | ({"label": span.label} if span.label else {})
        for span in state.anchors.taken
        if span.event in indices and (not span.is_faint or span is best[span.event])
    }
    return indices, list(spans.values())


def _ids(state: State, objects: list[ObjectState]) -> dict[int, str]:
    """The id that was given, or else the initial of the class and a count, in reading order: p1, i1, p2."""
    ids = {obj.number: obj.given.id for obj in objects if obj.given}
    given = set(ids.values())
    counts: dict[str, int] = defaultdict(int)
    for obj in objects:
        initial = state.action_space.classes[obj.type_id][0].lower()
        initial = initial if initial.isalpha() else "o"
        while obj.number not in ids:
            counts[initial] += 1
            if (id := f"{initial}{counts[initial]}") not in given:
                ids[obj.number] = id
    return ids


def _scored(entry: dict[str, Any], score: float | None, a: float | None, b: float | None = None) -> dict[str, Any]:
    """Gives the entry the product of a score and its factors, unless there is no score."""
    if score is not None:
        entry["score"] = round(score * ((a or 1) * (b or 1)), 3)
    return entry


def _value(value: Value, obj: ObjectState, certainty: float) -> dict[str, Any]:
    entry = {"value": value.text} if value.mention is None else {"mention": value.mention, "value": value.text}
    return _scored(entry, value.score, obj.score, certainty)


def _object(state: State, obj: ObjectState, id: str, indices: dict[int, int], certainty: float) -> dict[str, Any]:
    spans = [state.document.steps[step] for step in obj.steps]
    spec = state.action_space.specs[obj.type_id]
    data: dict[str, Any] = {"id": id, "type": state.action_space.classes[obj.type_id]}
    if obj.given:
        data["given"] = True
    if spec.event:
        data["event"] = indices[spans[0].event]
    elif spec.document:
        data["document"] = True
    else:
        data["mentions"] = [span.mention for span in spans if span.mention is not None]
    for name, declared in spec.properties.items():
        held = sorted(obj.properties.get(name, ()), key=lambda value: value.mention or 0)
        values = [_value(value, obj, certainty) for value in held]
        if declared.changes:
            data.setdefault("properties", {})[name] = _with_history(state, obj, name, certainty)
        elif declared.many:
            data.setdefault("properties", {})[name] = {"values": values}
        elif values or spec.document:  # a document lists every field, so that a sheet has every column
            data.setdefault("properties", {})[name] = values[0] if values else {"value": None}
    return _scored(data, obj.score, certainty)


def _with_history(state: State, obj: ObjectState, name: str, certainty: float) -> dict[str, Any]:
    shifts, steps = obj.histories.get(name, []), state.document.steps
    history: list[dict[str, Any]] = []
    at_end: dict[str, Any] = {"value": None}
    for shift, following in zip_longest(shifts, shifts[1:]):
        if shift.is_end:
            continue
        value: dict[str, Any] = {"value": shift.source}
        if isinstance(shift.source, Span):
            value = {"mention": shift.source.mention, "value": state.document.text_of(shift.source)}
        value = _scored(value, shift.score, obj.score, certainty)
        evidence = {steps[step].mention for step in shift.evidence} | {value.get("mention")}
        times = {"since": shift.offset} | ({"until": following.offset} if following else {})
        history.append(value | times | {"evidence": sorted(i for i in evidence if i is not None)})
        if not following:
            at_end = value
    return at_end | {"history": history}


def _action(entry: dict[str, Any], ids: dict[int, str]) -> dict[str, Any]:
    data = {key: value for key, value in entry.items() if value is not None}
    data.setdefault("by", "policy")
    if "object" in data:
        data["object"] = ids[data["object"]]
    if "score" in data:
        data["score"] = round(data["score"], 3)
    return data


def to_graph(state: State) -> Graph:
    """The final graph, with objects named by their numbers."""
    nodes: dict[Hashable, Node] = {}
    for obj in state.objects:
        node = nodes[obj.number] = Node(state.action_space.classes[obj.type_id])
        node.values = {name: values[0].text for name, values in obj.properties.items()}
        spans = (state.document.steps[step] for step in obj.steps)
        node.mentions = {(span.start, span.end) for span in spans if span.mention is not None}
    return Graph(nodes, [Edge(*period.change[1:]) for period in state.periods if period.until is None])
