"""Load a pipeline for `oonp check`, and find the gold spans that its tokens do not fit."""

from collections.abc import Iterable, Iterator, Mapping

import regex
import spacy
from spacy.language import Language

from ..errors import ModelError, OonpError
from ..ontology.records import Record
from ..text.scripts import HAN, KANA


def blank_pipeline(lang: str) -> Language:
    try:
        return spacy.blank(lang)
    except ImportError as error:
        reason = str(error).splitlines()[0]
        raise OonpError(f"--lang: cannot use {lang!r} ({reason}). Name a spaCy language, such as en or xx.") from None


def load_any_pipeline(name: str) -> Language:
    """The pipeline need not have a reader, since a stock NER is worth checking before anything is trained on it."""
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
        if not (spans := (*(record.mentions or ()), *(record.event_spans or ()))):
            continue
        doc = nlp.tokenizer(record.text)
        for span in spans:
            text = record.text[span.start : span.end]
            start = span.start + len(text) - len(text.lstrip())
            end = start + len(text.strip())
            if doc.char_span(start, end) is None and (tokens := doc.char_span(start, end, alignment_mode="expand")):
                yield f"{where}: {span.label or 'event'} {text[:60]!r} lies in {tokens.text[:80]!r}"
