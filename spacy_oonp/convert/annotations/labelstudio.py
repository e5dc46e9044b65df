"""Label Studio's JSON export (https://labelstud.io/guide/export): pick each task's gold annotation."""

from collections import Counter
from pathlib import Path
from typing import Any

from .annotated import AnnotatedText
from .carried import CARRIED, Carried
from .json_items import Item, read_items
from .labelstudio_results import Result, add_results
from .labelstudio_texts import Task, fill_texts
from .report import ConversionError, Report

_EXPORT_AGAIN = "In Label Studio, choose Export and then JSON."


class _Annotation(Item):
    id: str = ""
    result: list[Result] = []
    was_cancelled: bool = False
    skipped: bool = False  # the name of was_cancelled in `completions`
    ground_truth: bool = False
    last_action: str = ""
    created_at: str = ""
    updated_at: str = ""


class _Task(Item):
    id: int | str | None = None
    data: dict[str, Any]
    annotations: list[_Annotation] = []
    completions: list[_Annotation] = []
    drafts: list[Any] = []
    predictions: list[Any] = []
    meta: Any = None


def read_labelstudio(path: Path, report: Report, text_field: str | None = None) -> list[AnnotatedText]:
    if path.suffix.lower() in (".csv", ".tsv", ".conll"):
        raise ConversionError(f"{path}: this kind of export has no relations. {_EXPORT_AGAIN}")
    finished = []
    found = _read_tasks(path, report)
    is_untouched = all(CARRIED in task.data and not (task.annotations or task.completions) for _, task in found)
    if found and is_untouched:
        report.warnings.append("no task has been annotated, so these are the predictions as they were exported.")
    for where, task in found:
        if is_untouched:
            task.annotations = [_Annotation.read(one, where, "Label Studio JSON") for one in task.predictions[:1]]
            task.predictions = []
        if task.drafts:
            report.leave_out("the drafts of tasks", where)
        if task.predictions:
            report.leave_out("the predictions of tasks", where)
        if annotation := _choose_annotation(task, where, report):
            finished.append((where, task, annotation.result))
    tags = Counter(result.to_name for _, _, results in finished for result in results if result.offsets)
    tasks = []
    for where, task, results in finished:
        # Of several Text tags, the one with most regions in the export is read wherever a task uses it.
        tag = max((result.to_name for result in results if result.offsets), key=tags.__getitem__, default="")
        document = AnnotatedText(task.id, where, "", meta=task.meta if isinstance(task.meta, dict) else {})
        if isinstance(carried := task.data.get(CARRIED), str):
            document.carried, document.is_corrected = Carried.parse(carried, where).model_dump(), not is_untouched
            document.counts_code_points = is_untouched
            del task.data[CARRIED]
        add_results(results, tag, document, report)
        tasks.append(Task(document, task.data, tag))
    return fill_texts(tasks, str(path), report, text_field)


def _read_tasks(path: Path, report: Report) -> list[tuple[str, _Task]]:
    tasks = []
    stored: dict[str, _Task] = {}
    for where, data in read_items(path, report, numbered=True):  # target storage names a file by its annotation's id
        keys = {key.lower() for key in data} if isinstance(data, dict) else set()
        # Target storage holds a file for each annotation, with the task inside it.
        is_stored = "result" in keys and isinstance(data.get("task"), dict)
        if is_stored:
            data = data["task"] | {"annotations": [data]}
        elif _is_json_min(data, keys):
            raise ConversionError(f"{where}: this is a JSON-MIN export, which has no relations. {_EXPORT_AGAIN}")
        task = _Task.read(data, where, "Label Studio JSON")
        first = stored.setdefault(str(task.id), task) if is_stored and task.id is not None else task
        if first is task:
            tasks.append((where if task.id is None else f"{where} (task {task.id})", task))
        else:
            first.annotations += task.annotations
    return tasks


def _is_json_min(data: Any, keys: set[str]) -> bool:
    if not keys or keys & {"annotations", "completions"}:
        return False
    regions = (item for value in data.values() if isinstance(value, list) for item in value)
    return bool(keys & {"annotator", "annotation_id"}) or any(isinstance(r, dict) and "labels" in r for r in regions)


def _choose_annotation(task: _Task, where: str, report: Report) -> _Annotation | None:
    """The one marked as ground truth, or else the latest."""
    finished = []
    for annotation in task.annotations or task.completions:
        if annotation.was_cancelled or annotation.skipped or annotation.last_action == "rejected":
            report.leave_out("cancelled or rejected annotations", where)
        else:
            finished.append(annotation)
    if not finished:
        report.leave_out("tasks with no finished annotation", where)
        return None
    *others, chosen = sorted(finished, key=lambda one: (one.ground_truth, one.updated_at or one.created_at))
    for other in others:
        detail = f"kept annotation {chosen.id}, not {other.id}"
        if (chosen.ground_truth and not other.ground_truth) or other.result == chosen.result:
            report.leave_out("annotations beside the ground truth, or equal to the one kept", where, detail)
        else:
            report.drop("earlier annotations of a task (mark one as ground truth to choose)", where, detail)
    return chosen
