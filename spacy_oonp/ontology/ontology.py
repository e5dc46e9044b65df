"""The ontology of one document: a record, with ways to query it."""

import copy
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, overload

from ..errors import OonpError
from .elements import Action, Link, Object, read_actions, read_links, read_objects
from .property_values import Period, without_times
from .records import Record


class Ontology(dict[str, Any]):
    """Objects, their properties and their links.

    It is a dict that holds the record, so that whatever writes JSON can write it. Treat it as read-only.
    """

    @classmethod
    def from_dict(cls, record: Record | Mapping[str, Any]) -> "Ontology":
        """Check a record and wrap it."""
        return cls(Record.from_dict(record).to_dict())

    def to_dict(self) -> dict[str, Any]:
        """A copy of the record."""
        return copy.deepcopy(dict(self))

    def objects(self, type: str | None = None, /, **properties: str | None) -> list[Object]:
        """The objects of a class that have these property values. Every filter is optional.

        Where a property has many values, any of them may match.
        """
        return [
            obj
            for obj in self._objects.values()
            if type in (None, obj.type) and all(_has(obj, name, value) for name, value in properties.items())
        ]

    def object(self, id: str) -> Object:
        return self._objects[id]

    def links(
        self,
        type: str | None = None,
        *,
        source: Object | str | None = None,
        target: Object | str | None = None,
        ended: bool = False,
    ) -> list[Link]:
        """The links that hold at the end, and with `ended` also those that were deleted. Every filter is optional."""
        source_id, target_id = (end.id if isinstance(end, Object) else end for end in (source, target))
        return [
            link
            for link in self._links
            if (ended or link.until is None)
            and type in (None, link.type)
            and source_id in (None, link.source.id)
            and target_id in (None, link.target.id)
        ]

    @overload
    def history(self, subject: Object | Link | str) -> list[Link]: ...

    @overload
    def history(self, subject: Object | str, name: str) -> list[Period]: ...

    def history(self, subject: Object | Link | str, name: str | None = None) -> list[Link] | list[Period]:
        """Every link that an object ever had, or every period in which a link held, oldest first.

        With the name of a property, every value that the object had for it. If the record gives the property no
        history, these are its values at the end, without times.
        """
        if name is not None:
            if isinstance(subject, Link):
                raise OonpError(f"A link has no property {name!r}. Pass an object, or leave the name out.")
            obj = self.object(subject.id if isinstance(subject, Object) else subject)
            return list(obj.histories.get(name) or (without_times(name, value) for value in obj.values_of(name)))
        if isinstance(subject, Link):
            found = self.links(subject.type, source=subject.source, target=subject.target, ended=True)
        else:
            id = subject.id if isinstance(subject, Object) else self.object(subject).id
            found = [link for link in self._links if id in (link.source.id, link.target.id)]
        return sorted(found, key=lambda link: link.start)

    def trace(self) -> list[Action]:
        """What the reader did, in the order of the text. Each action prints as one line."""
        return read_actions(self, self._objects, self._links)

    def at(self, offset: int) -> "Ontology":
        """The state after reading up to a character offset, without a trace. Histories end there too."""
        mentions = self.get("mentions") or []

        def is_read(index: int | None) -> bool:
            return index is None or mentions[index]["start"] < offset

        objects = []
        for data in self.get("objects") or ():
            if self._objects[data["id"]].start < offset:
                data = dict(data)
                if "mentions" in data:
                    data["mentions"] = list(filter(is_read, data["mentions"]))
                if "properties" in data:
                    data["properties"] = _read_so_far(data["properties"], offset, is_read)
                objects.append(data)
        links = [
            {key: value for key, value in data.items() if key != "until"}
            for data, link in zip(self.get("links") or (), self._links)
            if link.holds_at(offset)
        ]
        rest = {key: value for key, value in self.items() if key != "actions"}
        return Ontology(rest, objects=objects, links=links)

    # The viewer and the exporters import this class, so these four methods import them only when called.
    def to_html(self) -> str:
        """A self-contained page that shows the text, the records and the graph."""
        from ..viewer import render_page

        return render_page([self])

    def _repr_html_(self) -> str:
        from ..viewer import render_notebook

        return render_notebook(self)

    def to_networkx(self) -> Any:
        """A networkx.MultiDiGraph of the objects and links."""
        from ..export.graph import to_networkx

        return to_networkx([self])

    def to_tables(self) -> dict[str, list[dict[str, Any]]]:
        """The rows that `oonp export` writes, by table."""
        from ..export.tables import to_tables

        return to_tables([self])

    def __str__(self) -> str:
        lines = []
        for obj in sorted(self.objects(), key=lambda obj: (not obj.document, obj.event is None)):
            texts = {name: [value.text for value in obj.values_of(name)] for name in obj.properties if name in obj}
            values = ", ".join(f"{name}: {'; '.join(own)}" for name, own in texts.items())
            lines.append(f"{obj.type} {obj.id}" + (f" ({values})" if values else ""))
            if obj.event is not None:
                lines += [
                    f"  {link.type}: {link.source}" for link in self.links(target=obj) if link.source.event is None
                ]
            own = [link for link in self.links(source=obj) if obj.event is not None or link.target.event is None]
            lines += [f"  {link.type} -> {link.target}" for link in own]
        return "\n".join(lines) or "(no objects)"

    def __repr__(self) -> str:
        return f"<Ontology: {len(self._objects)} objects, {len(self.links())} links>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Ontology, (dict(self),)

    @cached_property
    def _objects(self) -> dict[str, Object]:
        return read_objects(self)

    @cached_property
    def _links(self) -> list[Link]:
        return read_links(self, self._objects)


def _has(obj: Object, name: str, wanted: str | None) -> bool:
    if wanted is None:
        return name not in obj
    return any(value.text == wanted for value in obj.values_of(name))


def _read_so_far(properties: dict[str, Any], offset: int, is_read: Callable[[int | None], bool]) -> dict[str, Any]:
    """The properties without the values whose mentions are still to come."""
    kept = {}
    for name, prop in properties.items():
        if "history" in prop:
            kept[name] = _as_it_was(prop["history"], offset)
        elif "values" in prop:
            kept[name] = {"values": [entry for entry in prop["values"] if is_read(entry.get("mention"))]}
        elif is_read(prop.get("mention")):
            kept[name] = prop
    return kept


def _as_it_was(history: list[dict[str, Any]], offset: int) -> dict[str, Any]:
    """The property that has this history up to the offset, and the value that holds there."""
    begun = [dict(entry) for entry in history if entry["since"] <= offset]
    if not begun or begun[-1].get("until", offset + 1) <= offset:
        return {"value": None, "history": begun}
    begun[-1].pop("until", None)
    return {key: part for key, part in begun[-1].items() if key not in ("since", "evidence")} | {"history": begun}
