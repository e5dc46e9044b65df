"""Take from a CAS what annotators may have made, as plain values, so that no CAS has to stay in memory."""

from dataclasses import dataclass, field
from typing import Any

from ..annotated import Offsets

_DKPRO = "de.tudarmstadt.ukp.dkpro.core.api."
_METADATA = f"{_DKPRO}metadata.type.DocumentMetaData"
# What the tool makes by itself: tokens, sentences, the layout of pages, and descriptions of its own layers.
_BOOKKEEPING = (
    "uima.",
    "org.dkpro.core.api.",
    "de.tudarmstadt.ukp.clarin.",
    "de.tudarmstadt.ukp.inception.",
    f"{_DKPRO}metadata.",
    f"{_DKPRO}segmentation.",
    f"{_DKPRO}structure.",
)
_GRAMMAR = (f"{_DKPRO}lexmorph.", f"{_DKPRO}syntax.", f"{_DKPRO}transform.", f"{_DKPRO}anomaly.")
_STRINGS = ("uima.cas.String", "uima.cas.StringArray")


@dataclass
class Structure:
    """One of a CAS's feature structures. Others are named by their ids."""

    id: str
    layer: str  # the full name of its type
    offsets: Offsets | None
    strings: dict[str, list[str]] = field(default_factory=dict)  # every feature of text, filled or not
    others: dict[str, Any] = field(default_factory=dict)  # numbers and flags that are set
    references: dict[str, str] = field(default_factory=dict)
    slots: list[tuple[str, str]] = field(default_factory=list)  # role and target

    @property
    def is_grammar(self) -> bool:
        return self.layer.startswith(_GRAMMAR)


def read_structures(cas: Any) -> tuple[str | None, str | None, list[Structure]]:
    """The document's title, the name of its annotator, and its structures."""
    found = sorted(cas.select_all_fs(), key=lambda one: one.xmiID)
    about = next((one for one in found if one.type.name == _METADATA), None)
    title, owner = (getattr(about, name, None) for name in ("documentTitle", "documentId"))
    return title, owner, [_read(one) for one in found if not one.type.name.startswith(_BOOKKEEPING)]


def _read(source: Any) -> Structure:
    begin, end = (getattr(source, name, None) or 0 for name in ("begin", "end"))
    structure = Structure(_id(source), source.type.name, (begin, end) if hasattr(source, "begin") else None)
    for feature in source.type.all_features:
        value = getattr(source, feature.name)
        name = "type" if feature.name == "type_" else feature.name  # cassis's spelling of it
        if name in ("begin", "end", "sofa") or "__" in name:  # the last are the scores of recommenders
            continue
        elements = getattr(value, "elements", [value]) or []
        if feature.rangeType.name in _STRINGS or isinstance(value, str):
            structure.strings[name] = [text.strip() for text in elements if text and text.strip()]
        elif feature.rangeType.name == "uima.cas.FSArray":
            for slot in filter(None, elements):
                if (target := getattr(slot, "target", slot)) is not None:
                    structure.slots.append((getattr(slot, "role", None) or name, _id(target)))
        elif hasattr(value, "xmiID") and not hasattr(value, "elements"):
            structure.references[name] = _id(value)
        elif value:
            structure.others[name] = getattr(value, "elements", value)
    return structure


def _id(source: Any) -> str:
    return f"{source.type.short_name} {source.xmiID}"
