"""Prodigy's JSONL from `db-out`: the `ner_manual`, `spans_manual` and `relations` interfaces."""

from pathlib import Path
from typing import Any

from .annotated import AnnotatedSpan, AnnotatedText, Relation
from .json_items import Item, Label, read_items
from .report import ConversionError, Report

_ANSWERS = {"reject": "rejected", "ignore": "ignored"}


class _Token(Item):
    start: int
    end: int
    text: str | None = None


class _Span(Item):
    start: int | None = None
    end: int | None = None
    token_start: int | None = None
    token_end: int | None = None  # inclusive
    label: Label = ""
    text: str | None = None
    answer: str = "accept"


class _Relation(Item):
    head: int | None = None
    child: int | None = None
    head_span: _Span | None = None
    child_span: _Span | None = None
    label: Label = ""


class _Answer(Item):
    answer: Label | None = None


class _Task(Item):
    id: int | str | None = None
    text: str
    tokens: list[_Token] = []
    spans: list[_Span] = []
    relations: list[_Relation] = []
    meta: Any = None


def read_prodigy(path: Path, report: Report) -> list[AnnotatedText]:
    documents = []
    for where, data in read_items(path, report):
        answer = (_Answer.read(data, where, "Prodigy").answer or "").lower()
        if answer in _ANSWERS:
            report.leave_out(f"{_ANSWERS[answer]} tasks", where)
            continue
        if answer not in ("accept", ""):
            raise ConversionError(f"{where}: answer: found {answer!r}. It should be accept, reject or ignore.")
        task = _Task.read(data, where, "Prodigy")
        if not answer:
            report.guess("tasks with no answer, taken as accepted", where)
        if task.extra.get("_view_id") == "ner":
            report.guess("yes-or-no tasks, whose other spans may be missing", where)
        documents.append(_read_task(task, where, report))
    return documents


def _read_task(task: _Task, where: str, report: Report) -> AnnotatedText:
    meta = task.meta if isinstance(task.meta, dict) else {} if task.meta is None else {"meta": task.meta}
    # Keys with an underscore, and the versions that `review` merged, are Prodigy's own bookkeeping.
    extra = {key: value for key, value in task.extra.items() if key[:1] != "_" and key not in ("answer", "versions")}
    document = AnnotatedText(task.id, where, task.text, meta=extra | meta)
    report.read.update(spans=len(task.spans), relations=len(task.relations))
    for span in task.spans:
        if span.answer.lower() in _ANSWERS:
            report.leave_out("rejected or ignored spans", where, span.label)
        elif not _add_span(span, task, document):
            report.drop("spans with no offsets", where, span.label)
    for relation in task.relations:
        source = _endpoint(relation.head_span, relation.head, task, document, report)
        target = _endpoint(relation.child_span, relation.child, task, document, report)
        document.relations.append(Relation(where, relation.label, source, target))
    return document


def _offsets(span: _Span, task: _Task) -> tuple[int, int] | None:
    if span.start is not None and span.end is not None:
        return span.start, span.end
    first, last = span.token_start, span.token_end
    if first is not None and last is not None and 0 <= first <= last < len(task.tokens):
        return task.tokens[first].start, task.tokens[last].end
    return None


def _add_span(span: _Span, task: _Task, document: AnnotatedText) -> AnnotatedSpan | None:
    if not (offsets := _offsets(span, task)):
        return None
    id = f"span {len(document.spans) + 1}"
    document.spans.append(AnnotatedSpan(id, document.where, span.label, [offsets], span.text))
    return document.spans[-1]


def _endpoint(end: _Span | None, token: int | None, task: _Task, document: AnnotatedText, report: Report) -> str:
    """The id of the span at one end of a relation. Any token can be an end, so `spans` may lack it."""
    end = end or _span_around(token, task)
    offsets = _offsets(end, task)
    if alike := [span for span in document.spans if span.fragments == [offsets]]:
        return next((span for span in alike if span.label == end.label), alike[0]).id
    if any(span.answer.lower() in _ANSWERS and _offsets(span, task) == offsets for span in task.spans):
        return "a rejected span"
    if added := _add_span(end, task, document):
        start, stop = added.fragments[0]
        report.repair("ends of relations added to the spans", added.where, repr(task.text[start:stop]))
        return added.id
    return f"token {token}"


def _span_around(token: int | None, task: _Task) -> _Span:
    alone = _Span(token_start=token, token_end=token)
    inner = _offsets(alone, task)
    for span in task.spans:
        if token is not None and span.token_start is not None and span.token_end is not None:
            if span.token_start <= token <= span.token_end:
                return span
        elif inner and (outer := _offsets(span, task)) and outer[0] <= inner[0] and inner[1] <= outer[1]:
            return span
    return alone
