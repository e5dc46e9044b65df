"""Of the copies that several annotators have of one text, keep one."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from .annotated import AnnotatedText
from .report import Report


def choose_copies(copies: Sequence[tuple[str, AnnotatedText]], report: Report) -> list[AnnotatedText]:
    """`copies` are (annotator, document). Those with one id and text are copies of each other.

    A copy with annotations beats a blank one. Where two differ, the annotator who did most of the export is followed.
    """
    groups: dict[Hashable, list[tuple[str, AnnotatedText]]] = defaultdict(list)
    for number, (annotator, document) in enumerate(copies):
        groups[number if document.id is None else (str(document.id), document.text)].append((annotator, document))
    done = Counter(annotator for annotator, document in copies if document.spans)
    kept, followed = [], set()
    for group in groups.values():
        (annotator, chosen), *others = sorted(group, key=lambda copy: (not copy[1].spans, -done[copy[0]], copy[0]))
        kept.append(chosen)
        for _, other in others:
            if not other.spans:
                report.leave_out("blank copies of a text", other.where, f"kept {chosen.where}")
            elif _content(other) == _content(chosen):
                report.leave_out("equal copies of a text", other.where, f"kept {chosen.where}")
            else:
                followed.add(annotator)
                report.drop("copies of a text that were annotated otherwise", other.where, f"kept {chosen.where}")
    for annotator in sorted(followed, key=lambda name: (-done[name], name)):
        report.choose("whom to follow where copies differ", annotator, f"annotated {done[annotator]:,} of the texts")
    return kept


def _content(document: AnnotatedText) -> set[Hashable]:
    """What the annotations say, apart from their ids and order."""
    spans = {span.id: (span.label, tuple(span.fragments)) for span in document.spans}
    return {
        *spans.values(),
        *((link.label, spans.get(link.source), spans.get(link.target)) for link in document.relations),
        *((spans.get(attribute.subject), attribute.name, attribute.value) for attribute in document.attributes),
    }
