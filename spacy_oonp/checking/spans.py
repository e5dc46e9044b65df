"""The checks of gold data that need spaCy: token boundaries, and what a pipeline's spans leave within reach."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass

import regex
import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..errors import ModelError, OonpError
from ..ontology.records import Mention, Record
from ..ontology.schema import Schema
from ..text.scripts import HAN, KANA
from ..validation import find_name


def blank_pipeline(lang: str) -> Language:
    try:
        return spacy.blank(lang)
    except ImportError as error:
        reason = str(error).splitlines()[0]
        raise OonpError(f"--lang: cannot use {lang!r} ({reason}). Name a spaCy language, such as en or xx.") from None


def load_any_pipeline(name: str) -> Language:
    """It needs no reader: a stock NER is worth checking before anything is trained on it."""
    try:
        return spacy.load(name)
    except (OSError, ValueError) as error:
        raise ModelError(f"--pipeline: {str(error).strip().splitlines()[0]} Name a package or a folder.") from None


def guess_language(records: Iterable[Record]) -> str:
    """English, unless most letters are Han or kana: those texts have no spaces, so it would not find their words."""
    letters = [char for record in records for char in record.text[:1000] if char.isalpha()]
    return "zh" if 2 * len(regex.findall(f"[{HAN}{KANA}]", "".join(letters))) > len(letters) else "en"


def spans_off_tokens(nlp: Language, records: Mapping[str, Record]) -> Iterator[str]:
    """The mentions and event spans that begin or end inside a token."""
    for where, record in records.items():
        doc = nlp.tokenizer(record.text)
        for span in (*(record.mentions or ()), *(record.event_spans or ())):
            text = record.text[span.start : span.end]
            start = span.start + len(text) - len(text.lstrip())
            end = start + len(text.strip())
            if doc.char_span(start, end) is None and (tokens := doc.char_span(start, end, alignment_mode="expand")):
                yield f"{where}: {span.label or 'event'} {text[:60]!r} lies in {tokens.text[:80]!r}"


@dataclass
class Reach:
    """Of so many gold facts, how many rest on spans that were found exactly, or found at least in part."""

    gold: int = 0
    exact: int = 0
    overlapping: int = 0

    def add(self, quality: int) -> None:
        self.gold += 1
        self.exact += quality == _EXACT
        self.overlapping += quality >= _OVERLAPPING


_MISSED, _OVERLAPPING, _EXACT = range(3)


def measure_reach(nlp: Language, records: Collection[Record], schema: Schema) -> dict[str, Reach]:
    """The ceiling that a pipeline's spans put on recall. Events, and objects with no mentions, count as found."""
    readers = [name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory == "oonp"]
    sources = [key for name in readers for key in nlp.get_pipe_config(name).get("spans", ["ents"])]
    nlp.max_length = max(nlp.max_length, *(len(record.text) for record in records))
    by_label: dict[str, Reach] = defaultdict(Reach)
    totals: dict[str, Reach] = defaultdict(Reach)
    for record, doc in zip(records, nlp.pipe((record.text for record in records), disable=readers, batch_size=32)):
        spans, mentions = _candidates(doc, sources), record.mentions or []
        qualities: dict[str, int] = {}
        for obj in record.objects or ():
            if (spec := schema.objects.get(obj.type)) is None:
                continue
            found = {index: _quality(mentions[index], spans, spec.mentions) for index in obj.mentions or ()}
            qualities[obj.id] = max(found.values(), default=_EXACT)
            if found:
                totals["objects"].add(qualities[obj.id])
            for name, prop in (obj.properties or {}).items():
                quality = qualities[obj.id]
                if prop.mention is not None and name in spec.properties:
                    labels = spec.properties[name].labels or spec.mentions
                    found[prop.mention] = _quality(mentions[prop.mention], spans, labels)
                    quality = min(quality, found[prop.mention])
                totals["properties"].add(quality)
            for index, quality in found.items():
                by_label[f"{mentions[index].label} mentions"].add(quality)
        for link in record.links or ():
            totals["links"].add(min(qualities.get(end, _MISSED) for end in (link.source, link.target)))
    return dict(sorted(by_label.items())) | dict(sorted(totals.items()))


def _candidates(doc: Doc, sources: list[str]) -> list[Span]:
    groups = {**doc.spans, "ents": doc.ents}
    return [span for key in sources or groups for span in groups.get(key, ())]


def _quality(mention: Mention, spans: list[Span], labels: list[str]) -> int:
    touching = [
        (span.start_char, span.end_char)
        for span in spans
        if span.start_char < mention.end and mention.start < span.end_char and find_name(span.label_, labels)
    ]
    return _EXACT if (mention.start, mention.end) in touching else _OVERLAPPING if touching else _MISSED
