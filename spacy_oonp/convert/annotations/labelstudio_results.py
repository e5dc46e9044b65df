"""The results inside one Label Studio annotation: regions, what is said about them, and relations."""

import re
from typing import Annotated, Any

from pydantic import StringConstraints

from .annotated import AnnotatedSpan, AnnotatedText, Attribute, Note, Offsets, Relation
from .json_items import Item, Label
from .report import ConversionError, Report

_CATEGORIES = ("choices", "taxonomy", "rating")
_WHOLE = re.compile(r"(-?\d{1,12})(?:\.0*)?")

Keyword = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)]


class Result(Item):
    """Results with one id speak of one region."""

    id: str | None = None
    type: Keyword = "labels"
    from_name: Label = ""
    to_name: str = ""
    value: dict[str, Any] = {}
    meta: Any = None
    from_id: str = ""
    to_id: str = ""
    direction: Keyword = "right"
    labels: list[Label] | Label = []

    @property
    def offsets(self) -> Offsets | None:
        """None unless this is a region of plain text: HTML and paragraphs have paths there, and audio has seconds."""
        start, end = (_WHOLE.fullmatch(str(self.value.get(key))) for key in ("start", "end"))
        return (int(start[1]), int(end[1])) if start and end and "startOffset" not in self.value else None

    @property
    def quote(self) -> str | None:
        text = self.value.get("text")
        return text if isinstance(text, str) and self.type != "textarea" else None

    @property
    def answers(self) -> list[str]:
        """The labels, choices or texts that were given. A path in a taxonomy is one answer."""
        given = self.value.get("labels", self.value.get("text" if self.type == "textarea" else self.type))
        answers = given if isinstance(given, list) else [] if given is None else [given]
        paths = ("/".join(map(str, answer)) if isinstance(answer, list) else str(answer) for answer in answers)
        return [path.strip() for path in paths if path.strip()]


def add_results(results: list[Result], target: str, document: AnnotatedText, report: Report) -> None:
    """Add the results that speak of the Text tag named `target`."""
    regions: dict[str, list[Result]] = {}
    for number, result in enumerate(results, 1):
        id = f"result {number}" if result.id is None else f"region {result.id}"
        if result.type == "relation":
            _add_relation(result, document, report)
        elif result.offsets and result.to_name == target:
            regions.setdefault(id, []).append(result)
        elif "start" in result.value or result.type.endswith("labels"):
            report.read["spans"] += 1
            detail = f"{id} ({result.type} on {result.to_name!r})"
            report.drop("regions that are not in the task's one plain text", document.where, detail)
        else:
            content = {"type": result.from_name, "value": result.answers or result.value}
            document.notes.append(Note(document.where, "document", content))
    for id, parts in regions.items():
        # Imported predictions often reuse an id. Relations then mean the first of those regions.
        for number, offsets in enumerate(dict.fromkeys(part.offsets for part in parts if part.offsets)):
            name = f"{id} ({number + 1})" if number else id
            if number:
                report.note("regions that share an id (relations go to the first)", document.where, id)
            _add_region(name, offsets, [part for part in parts if part.offsets == offsets], document)
            report.read["spans"] += 1


def _add_region(id: str, offsets: Offsets, parts: list[Result], document: AnnotatedText) -> None:
    where = document.where
    naming = [part for part in parts if "labels" in part.value]
    naming = naming or [part for part in parts if part.type == "taxonomy"]
    labels = list(dict.fromkeys(label for part in naming for label in part.answers)) or [""]
    quote = next((part.quote for part in parts if part.quote), None)
    document.spans.append(AnnotatedSpan(id, where, labels[0], [offsets], quote))
    for label in labels[1:]:  # further labels are further mentions of one object
        document.spans.append(AnnotatedSpan(f"{id} as {label}", where, label, [offsets], quote, same_as=id))
    for part in parts:
        if part in naming:
            pass
        elif part.type in _CATEGORIES:
            if value := "+".join(sorted(part.answers)):
                document.attributes.append(Attribute(where, part.from_name or part.type, id, value))
        elif part.answers:
            document.notes.append(Note(where, id, {"type": part.from_name, "value": part.answers}))
        if part.meta:
            document.notes.append(Note(where, id, {"type": "meta", "value": part.meta}))


def _add_relation(result: Result, document: AnnotatedText, report: Report) -> None:
    ends = (f"region {result.from_id}", f"region {result.to_id}")
    pairs = {"right": [ends], "left": [ends[::-1]], "bi": [ends, ends[::-1]]}.get(result.direction)
    if pairs is None:
        raise ConversionError(
            f"{document.where}: direction: found {result.direction!r}. It should be right, left or bi."
        )
    labels = list(filter(None, [result.labels] if isinstance(result.labels, str) else result.labels))
    report.read["relations"] += 1
    if len(labels) > 1 or len(pairs) > 1:
        detail = f"{', '.join(labels)} ({result.direction})"
        report.note("relations that give a link for each label and direction", document.where, detail)
    for label in labels or [""]:
        document.relations += [Relation(document.where, label, source, target) for source, target in pairs]
