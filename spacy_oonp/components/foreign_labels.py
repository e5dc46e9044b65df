"""Notice when earlier components label their spans otherwise than the schema does."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches

from ..ontology.schema import Schema


class LabelWatch:
    """Other labels are normal beside a stock NER. They are suspect while a label that the schema reads never comes."""

    def __init__(self) -> None:
        self._seen: dict[str, str] = {}  # by their lower case

    def warnings(self, labels: Iterable[str], schema: Schema, known: Collection[str]) -> list[str]:
        """`labels` are a batch's, and `known` those that training showed, in lower case."""
        new = {label.casefold(): label for label in labels if label.casefold() not in self._seen}
        self._seen |= new
        read = schema.span_labels()
        wanted = {label.casefold(): label for label in read}
        missing = {key: label for key, label in wanted.items() if key not in self._seen}
        foreign = {key: label for key, label in sorted(new.items()) if key not in wanted and key not in known}
        remedy = (
            "To read a label as one of the schema's, put it in the reader's 'label_map' setting. To learn it as it is, "
            "add it to its class's 'mentions' in the schema and train."
        )
        if foreign and missing and len(missing) == len(wanted):
            return [f"The spans have the labels {[*foreign.values()]}, but the schema reads {sorted(read)}. {remedy}"]
        misspelt = [
            f"Spans with the label {foreign[key]!r} are passed over: the schema reads {missing[other]!r}. {remedy}"
            for key in foreign
            for other in missing
            if key in other or other in key or get_close_matches(key, [other], cutoff=0.75)
        ]
        unsupplied = [
            f"Nothing has supplied the label {' or '.join(spec.mentions)} so far, so no {name} can be found. The spans "
            "come from another component than in training: put one before the reader that finds this label, or name "
            "the label that stands for it in the reader's 'label_map' setting."
            for name, spec in schema.objects.items()
            if known
            and foreign
            and spec.mentions
            and not spec.event
            and all(label.casefold() in missing for label in spec.mentions)
        ]
        return misspelt or unsupplied
