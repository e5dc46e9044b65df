"""Find the field of Label Studio's `data` that was annotated. An export names the Text tag, but not what it showed."""

import re
from dataclasses import replace
from typing import Any, NamedTuple

from ...text.keys import name_key
from ...validation import find_name, unknown
from .annotated import AnnotatedText
from .fitting import MISPLACED, Fit, rank_ways
from .report import ConversionError, Report

_ADDRESS = re.compile(
    r"""[a-z][a-z0-9+-]*://\S+
    | (?a: ([a-z]:|\.{0,2}|[a-z][\w.-]*) (([/\\][\w.~%?=&-]+){2,} | [/\\][a-z_-]*\d[\w-]*) )  # folders, and no suffix
    | (\S{1,255} | [^/\\\s]{0,255}[/\\].{1,255}) \.(txt|text|md|html?|jsonl?|xml|csv|pdf|docx?)""",
    re.IGNORECASE | re.VERBOSE,
)


class Task(NamedTuple):
    document: AnnotatedText  # with its spans, and no text yet
    data: dict[str, Any]
    tag: str

    def text_in(self, field: str) -> str | None:
        value = self.data.get(find_name(field, self.data) or field)
        return value if isinstance(value, str) else None


class _Evidence(NamedTuple):
    """The evidence that a field is not the annotated text, from the strongest kind to the weakest."""

    misplaced: int  # spans that miss their quote or lie outside the text
    absent: int  # quotes that are nowhere in the text
    has_other_name: bool  # it is named neither "text" nor like the Text tag
    misfit: int
    shortness: int


def fill_texts(tasks: list[Task], where: str, report: Report, named: str | None) -> list[AnnotatedText]:
    """The documents with their texts. One field serves all the tasks that have it, and another the rest."""
    waiting = tasks
    while waiting:
        keys = [key for task in waiting for key, value in task.data.items() if isinstance(value, str)]
        if not keys:
            where, keys = waiting[0].document.where, list(waiting[0].data)
            raise ConversionError(f"{where}: data has no text among its keys {keys}. Export a Text project.")
        fields = list({name_key(key): key for key in keys}.values())
        if named and not find_name(named, fields):
            raise ConversionError(f"--text-field: {unknown('field', named, fields)}")
        field = _choose_field(waiting, [named] if named else fields, where, report)
        for document, data, _ in (task for task in waiting if task.text_in(field) is not None):
            key = find_name(field, data) or field
            document.text = data[key]
            document.meta = document.meta | {name: value for name, value in data.items() if name != key}
        waiting = [task for task in waiting if task.text_in(field) is None]
        if named or not any(task.document.spans for task in waiting):
            break
    for task in waiting:
        report.drop("tasks that lack the field of the text", task.document.where)
    lacking = {id(task) for task in waiting}
    return [task.document for task in tasks if id(task) not in lacking]


def _choose_field(tasks: list[Task], fields: list[str], where: str, report: Report) -> str:
    evidence = {field: _weigh(field, tasks) for field in fields}
    best, *others = sorted(fields, key=evidence.__getitem__)
    spans = [span for task in tasks for span in task.document.spans]
    missed = evidence[best].absent if any(span.quote for span in spans) else evidence[best].misplaced
    # Where most spans miss, the text is somewhere else: perhaps behind another field's address.
    for field in fields if 2 * missed > len(spans) else [best]:
        _refuse_addresses(field, tasks, report)
    rivals = [
        field
        for field in others
        if evidence[field][:3] == evidence[best][:3]
        and any(task.text_in(field) != task.text_in(best) for task in tasks)
    ]
    if rivals:
        report.guess(
            "the field of the text", where, f"data.{best}, though data.{rivals[0]} fits too. Add --text-field."
        )
    elif others:
        detail = f"data.{best}, where {len(spans) - evidence[best].misplaced:,} of {len(spans):,} spans fit"
        report.choose("the field of the text", where, detail)
    return best


def _weigh(field: str, tasks: list[Task]) -> _Evidence:
    fits = [Fit(replace(task.document, text=task.text_in(field) or "")) for task in tasks]
    way, total = next(iter(rank_ways(fits).items()))
    names = {"text", *(name_key(task.tag) for task in tasks)}
    return _Evidence(
        misplaced=sum(fit.misfits(way).count(MISPLACED) for fit in fits),
        absent=sum(span.quote not in fit.text for fit in fits for span in fit.document.spans if span.quote),
        has_other_name=name_key(field) not in names,
        misfit=total,
        shortness=-sum(len(fit.text) for fit in fits),
    )


def _refuse_addresses(field: str, tasks: list[Task], report: Report) -> None:
    """Refuse a field that holds the address or path of the text.

    A quote can show that an address is itself the annotated text. An unannotated one among real texts is only a guess.
    """
    texts = [(task.document, text) for task in tasks if (text := task.text_in(field)) is not None]
    doubtful = [
        (document, text)
        for document, text in texts
        if _ADDRESS.fullmatch(text.strip())
        and not any(span.quote and span.quote == text[slice(*span.fragments[0])] for span in document.spans)
    ]
    for document, text in doubtful:
        if document.spans or 2 * len(doubtful) > len(texts):
            found = f"data.{field} is an address, {text[:200]!r}"
            raise ConversionError(f"{document.where}: {found}. Put the text itself in its place.")
        report.guess("addresses taken as texts", document.where, repr(text[:200]))
