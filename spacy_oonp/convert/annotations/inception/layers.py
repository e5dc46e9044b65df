"""Turn INCEpTION's layers of spans, relations and chains into spans and relations."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from ....validation import find_name, unknown
from ..annotated import AnnotatedSpan, AnnotatedText, Attribute, Note, Relation
from ..report import ConversionError, Report
from .cas import Structure

_USUAL_LABELS = ("value", "label", "referenceType")  # in the layers that come with INCEpTION
_LIKE_LABEL = re.compile(r"(value|label|type|category|class|tag|kind)s?$", re.IGNORECASE)
_FREE_TEXT = re.compile(r"comment|remark|description|^notes?$|^referenceRelation$", re.IGNORECASE)
_KB_ID = "identifier"


def _is_relation(structure: Structure) -> bool:
    return bool({"Governor", "Dependent"} & structure.references.keys())


def _short(layer: str) -> str:
    return layer.rpartition(".")[2]


class Layers:
    """An export does not say which feature of a layer is its label, so that is chosen here, once for each layer."""

    def __init__(self, structures: list[Structure], named: Sequence[str], report: Report) -> None:
        self.report = report
        features: dict[str, dict[str, None]] = defaultdict(dict)
        relations = set()
        for structure in structures:
            if structure.offsets and not structure.is_grammar:
                features[structure.layer].update(dict.fromkeys(structure.strings))
                relations |= {structure.layer} if _is_relation(structure) else set()
        known = {name for names in features.values() for name in names}
        if stray := next((name for name in named if not find_name(name, known)), None):
            raise ConversionError(f"--label-feature: {unknown('feature', stray, sorted(known))}")
        n_span_layers = sum(
            layer not in relations and "referenceType" not in names for layer, names in features.items()
        )
        self._label_features = {
            layer: self._choose(layer, list(names), named, has_rivals=layer not in relations and n_span_layers > 1)
            for layer, names in features.items()
        }

    def _choose(self, layer: str, features: list[str], named: Sequence[str], *, has_rivals: bool) -> str | None:
        """The feature that holds a layer's labels, or None if the layer's own name is the label.

        `has_rivals` says that there are other layers of spans, so that the name alone tells something.
        """
        if given := next(filter(None, (find_name(name, features) for name in (*named, *_USUAL_LABELS))), None):
            return given
        features = [name for name in features if name != _KB_ID and not _FREE_TEXT.search(name)]
        likely = list(filter(_LIKE_LABEL.search, features)) or ([] if has_rivals else features)
        if len(likely) > 1:
            detail = f"its feature {likely[0]}, though it may be {likely[1]}. Add --label-feature."
            self.report.guess("the labels of a layer", _short(layer), detail)
        else:
            self.report.choose(
                "the labels of a layer", _short(layer), f"its feature {likely[0]}" if likely else "its name"
            )
        return likely[0] if likely else None

    def annotate(self, document: AnnotatedText, structures: list[Structure]) -> None:
        for layer, count in Counter(structure.layer for structure in structures if structure.is_grammar).items():
            self.report.leave_out("layers of grammar", document.where, f"{_short(layer)} ({count:,})")
        structures = [structure for structure in structures if not structure.is_grammar]
        chains = _chains(structures)
        in_chains = {member.id for chain in chains for member in chain}
        for structure in structures:
            if _is_relation(structure):
                self._add_relation(structure, document)
            elif structure.offsets and structure.id not in in_chains:
                self._add_span(structure, document)
            elif not structure.offsets and (values := _filled(structure)):
                document.notes.append(
                    Note(document.where, "document", {"type": _short(structure.layer), "value": values})
                )
        # A chain usually runs through spans that another layer has labelled already.
        labelled = {span.fragments[0]: span.id for span in reversed(document.spans)}
        for chain in chains:
            ids = []
            for member in chain:
                ids.append(labelled.get(member.offsets or (0, 0), member.id))
                if ids[-1] == member.id:
                    self._add_span(member, document)
                elif values := _filled(member):
                    document.notes.append(
                        Note(document.where, ids[-1], {"type": _short(member.layer), "value": values})
                    )
            document.relations += [Relation(document.where, "chain", ids[0], id, is_identity=True) for id in ids[1:]]
        self.report.read["chains"] += len(chains)

    def _labels(self, structure: Structure) -> list[str]:
        feature = self._label_features[structure.layer]
        return (structure.strings.get(feature) or [""]) if feature else [_short(structure.layer)]

    def _add_span(self, structure: Structure, document: AnnotatedText) -> None:
        id, where, offsets = structure.id, document.where, [structure.offsets or (0, 0)]
        first, *further = self._labels(structure)
        kb_id = next(iter(structure.strings.get(_KB_ID, ())), None)
        document.spans.append(AnnotatedSpan(id, where, first, offsets, kb_id=kb_id))
        document.spans += [AnnotatedSpan(f"{id} as {label}", where, label, offsets, same_as=id) for label in further]
        for name, value in _filled(structure).items():
            if name in (self._label_features[structure.layer], _KB_ID):
                continue
            is_category = name in structure.strings and not _FREE_TEXT.search(name) and "://" not in value
            if is_category or value is True:
                document.attributes.append(Attribute(where, name, id, "true" if value is True else value))
            else:
                document.notes.append(Note(where, id, {"type": name, "value": value}))
        references = [(name, target) for name, target in structure.references.items() if name != "next"]
        document.relations += [Relation(where, role, id, target) for role, target in structure.slots + references]
        self.report.read.update(spans=1, relations=len(structure.slots + references))

    def _add_relation(self, structure: Structure, document: AnnotatedText) -> None:
        source, target = (structure.references.get(end, f"its {end}") for end in ("Governor", "Dependent"))
        labels = self._labels(structure)
        document.relations += [Relation(document.where, label, source, target) for label in labels]
        values = _filled(structure)
        values.pop(self._label_features[structure.layer] or "", None)
        if values:
            document.notes.append(Note(document.where, source, {"type": f"relation {labels[0]}", "value": values}))
        self.report.read["relations"] += 1


def _filled(structure: Structure) -> dict:
    """The features that are set. Several values of one are joined, as for a category."""
    return {name: "+".join(sorted(values)) for name, values in structure.strings.items() if values} | structure.others


def _chains(structures: list[Structure]) -> list[list[Structure]]:
    by_id = {structure.id: structure for structure in structures if structure.offsets}
    chains = []
    for structure in structures:
        chain, id = [], None if structure.offsets else structure.references.get("first")
        while id in by_id:
            chain.append(member := by_id.pop(id))
            id = member.references.get("next")
        chains += [chain] if chain else []
    return chains
