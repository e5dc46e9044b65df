"""Conversions, in a form that is short to compare."""

import json

from spacy_oonp.convert.annotations.conversion import convert_export
from spacy_oonp.convert.annotations.report import Outcome
from spacy_oonp.ontology.records.conformance import violations
from spacy_oonp.ontology.records.draft import draft_schema


class Converted:
    def __init__(self, path, format, draft=True, **options):
        self.records, self.report = convert_export(path, format, **options)
        self.record = self.records[0]
        if draft and any(record.objects for record in self.records):
            schema = draft_schema(self.records)
            assert [fault for record in self.records for fault in violations(record, schema)] == []

    def string(self, span):
        return self.record.text[span.start : span.end]

    @property
    def mentions(self):
        return [(mention.label, self.string(mention)) for mention in self.record.mentions]

    @property
    def names(self):
        """By id: an object's mentions, or an event's trigger and index."""
        triggers = {span.index: f"{self.string(span)}#{span.index}" for span in self.record.event_spans or ()}
        return {
            obj.id: triggers.get(obj.event) or "=".join(self.string(self.record.mentions[i]) for i in obj.mentions)
            for obj in self.record.objects
        }

    @property
    def objects(self):
        return [(obj.type, self.names[obj.id]) for obj in self.record.objects]

    @property
    def properties(self):
        return {
            (self.names[obj.id], name): self.record.value_of(prop)
            for obj in self.record.objects
            for name, prop in (obj.properties or {}).items()
        }

    @property
    def links(self):
        return [(self.names[link.source], link.type, self.names[link.target]) for link in self.record.links]

    def kinds(self, outcome):
        return {topic: len(found) for (of, topic), found in self.report.grouped().items() if of is Outcome[outcome]}

    @property
    def dropped(self):
        return self.kinds("DROPPED")

    @property
    def guessed(self):
        return self.kinds("GUESSED")

    @property
    def repaired(self):
        return self.kinds("REPAIRED")


def from_items(folder, format, *items, **options):
    path = folder / "export.jsonl"
    path.write_text("".join(json.dumps(item) + "\n" for item in items), encoding="utf-8")
    return Converted(path, format, **options)


def from_brat(folder, text, *lines, **options):
    (folder / "a.txt").write_bytes(text.encode())
    (folder / "a.ann").write_bytes("\n".join(lines).encode())
    return Converted(folder, "brat", **options)
