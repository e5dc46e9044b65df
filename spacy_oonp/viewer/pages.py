"""Put records, styles and scripts into one page. The scripts draw it, and write users' text only as text nodes."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..evaluation.breakdown import describe_given
from ..evaluation.diagnosis import diagnose
from ..evaluation.metrics import Comparison, score_comparisons
from ..evaluation.review import assess
from ..evaluation.stages import ERROR_STAGES
from ..ontology.records import Record
from ..ontology.schema import Schema
from .documents import Presenter, share_event_names
from .replay import derive_actions

RecordLike = Record | Mapping[str, Any]


def render_page(records: Iterable[RecordLike], *, schema: Schema | None = None, is_partial: bool = False) -> str:
    """A page that shows each record's text, objects and graph, and replays its reading.

    For weak records, the schema tells which classes are events and which properties are categories. With `is_partial`,
    the page says that these records are only the first of a file.
    """
    checked = [Record.from_dict(data, f"record {position}") for position, data in enumerate(records, 1)]
    presenter, doubts = Presenter(checked, schema), list(assess(checked))
    documents = []
    for position, (record, doubt) in enumerate(zip(checked, doubts), 1):
        actions = [action.model_dump(exclude_defaults=True) for action in record.actions or derive_actions(record)]
        reading = {"actions": actions, "traced": bool(record.actions), "doubt": doubt.total}
        documents.append(presenter.to_document(record, position) | reading)
    data = {"documents": documents, "scored": any(doubt.facts for doubt in doubts)}
    return _render("page.html", data=data, is_partial=is_partial)


def render_notebook(record: RecordLike) -> str:
    """The page of one record in a frame, so that its styles and keys leave the notebook alone."""
    return _render("notebook.html", page=render_page([record]))


def render_report(
    pairs: Iterable[tuple[RecordLike, RecordLike]],
    *,
    overlap: bool = False,
    schema: Schema | None = None,
    given: Collection[str] = (),
) -> str:
    """A page that sets each gold record beside its prediction and names the stage of each error.

    `given` names what the pipeline took from the gold records: any of "mentions", "events" and "objects".
    """
    checked = [[Record.from_dict(data, f"pair {n}") for data in pair] for n, pair in enumerate(pairs, 1)]
    presenter = Presenter([record for pair in checked for record in pair], schema)
    documents, comparisons = [], []
    for position, (gold, predicted) in enumerate(checked, 1):
        comparisons.append(Comparison(gold, predicted, overlap=overlap, schema=schema))
        errors = [
            {"stage": error.stage, "missing": error.missing, "offset": error.offset, **error.fact._asdict()}
            for error in diagnose(gold, predicted, overlap=overlap, outline=presenter.outline)
        ]
        partners = comparisons[-1].pairs
        wanted, found = (presenter.to_document(record, position) for record in (gold, predicted))
        share_event_names(wanted, found, partners)
        documents.append(wanted | {"predicted": found, "partners": list(partners.items()), "errors": errors})
    data = {"documents": documents, "stages": ERROR_STAGES}
    return _render(
        "report.html",
        data=data,
        scores=score_comparisons(comparisons),
        overlap=overlap,
        given=[stage for stage in ("mentions", "events", "objects") if stage in given],
        given_facts=describe_given(comparisons) if "objects" in given else None,
    )


def _render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    loader = PackageLoader(__package__)
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.globals["static"] = lambda name: (files(__package__) / "static" / name).read_text(encoding="utf-8")
    return environment
