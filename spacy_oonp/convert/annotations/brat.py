"""brat's standoff format (https://brat.nlplab.org/standoff.html), and BioNLP's .a1 and .a2 files."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import permutations
from pathlib import Path

from ...text.files import read_text
from ...text.keys import name_key
from .annotated import AnnotatedSpan, AnnotatedText, Attribute, Event, Note, Relation
from .carried import CARRIED_FILE, Collection
from .json_items import find_files
from .report import ConversionError, Report

MAX_SET = 300  # members of a set that gives a link for every two of them
_TIES = 10  # each member of an Equiv is joined to this many others, so that an unknown id does not split the set
_PARTS = (".a1", ".a2", ".co", ".rel")  # as in brat, these are read only where there is no .ann file
_OFFSETS = r"\d{1,12}\s+\d{1,12}"
_SPAN = re.compile(rf"(T\S*)\s+([^\t]+?)\s+({_OFFSETS}(?:\s*;\s*{_OFFSETS})*)(?:\s(.*))?", re.DOTALL)
_STARTS_ANNOTATION = re.compile(r"\s*(?:[TERAMN#]\d*\S*|\*)\t")
# A quote may hold the text's own carriage return. That ends a line only in a file without line feeds, or before an id.
_LINE_END = re.compile(rf"\r*\n|\r(?={_STARTS_ANNOTATION.pattern})")


def read_brat(path: Path, report: Report, encoding: str | None = None) -> list[AnnotatedText]:
    documents, arguments = [], []
    read_collection = cache(Collection.read)
    for name, files in _find_documents(path).items():
        report.files += files.values()
        parts = [files[".ann"]] if ".ann" in files else [files[suffix] for suffix in _PARTS if suffix in files]
        if not parts:
            report.leave_out("texts with no annotation file", str(files[".txt"]))
        elif ".txt" not in files:
            report.drop("annotation files with no .txt file", str(parts[0]))
        else:
            for suffix in sorted(files.keys() & _PARTS if ".ann" in files else ()):
                report.leave_out("partial files beside an .ann file", str(files[suffix]))
            # A byte-order mark stays for now, since brat counts it as a character.
            document = AnnotatedText(name, str(files[".txt"]), read_text(files[".txt"], encoding, verbatim=True))
            for file in parts:
                arguments += _read_annotations(file, encoding, document, report)
            _add_carried(document, parts[0], read_collection(parts[0].parent), report)
            documents.append(document)
    _merge_numbered_roles(arguments, report)
    event_types = {name_key(event.label) for document in documents for event in document.events}
    for document in documents:
        _resolve_triggers(document, event_types, report)
    return documents


def _add_carried(document: AnnotatedText, annotations: Path, collection: Collection, report: Report) -> None:
    if carried := collection.oonp.get(annotations.stem):
        report.files.append(annotations.with_name(CARRIED_FILE))
        document.carried, document.is_corrected = carried.model_dump(), collection.is_edited(annotations)
    elif collection.oonp and annotations.stem not in collection.others:
        detail = "if its files were renamed, its id, its meta and who labelled it are lost"
        report.guess(f"documents that {CARRIED_FILE} does not list, taken as a person's work", document.where, detail)


def _find_documents(path: Path) -> dict[str, dict[str, Path]]:
    suffixes = (".txt", ".ann", *_PARTS)
    if not path.exists():
        raise ConversionError(f"{path}: there is no such file or folder. Check the path.")
    if path.is_dir():
        folder, files = path, find_files(path, suffixes)
    else:
        folder, files = path.parent, [file for file in sorted(path.parent.iterdir()) if file.stem == path.stem]
    found: dict[str, dict[str, Path]] = defaultdict(dict)
    for file in files:
        if file.suffix.lower() in suffixes:
            found[file.relative_to(folder).with_suffix("").as_posix()][file.suffix.lower()] = file
    if not any(".txt" in files and len(files) > 1 for files in found.values()):
        raise ConversionError(f"{path}: found no .txt file with an .ann, .a1 or .a2 file of the same name beside it.")
    return found


def _read_annotations(file: Path, encoding: str | None, document: AnnotatedText, report: Report) -> list[Relation]:
    """Add a file's lines to the document, and give those relations that are arguments of events."""
    arguments = []
    last_span = None
    source = read_text(file, encoding, verbatim=True).removeprefix("\ufeff")
    for number, line in enumerate(_LINE_END.split(source) if "\n" in source else source.split("\r"), 1):
        where = f"{file}, line {number}"
        if not line.strip():
            continue
        is_text = not _STARTS_ANNOTATION.match(line) and line.strip() in document.text
        if last_span and _is_cut_short(last_span) and is_text:
            last_span.quote = f"{last_span.quote} {line}"  # some scripts write a quote's line breaks as they are
            continue
        last_span = None
        if match := _SPAN.fullmatch(line.strip()):
            id, label, offsets, quote = match.groups()
            fragments = [(int(start), int(end)) for start, end in map(str.split, offsets.split(";"))]
            document.spans.append(last_span := AnnotatedSpan(id, where, label, fragments, quote))
            report.read["spans"] += 1
            continue
        known = len(document.relations)
        if topic := _read_line(line.strip(), where, document):
            report.read[topic] += 1
        else:
            report.drop("lines that are not brat annotations", where, repr(line[:80]))
        if topic == "events":
            arguments += document.relations[known:]
            report.read["event arguments"] += len(document.relations) - known
    return arguments


def _is_cut_short(span: AnnotatedSpan) -> bool:
    return len(span.quote or "") < sum(end - start for start, end in span.fragments)


def _read_line(line: str, where: str, document: AnnotatedText) -> str | None:
    """Add an annotation that is not a span. Gives its kind, or None if the line is no annotation."""
    id, _, rest = re.sub(r"\s+", "\t", line, count=1).partition("\t")
    body, _, tail = rest.partition("\t")
    fields = (body if id[0] in "#N" else rest).split()
    if not fields:
        return None
    label, ends = fields[0], [field.rpartition(":") for field in fields[1:]]
    all_named = all(role and target for role, _, target in ends)
    if id[0] == "E" and all_named and not label.startswith(":"):
        label, _, trigger = label.rpartition(":") if ":" in label else (label, "", "")
        document.events.append(Event(id, where, label, trigger))
        document.relations += [Relation(where, role, id, target) for role, _, target in ends]
        return "events"
    if id[0] == "R" and len(ends) == 2 and all_named:
        if [role.lower() for role, _, _ in ends] == ["arg2", "arg1"]:
            ends.reverse()
        document.relations.append(Relation(where, label, ends[0][2], ends[1][2], label.lower() == "equiv"))
        return "relations"
    if id[0] == "*" and len(fields) > 2:
        document.relations += _set_relations(label, fields[1:], where)
        return "equivalence sets"
    if id[0] in "AM" and len(fields) > 1:
        document.attributes.append(Attribute(where, label, fields[1], " ".join(fields[2:]) or "true"))
        return "attributes"
    if id[0] in "#N" and len(fields) > 1:
        content = {"type": label, "text": tail} if id[0] == "#" else {"type": label, "text": tail, "id": fields[-1]}
        document.notes.append(Note(where, fields[1].removeprefix("Annotation:"), content))
        return "notes" if id[0] == "#" else "normalisations"
    return None


def _set_relations(label: str, members: list[str], where: str) -> list[Relation]:
    """Other relations than Equiv may be declared symmetric and transitive: they hold between every two members."""
    if label.lower() == "equiv":
        pairs = ((one, other) for i, one in enumerate(members, 1) for other in members[i : i + _TIES])
        return [Relation(where, label, *pair, is_identity=True) for pair in pairs]
    if len(members) > MAX_SET:
        raise ConversionError(
            f"{where}: the set {label!r} has over {MAX_SET} members, and each pair would be a link. "
            "If they are the same thing, label it Equiv."
        )
    return [Relation(where, label, *pair) for pair in permutations(members, 2)]


def _merge_numbered_roles(arguments: list[Relation], report: Report) -> None:
    """brat numbers a repeated role from 2. Where a corpus has Arg0 or Arg1 and no Arg, the number is part of a name."""
    roles = {argument.label for argument in arguments}
    for argument in arguments:
        base = argument.label.rstrip("0123456789")
        if base and base != argument.label and (base in roles or not roles & {f"{base}0", f"{base}1"}):
            report.repair("numbered roles merged", argument.where, f"{argument.label} is now {base}")
            argument.label = base


def _resolve_triggers(document: AnnotatedText, event_types: set[str], report: Report) -> None:
    """A trigger is no object of its own: what points at it points at its events."""
    events = defaultdict(list)
    for event in document.events:
        events[event.trigger].append(event.id)
    for span in document.spans:
        if name_key(span.label) in event_types and span.id not in events:
            report.repair("triggers with no event, made events", span.where, f"{span.id} {span.label}")
            document.events.append(Event(f"the event of {span.id}", span.where, span.label, span.id))
            events[span.id].append(document.events[-1].id)
    document.relations = [
        replace(relation, source=source, target=target)
        for relation in document.relations
        for source in events.get(relation.source, [relation.source])
        for target in events.get(relation.target, [relation.target])
    ]
    document.attributes = [
        replace(attribute, subject=subject)
        for attribute in document.attributes
        for subject in events.get(attribute.subject, [attribute.subject])
    ]
    for note in document.notes:
        note.subject = events.get(note.subject, [note.subject])[0]
