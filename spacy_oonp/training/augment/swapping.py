"""Make new training records by swapping the words of mentions for those of other records."""

import random
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from ...ontology.records import Mention, Record
from ...ontology.records.joining import OFFSET_KEYS, entries
from ...reading.kinds import learn_words
from ...text.keys import name_key, words_key
from .editing import editable


class Swapper:
    """Keeps what a reader goes by: mentions that shared a word still do, and no others begin to."""

    def __init__(self, records: Sequence[Record], rate: float, seed: int = 0, categories: Iterable[str] = ()) -> None:
        """`categories` are the values that the schema lists. A mention with such a text stays as it is."""
        self._categories = set(map(name_key, categories))
        self._rate = rate
        self._random = random.Random(seed)
        self._pronouns, _ = learn_words(records)
        self._pools: dict[tuple, list[str]] = defaultdict(list)
        for record in records:
            for label, text in dict.fromkeys((m.label, record.text[m.start : m.end]) for m in record.mentions or ()):
                if words_key(text) not in self._pronouns:
                    self._pools[_form(label, text)].append(text)

    def __call__(self, record: Record) -> Record:
        mentions = sorted(record.mentions or (), key=lambda mention: (mention.start, mention.end))
        texts = [record.text[mention.start : mention.end] for mention in mentions]
        edges = {edge for span in record.event_spans or () for edge in (span.start, span.end)}
        stuck = {text for mention, text in zip(mentions, texts) if _is_entangled(mention, mentions, edges)}
        annotated = (obj for obj in record.objects or () if not obj.is_weak)
        properties = (prop for obj in annotated for prop in (obj.properties or {}).values())
        # A value without a mention may be a category's.
        stuck.update(e.value for prop in properties for e in prop.all_values if e.value and e.mention is None)
        stuck.update(text for text in texts if name_key(text) in self._categories)
        stuck.update(self._agreeing_with_pronouns(record))
        # A text that is part of a longer one, such as a surname, changes along with it. So does one in another case.
        distinct = sorted(dict.fromkeys(zip(texts, (mention.label for mention in mentions))), key=lambda t: -len(t[0]))
        heads = {
            text: next(other for other, _ in distinct if text.casefold() in other.casefold()) for text, _ in distinct
        }
        swaps: dict[str, str] = {}
        for text, label in distinct:
            family = [other for other, head in heads.items() if head == text]
            if not family or stuck.intersection(family) or self._random.random() >= self._rate:
                continue
            new = self._random.choice(self._pools[_form(label, text)] or [text])
            parts = {member: _counterpart(member, text, new) for member in family}
            taken = [other.casefold() for other in (*texts, *swaps.values())]
            if all(parts.values()) and not any(
                part in other or other in part for part in map(str.casefold, parts.values()) for other in taken
            ):
                swaps |= parts
        edits = dict.fromkeys((m.start, m.end, swaps[text]) for m, text in zip(mentions, texts) if text in swaps)
        return _rewrite(record, list(edits), swaps)

    def _agreeing_with_pronouns(self, record: Record) -> Iterator[str]:
        """The pronouns, and the other mentions of their objects, since "she" would not fit any name."""
        texts = [record.text[mention.start : mention.end] for mention in record.mentions or ()]
        yield from (text for text in texts if words_key(text) in self._pronouns)
        for obj in record.objects or ():
            own = [texts[i] for i in obj.mentions or ()]
            if not self._pronouns.isdisjoint(map(words_key, own)):
                yield from own


def _form(label: str, text: str) -> tuple:
    return label, min(len(text.split()), 3), unicodedata.category(text[0])


def _is_entangled(mention: Mention, mentions: list[Mention], event_edges: set[int]) -> bool:
    touching = sum(other.start < mention.end and mention.start < other.end for other in mentions)
    return touching > 1 or bool(mention.fragments) or not event_edges.isdisjoint(range(mention.start + 1, mention.end))


def _counterpart(part: str, whole: str, new: str) -> str:
    """What `part` is to `whole`, for `new`: its first or last words, or its first or last characters, in its case."""
    if part not in whole:
        start = whole.lower().find(part.lower())
        found = _counterpart(whole[start : start + len(part)], whole, new) if start >= 0 else ""
        return (
            found.upper() if part.isupper() else (str.upper if part[0].isupper() else str.lower)(found[:1]) + found[1:]
        )
    if part == whole:
        return new
    joint = " " if len(whole.split()) > 1 else ""
    part_units, whole_units, units = (text.split() if joint else list(text) for text in (part, whole, new))
    count = len(part_units)
    if count < len(units) and whole_units[-count:] == part_units:
        return joint.join(units[-count:]).strip()
    if count < len(units) and whole_units[:count] == part_units:
        return joint.join(units[:count]).strip()
    return ""


def _rewrite(record: Record, edits: list[tuple[int, int, str]], swaps: dict[str, str]) -> Record:
    data, keyed = editable(record), {words_key(old): new for old, new in swaps.items()}
    ends = [end for _, end, _ in edits]
    shifts = [0, *accumulate(len(new) - (end - start) for start, end, new in edits)]
    for start, end, new in reversed(edits):
        data["text"] = data["text"][:start] + new + data["text"][end:]

    def moved(offset: int) -> int:
        passed = bisect_right(ends, offset)
        inside = passed < len(edits) and offset > edits[passed][0]
        return (edits[passed][0] if inside else offset) + shifts[passed]

    for entry in entries(data):
        entry.update({key: moved(entry[key]) for key in OFFSET_KEYS if key in entry})
        if entry.get("value") is not None:
            entry["value"] = keyed.get(words_key(entry["value"]), entry["value"])
        if "aliases" in entry:
            entry["aliases"] = [keyed.get(words_key(alias), alias) for alias in entry["aliases"]]
    if "snapshots" in data:
        data["snapshots"] = list(map(moved, data["snapshots"]))
    return Record.from_dict(data)
