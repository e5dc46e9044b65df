"""Pick each document's gold copy: the curator's once curation is finished, or else an annotator's."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from ..annotated import AnnotatedText
from ..copies import choose_copies
from ..json_items import Item
from ..report import ConversionError, Report
from .cas import Structure, read_structures
from .files import EXPORT_AGAIN, PROJECT_FILE, TYPE_SYSTEM, Member, find_members, load_cas, load_json
from .layers import Layers

CURATOR, BEFORE_ANNOTATION = "CURATION_USER", "INITIAL_CAS"  # the names that stand for an annotator's


class _State(Item):
    name: str
    user: str = CURATOR
    state: str = ""


class _Project(Item):
    source_documents: list[_State] = []
    annotation_documents: list[_State] = []


class _Copy(NamedTuple):
    annotator: str
    is_finished: bool
    document: AnnotatedText
    structures: list[Structure]


def read_inception(path: Path, report: Report, label_feature: Sequence[str] = ()) -> list[AnnotatedText]:
    copies = _read_copies(path, report)
    by_name = defaultdict(list)
    for copy in copies:
        by_name[copy.document.id].append(copy)
    kept = [copy for group in by_name.values() for copy in _most_final(group, report)]
    layers = Layers([structure for copy in kept for structure in copy.structures], label_feature, report)
    for copy in kept:
        layers.annotate(copy.document, copy.structures)
    documents = choose_copies([(copy.annotator, copy.document) for copy in kept], report)
    unfinished = {copy.document.where for copy in kept if not copy.is_finished}
    for document in documents:
        if document.where in unfinished and document.spans:
            report.guess("documents that are not marked as finished, taken as complete", document.where)
        elif document.where in unfinished:
            report.leave_out("documents that were only opened", document.where)
    return [document for document in documents if document.spans or document.where not in unfinished]


def _read_copies(path: Path, report: Report) -> list[_Copy]:
    members = find_members(path)
    type_systems = {member.path.parent: member for member in members if member.path.name.lower() == TYPE_SYSTEM}
    projects = {member.path.parent: _read_states(member) for member in members if member.path.match(PROJECT_FILE)}
    has_annotators = any("annotation" in member.path.parts[-4:-2] for member in members)
    copies, has_cas = [], False
    for member in members:
        root = next((folder for folder in member.path.parents if folder in projects), None)
        parts = member.path.relative_to(root).parts if root else ()
        # The rest of a project is its sources, settings and knowledge bases.
        is_other = member.path.name.lower() == TYPE_SYSTEM or (parts and parts[0] not in ("annotation", "curation"))
        if not is_other and (cas := load_cas(member, type_systems, report)) is None:
            report.leave_out("files that are no UIMA CAS", str(member.path))
        elif not is_other:
            has_cas, where = True, str(member.path)
            report.files += [member.source] if isinstance(member.source, Path) else []
            title, owner, structures = read_structures(cas)
            name, annotator = _name_and_annotator(member.path, title, owner)
            state = projects[root].get((name, annotator), "") if root else "FINISHED"
            if not root and annotator == CURATOR and has_annotators:
                report.guess("curation taken as finished, since the project's exportedproject.json is missing", where)
            if annotator == BEFORE_ANNOTATION and member.source != path:
                report.leave_out("documents as they were imported", where)
            elif state == "IGNORE":
                report.leave_out("documents that were locked for their annotator", where)
            else:
                document = AnnotatedText(name, where, cas.sofa_string, counts_code_points=True)
                copies.append(_Copy(annotator, state in ("FINISHED", "CURATION_FINISHED"), document, structures))
    if not has_cas:
        raise ConversionError(f"{path}: found no UIMA CAS file. {EXPORT_AGAIN}")
    return copies


def _read_states(member: Member) -> dict[tuple[str, str], str]:
    """By document and annotator. The curator's is the state of the document itself."""
    project = _Project.read(load_json(member), str(member.path), "INCEpTION")
    return {(one.name, one.user): one.state for one in project.annotation_documents + project.source_documents}


def _name_and_annotator(path: PurePosixPath, title: str | None, owner: str | None) -> tuple[str, str]:
    """A project keeps a copy at annotation/DOCUMENT/ANNOTATOR.json, or in an archive of that name."""
    copy = path.parent if path.parent.suffix.lower() == ".zip" else path
    if copy.parent.parent.name in ("annotation", "curation"):
        return copy.parent.name, CURATOR if copy.parent.parent.name == "curation" else owner or path.stem
    # INCEpTION encodes the title as in a URL. One with a plain space was written by another program.
    if title and " " not in title:
        title = unquote(title)
    return title or path.stem, owner or str(path.parent)


def _most_final(copies: list[_Copy], report: Report) -> list[_Copy]:
    """Curation begins with only what the annotators agree on, so until it is finished their own copies are better."""

    def rank(copy: _Copy) -> int:
        if copy.annotator == CURATOR:
            return 3 if copy.is_finished else 0
        return 2 if copy.is_finished else 1

    best = max(map(rank, copies))
    for copy in copies:
        if rank(copy) < best:
            topic = "annotators' copies of curated documents" if best == 3 else "unfinished copies of a document"
            report.leave_out(topic, copy.document.where)
    return [copy for copy in copies if rank(copy) == best]
