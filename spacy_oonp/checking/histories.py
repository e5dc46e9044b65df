"""Count the changes in gold histories, and find those that are hard to learn."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from spacy.language import Language

from ..evaluation.weak_records import find_values, spec_of
from ..ontology.records import Record
from ..ontology.records.conformance import respell
from ..ontology.schema import Schema
from ..reading.boundaries import BOUNDARY_PATTERN, sentences
from ..text.layout import LAYOUT, Layout


@dataclass
class Changes:
    """Those of one property. Each line of a list begins with the file and line of its record."""

    count: int = 0  # entries, and the ends of those that no other follows
    unnamed: int = 0
    found: int = 0  # values to copy that stand in their texts
    missing: list[str] = field(default_factory=list)
    inside_sentences: list[str] = field(default_factory=list)


def survey_histories(nlp: Language, records: Mapping[str, Record], schema: Schema | None) -> dict[str, Changes]:
    """By Class.property. The pipeline's tokenizer tells a full stop from an abbreviation."""
    surveys: dict[str, Changes] = defaultdict(Changes)
    for where, record in records.items():
        if not record.has_histories:
            continue
        record = respell(record, schema) if schema else record
        places, ends = find_values(record, schema, history=True), _sentence_ends(nlp, record.text)
        for obj in record.objects or ():
            for name, prop in (obj.properties or {}).items():
                if not prop.history:
                    continue
                survey, spec = surveys[f"{obj.type}.{name}"], spec_of(schema, obj, name)
                for time in (change.offset for change in prop.changes):
                    survey.count += 1
                    if record.text[ends[bisect_right(ends, time) - 1] : time].strip():
                        before = record.text[max(time - 30, 0) : time]
                        survey.inside_sentences.append(f"{where}: {obj.id!r} at {time}, after {before!r}")
                for entry in prop.history:
                    if (value := record.value_of(entry)) is None:
                        survey.unnamed += 1
                    elif spec and spec.type == "category":
                        continue
                    elif entry.mention is not None or places[obj.id, name, value]:
                        survey.found += 1
                    else:
                        survey.missing.append(f"{where}: {value!r}")
    return dict(sorted(surveys.items()))


def history_findings(surveys: Mapping[str, Changes]) -> dict[str, list[str]]:
    found = {}
    for name, survey in surveys.items():
        found[f"values in the histories of {name} that are not in their texts, and so cannot be copied"] = (
            survey.missing
        )
        found[f"changes of {name} inside a sentence, which the reader can make only at its end"] = (
            survey.inside_sentences
        )
    return found


def _sentence_ends(nlp: Language, text: str) -> list[int]:
    """With the start of the text, where a given object may have a state already, and its end."""
    starts = [token.idx for token in nlp.tokenizer(text)]
    return [0, *(end for _, end in sentences(Layout(text, LAYOUT), starts, BOUNDARY_PATTERN)), len(text)]
