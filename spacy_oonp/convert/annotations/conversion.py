"""Read an export, apply the user's options, and assemble the records."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ...ontology.records import Record
from ...ontology.records.draft import drafting_fault
from ...ontology.records.ids import unique_ids
from ...ontology.schema import Schema
from ...text.keys import name_key
from ..correction.incoming import interpret, restore
from ..correction.mending import mend
from ..correction.names import Names
from .annotated import UNLABELLED_LINK, UNLABELLED_SPAN, AnnotatedSpan, AnnotatedText, Event
from .assembly import Assembly
from .brat import read_brat
from .doccano import read_doccano
from .docred import read_docred
from .inception import read_inception
from .labelstudio import read_labelstudio
from .placing import place_spans
from .prodigy import read_prodigy
from .report import ConversionError, Report

READERS: dict[str, Callable[..., list[AnnotatedText]]] = {
    "brat": read_brat,
    "labelstudio": read_labelstudio,
    "doccano": read_doccano,
    "prodigy": read_prodigy,
    "docred": read_docred,
    "inception": read_inception,
}
# These only suggest an option: what a label means is for the user to say.
_SOUNDS_LIKE = {
    "--same-as": re.compile(r"co.?ref|same|anaphor|alias|equiv|identi(ty|cal)", re.IGNORECASE),
    "--no-relation": re.compile(r"no[nt]?[\W_]*rel|unrelated|(none|n/?a)$", re.IGNORECASE),
}


def convert_export(
    path: Path,
    format: str,
    *,
    same_as: Sequence[str] = (),
    no_relation: Sequence[str] = (),
    as_property: Sequence[str] = (),
    as_property_of: Sequence[str] = (),
    merge_equal_strings: bool = False,
    schema: Schema | None = None,
    **reader_options: Any,
) -> tuple[list[Record], Report]:
    """The records in a file or folder, and what became of everything in it.

    Relations with a label in `same_as` join their ends into one object, and those in `no_relation` give no link.
    One in `as_property` makes its target a property of its source, and one in `as_property_of` does the reverse.
    With `schema`, labels become its classes, properties and events. Further options go to the format's reader.
    """
    report = Report()
    documents = READERS[format](path, report, **reader_options)
    if not documents:
        reasons = "".join(
            f" {outcome}: {topic} ({len(found)})." for (outcome, topic), found in report.grouped().items()
        )
        raise ConversionError(f"{path}: found no annotated document.{reasons} Check the path and the export.")
    is_ours = any(document.carried for document in documents)
    if is_ours and not schema:
        raise ConversionError(
            f"{path}: `oonp export` wrote this. Add --schema, which its classes, properties and events need."
        )
    report.read = Counter({"documents": len(documents), **+report.read})
    for document in documents:
        _drop_reused_ids(document, report)
        _name_the_unlabelled(document, report)
    meanings = {"--same-as": same_as, "--no-relation": no_relation}
    names = Names(schema) if schema else None
    if names and any(relation.label == names.same_as for document in documents for relation in document.relations):
        meanings["--same-as"] = [*same_as, names.same_as]
    _apply_meanings(documents, meanings | {"--as-property": as_property, "--as-property-of": as_property_of}, report)
    for document in documents:
        if document.carried:
            document.id = document.carried["record"].pop("id", document.id)
        if names:
            interpret(document, names)
    ids = unique_ids([document.id for document in documents])
    with_events = any(document.events for document in documents) or bool(is_ours and names and names.events)
    first_seen: dict[str, str] = {}
    records = []
    for document, id, placed in zip(documents, ids, place_spans(documents, report)):
        if document.id not in (None, id):
            report.repair("repeated ids", document.where, f"{document.id!r} is now {id!r}")
        if (first := first_seen.setdefault(document.text, document.where)) != document.where:
            report.note("repeated texts (each is a record)", document.where, f"first at {first}")
        if not placed[1]:
            report.note("texts without spans (each teaches that there is nothing to find)", document.where)
        if not document.is_corrected:
            report.note("documents that nobody has edited, which do not count as corrected", document.where)
        if names:
            mend(document, placed[1], names, report)
        many = names.many if names else ()
        assembly = Assembly(document, placed, report, merge_equal_strings=merge_equal_strings, many=many)
        record = assembly.to_record(id, with_events=with_events)
        records.append(restore(record, document, names, report) if names else record)
    report.warnings += [] if is_ours else _corpus_warnings(records)
    return records, report


def _apply_meanings(documents: list[AnnotatedText], options: dict[str, Sequence[str]], report: Report) -> None:
    """`options` gives the labels of relations that the user has named with each option."""
    labels = sorted({relation.label for document in documents for relation in document.relations})
    meanings: dict[str, str] = {}
    for option, names in options.items():
        for name in names:
            if (earlier := meanings.setdefault(name_key(name), option)) != option:
                raise ConversionError(f"{name!r} is given to both {earlier} and {option}. Choose one.")
            if name_key(name) not in map(name_key, labels):
                listed = ", ".join(labels) or "none"
                report.warnings.append(f"no relation is labelled {name!r}. The labels are: {listed}.")
    for document in documents:
        kept = []
        for relation in document.relations:
            meaning = meanings.get(name_key(relation.label))
            relation.is_property = meaning in ("--as-property", "--as-property-of")
            relation.is_identity = meaning == "--same-as" or (relation.is_identity and not relation.is_property)
            if meaning == "--as-property-of":
                relation.source, relation.target = relation.target, relation.source
            if meaning == "--no-relation":
                report.leave_out("relations that mean no relation", relation.where, relation.label)
            else:
                kept.append(relation)
        document.relations = kept
    relations = [relation for document in documents for relation in document.relations]
    links = {relation.label for relation in relations if not (relation.is_identity or relation.is_property)}
    for option, pattern in _SOUNDS_LIKE.items():
        meaning = "the same thing" if option == "--same-as" else "no relation"
        for label in filter(pattern.match, sorted(links)):
            report.warnings.append(f"{label!r} became a link. If it means {meaning}, add {option} {label!r}.")


def _drop_reused_ids(document: AnnotatedText, report: Report) -> None:
    taken: set[str] = set()

    def is_new(item: AnnotatedSpan | Event) -> bool:
        if item.id in taken:
            report.drop("annotations whose id is taken", item.where, f"{item.id} ({item.label})")
            return False
        taken.add(item.id)
        return True

    spans, events = list(filter(is_new, document.spans)), list(filter(is_new, document.events))
    lost_triggers = {event.trigger for event in document.events} - {event.trigger for event in events}
    document.spans, document.events = [span for span in spans if span.id not in lost_triggers], events


def _name_the_unlabelled(document: AnnotatedText, report: Report) -> None:
    for span in document.spans:
        if not span.label:
            span.label = UNLABELLED_SPAN
            report.repair(f"spans with no label, now {UNLABELLED_SPAN}", span.where, span.id)
    for relation in document.relations:
        if not relation.label:
            relation.label = UNLABELLED_LINK
            report.repair(f"relations with no label, now {UNLABELLED_LINK!r}", relation.where)


def _corpus_warnings(records: list[Record]) -> list[str]:
    warnings = []
    if not any(record.objects for record in records):
        warnings.append("no document has a span. Check --from, and that the export includes the annotations.")
    elif fault := drafting_fault(records):
        warnings.append(f"no schema can be drafted for these records. {fault}")
    if not any(record.links for record in records):
        warnings.append("there are no links at all. If relations were annotated, export again in a form that has them.")
    objects = [obj for record in records for obj in record.objects or ()]
    if all(len(obj.mentions or ()) < 2 for obj in objects) and (repeats := sum(map(_count_repeats, records))):
        warnings.append(
            f"every mention is an object of its own, though {repeats} repeat an earlier string and label. "
            "If those are the same thing, add --merge-equal-strings."
        )
    return warnings


def _count_repeats(record: Record) -> int:
    mentions = [(record.mentions or [])[index] for obj in record.objects or () for index in obj.mentions or ()]
    strings = [(mention.label, record.text[mention.start : mention.end]) for mention in mentions]
    return len(strings) - len(set(strings))
