"""A collection for brat: a text and a standoff file for each document, and its configuration."""

import json
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...convert.annotations.carried import CARRIED_FILE, Carried, Collection, digest_of
from ...convert.correction.names import Names, escape
from ...errors import OonpWarning
from .outgoing import Page

_LINE = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")  # brat's spans stay within a line
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)  # no file can have such a name on Windows


def _name(name: str) -> str:
    """brat's types are ASCII words. visual.conf shows them as the schema writes them."""
    return escape(name, r"[^A-Za-z0-9_-]")


def write(pages: Iterable[Page], folder: Path, names: Names, losses: Counter[str], destination: Path) -> None:
    """Write to `folder` the files that will move to `destination`. The documents that are there already stay."""
    labels, collection = dict.fromkeys(names.mention_labels), Collection.read(destination)
    present = {file.stem for file in destination.glob("*.ann")}
    collection.others = sorted(present - collection.oonp.keys())
    taken = {file.stem.casefold() for pattern in ("*.ann", "*.txt") for file in destination.glob(pattern)}
    earlier = {
        (carried.record.get("id"), file.read_bytes()): stem
        for stem, carried in collection.oonp.items()
        if stem in present and (file := destination / f"{stem}.txt").is_file()
    }
    for number, page in enumerate(pages, 1):
        text = page.record.text.encode()
        stem = earlier.pop((page.record.id, text), None)
        if stem and collection.is_edited(file := destination / f"{stem}.ann"):
            message = f"{file} has been edited, so it is kept. To export it again, delete it and its .txt file."
            warnings.warn(message, OonpWarning, stacklevel=1)
            continue
        stem = stem or _free_stem(page, number, taken)
        taken.add(stem.casefold())
        ids: dict[int, str] = {}
        annotations = "".join(f"{line}\n" for line in _lines(page, ids, losses)).encode()
        carried = page.carried({i: f"T{i + 1}" for i in ids}) | {"digest": digest_of(annotations)}
        collection.oonp[stem] = Carried.model_validate(carried)
        (folder / f"{stem}.txt").write_bytes(text)
        (folder / f"{stem}.ann").write_bytes(annotations)
        labels |= dict.fromkeys(region.label for region in page.regions if not region.is_event)
    (folder / CARRIED_FILE).write_text(json.dumps(collection.model_dump(), ensure_ascii=False), encoding="utf-8")
    (folder / "annotation.conf").write_text(_config(labels, names), encoding="utf-8")
    shown = [*labels, *names.events, *names.relations(), *names.categories]
    lines = (f"{_name(name)} | {' '.join(name.replace('|', '/').split())}" for name in dict.fromkeys(shown))
    (folder / "visual.conf").write_text("\n".join(["[labels]", *lines, "", "[drawing]", ""]), encoding="utf-8")


def _free_stem(page: Page, number: int, taken: set[str]) -> str:
    stem = re.sub(r"[^\w-]+", "_", str(number if page.record.id is None else page.record.id))[:60].strip("_-")
    while not stem or stem.casefold() in taken or _DEVICE.fullmatch(stem):
        stem += f"_{number}"
    return stem


def _lines(page: Page, ids: dict[int, str], losses: Counter[str]) -> Iterator[str]:
    """Also enters in `ids` the id of each region that brat can hold, by its position."""
    text, attributes = page.record.text, 0
    for number, region in enumerate(page.regions, 1):
        extents = region.fragments or [(region.start, region.end)]
        if not (parts := [match for extent in extents for match in _LINE.finditer(text, *extent)]):
            losses["spans of nothing but space, and their links"] += 1
            continue
        offsets = ";".join(f"{part.start()} {part.end()}" for part in parts)
        yield f"T{number}\t{_name(region.label)} {offsets}\t{' '.join(part[0] for part in parts)}"
        ids[number - 1] = f"E{number}" if region.is_event else f"T{number}"
        if region.is_event:
            yield f"E{number}\t{_name(region.label)}:T{number}"
        for name, value in region.attributes.items():
            attributes += 1
            yield f"A{attributes}\t{_name(name)} {ids[number - 1]} {_name(value)}"
    for number, (label, source, target) in enumerate(page.relations, 1):
        if source in ids and target in ids:
            yield f"R{number}\t{_name(label)} Arg1:{ids[source]} Arg2:{ids[target]}"


def _config(labels: Iterable[str], names: Names) -> str:
    every = "|".join(map(_name, [*labels, *names.events]))

    def spans_of(types: list[str]) -> str:
        specs = names.schema.objects
        own = [label for type in types if not specs[type].event for label in specs[type].mentions]
        own += [label for label, (type, _) in names.events.items() if type in types]
        return "|".join(map(_name, dict.fromkeys(own)))

    ends = dict.fromkeys(names.relations(), (every, every))
    for name, link in names.schema.links.items():
        ends[name] = ends[name] if name in names.texts else (spans_of(link.source), spans_of(link.target))
    relations = [f"{_name(name)}\tArg1:{source}, Arg2:{target}" for name, (source, target) in ends.items()]
    attributes = [
        f"{_name(name)}\tArg:{every}, Value:{'|'.join(map(_name, values))}" for name, values in names.categories.items()
    ]
    sections = {
        "entities": map(_name, labels),
        "relations": [*relations, "<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>"],
        "events": map(_name, names.events),
        "attributes": attributes,
    }
    return "\n".join("\n".join([f"[{title}]", *lines, ""]) for title, lines in sections.items())
