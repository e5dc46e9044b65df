"""A replay for a record that has no trace, such as a gold one."""

from typing import Any

from ..ontology.records import ActionRecord, Record

# The order of the actions at one offset. A link needs its ends first, and an old link is deleted after its successor
# has been made.
_ORDER = ["new_object", "assign", "skip", "update", "clear", "new_link", "del_link"]


def derive_actions(record: Record) -> list[ActionRecord]:
    """The actions that the record's offsets imply. Objects with no place in the text are there from the outset."""
    objects, mentions = record.objects or [], record.mentions or []
    if all(obj.is_weak for obj in objects) and not record.has_histories:
        return []
    actions: list[ActionRecord] = []
    born: dict[str, int] = {}
    used: set[int | None] = set()

    def add(offset: int, action: str, **subject: Any) -> None:
        actions.append(ActionRecord.model_validate({"offset": offset, "action": action, **subject}))
        used.add(subject.get("mention"))

    for obj in objects:
        places: list[tuple[int, int | None]] = [(mentions[i].end, i) for i in obj.mentions or ()]
        if obj.document or obj.given:
            places.append((0, None))
        if starts := [span.start for span in record.events() if span.index == obj.event]:
            places.append((min(starts) + 1, None))
        begins = [prop.history[0].since for prop in (obj.properties or {}).values() if prop.history]
        if begins and all(min(begins) < offset for offset, _ in places):  # it has a state before it is mentioned
            places.append((min(begins) if places else 0, None))
        for n, (offset, mention) in enumerate(sorted(places, key=lambda place: place[0])):
            born.setdefault(obj.id, offset)
            add(offset, "assign" if n else "new_object", object=obj.id, mention=mention)
        for name, prop in (obj.properties or {}).items():
            for offset, position, entry, is_end in prop.changes:
                action, mention = ("clear", None) if is_end else ("update", entry.mention)
                add(offset, action, object=obj.id, property=name, entry=position, mention=mention)
            if prop.history is not None:
                continue
            for value in prop.entries:
                if value.mention is not None or not obj.is_weak:
                    offset = max(born.get(obj.id, 0), 0 if value.mention is None else mentions[value.mention].end)
                    add(offset, "update", object=obj.id, property=name, mention=value.mention)
    # An unused span may belong to a weak object, unless that is known to have no mentions.
    if not any(obj.is_weak and obj.mentions is None for obj in objects):
        for i in sorted(set(range(len(mentions))) - used):
            add(mentions[i].end, "skip", mention=i)
    for i, link in enumerate(record.links or ()):
        start = max(link.since or 0, born.get(link.source, 0), born.get(link.target, 0))
        add(start, "new_link", link=i)
        if link.until is not None:
            add(max(start, link.until), "del_link", link=i)
    return sorted(actions, key=lambda action: (action.offset, _ORDER.index(action.action)))
