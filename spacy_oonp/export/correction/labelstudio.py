"""Tasks with predictions for Label Studio, and its labelling config."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ...convert.annotations.carried import CARRIED
from ...convert.correction.names import CLASS, Names, escape
from .outgoing import Page

_TEXT, _LABEL = "text", "oonp_label"


def _value(name: str) -> str:
    return escape(name, r"[$+\x00-\x1f]")  # a dollar sign would name a field of the task, and a plus joins choices


def _control(name: str) -> str:
    return escape(name, r"\W|^(?=text$|oonp_label$).")


def write(pages: Iterable[Page], folder: Path, names: Names, losses: Counter[str], destination: Path) -> None:
    """A task can hold a whole page, so there are no `losses`, and nothing in `destination` has to be kept."""
    labels = dict.fromkeys([*names.mention_labels, *names.events])
    tasks = []
    for page in pages:
        labels |= dict.fromkeys(region.label for region in page.regions)
        prediction = {"model_version": "spacy-oonp", "result": list(_results(page))}
        carried = page.carried({number: f"r{number}" for number in range(len(page.regions))})
        carried["fragments"] = [region.fragments for region in page.regions if region.fragments]
        data = {_TEXT: page.record.text, CARRIED: json.dumps(carried, ensure_ascii=False)}
        tasks.append(json.dumps({"data": data, "predictions": [prediction]}, ensure_ascii=False))
    (folder / "tasks.json").write_text("[\n" + ",\n".join(tasks) + "\n]\n", encoding="utf-8")
    (folder / "config.xml").write_text(_config(labels, names), encoding="utf-8")


def _results(page: Page) -> Iterator[dict[str, Any]]:
    for number, region in enumerate(page.regions):
        place = {"start": region.start, "end": region.end, "text": page.record.text[region.start : region.end]}
        common: dict[str, Any] = {"id": f"r{number}", "to_name": _TEXT}
        score = {} if region.score is None else {"score": region.score}
        labels = {"labels": [_value(region.label)]}
        yield common | {"from_name": _LABEL, "type": "labels", "value": place | labels} | score
        for name, value in region.attributes.items():
            choices = {"choices": [_value(value)]}
            yield common | {"from_name": _control(name), "type": "choices", "value": place | choices}
    for label, source, target in page.relations:
        ends = {"from_id": f"r{source}", "to_id": f"r{target}"}
        yield {"type": "relation", **ends, "direction": "right", "labels": [_value(label)]}


def _config(labels: Iterable[str], names: Names) -> str:
    view = ElementTree.Element("View")

    def add(tag: str, child: str, values: Iterable[str], **attributes: str) -> None:
        element = ElementTree.SubElement(view, tag, attributes)
        for value in values:
            ElementTree.SubElement(element, child, value=_value(value))

    add("Relations", "Relation", names.relations())
    add("Labels", "Label", labels, name=_LABEL, toName=_TEXT)
    ElementTree.SubElement(view, "Text", name=_TEXT, value=f"${_TEXT}")
    for name, values in names.categories.items():
        ElementTree.SubElement(view, "Header", value="class" if name == CLASS else _value(name))
        add("Choices", "Choice", values, name=_control(name), toName=_TEXT, perRegion="true", showInline="true")
    ElementTree.indent(view)
    return ElementTree.tostring(view, encoding="unicode") + "\n"
