"""`Doc._.ontology`, stored so that it survives whatever spaCy does to a Doc.

The record is a JSON string in `user_data`, under a key in the style of a span extension. `Doc.from_docs` shifts such
keys, so a merged Doc holds one entry for each part, and the getter joins them. `Span._.oonp_object` stores
nothing of its own: it looks the span up in that record.
"""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span

if TYPE_CHECKING:
    from .ontology.elements import Object
    from .ontology.ontology import Ontology
    from .ontology.owners import Owners

_KEY = ("._.", "oonp_record")
# For each Doc, the records that were last indexed. Otherwise a loop over its entities would parse them for each one.
_OWNERS: "WeakKeyDictionary[Doc, tuple[list[tuple[int, str]], Owners]]" = WeakKeyDictionary()


def register_extension() -> None:
    Doc.set_extension("ontology", getter=get_ontology, setter=set_ontology, force=True)
    Span.set_extension("oonp_object", getter=get_object, force=True)


def text_of(doc: Doc) -> str:
    """`doc.text`, several times faster: that makes a Token object of every token."""
    return "".join(tokens_of(doc))


def tokens_of(doc: Doc) -> list[str]:
    """Each token's `text_with_ws`."""
    orths, spaces = doc.to_array(["ORTH", "SPACY"]).reshape(-1, 2).T.tolist()
    strings: Any = doc.vocab.strings
    words = {orth: strings[orth] for orth in set(orths)}
    return [words[orth] + " " if space else words[orth] for orth, space in zip(orths, spaces)]


def stored_parts(doc: Doc) -> list[tuple[int, str]]:
    """(character offset, JSON) of each record on the Doc."""
    return sorted((key[2], doc.user_data[key]) for key in _keys(doc))


def _keys(doc: Doc) -> list[Any]:
    return [key for key in doc.user_data if isinstance(key, tuple) and key[:2] == _KEY]


def store(doc: Doc, record: Mapping[str, Any] | None) -> None:
    """Replace what the Doc holds with a record that is known to be valid."""
    for key in _keys(doc):
        del doc.user_data[key]
    if record is not None:
        place: Any = (*_KEY, 0, len(record["text"]))
        doc.user_data[place] = _to_json(record)


def _to_json(record: Mapping[str, Any]) -> str:
    from pydantic_core import PydanticSerializationError, to_json

    try:
        return to_json(record).decode()  # three times as fast as `json`
    except PydanticSerializationError:  # as for half of a surrogate pair in its `meta`
        return json.dumps(record, ensure_ascii=False)


def get_ontology(doc: Doc) -> "Ontology | None":
    """None if no reader has seen this text. A record that was copied from another text does not count."""
    from .ontology.ontology import Ontology
    from .ontology.records import FORMAT_VERSION, Record
    from .ontology.records.joining import join_records

    text = text_of(doc)
    parts = [(offset, json.loads(data)) for offset, data in stored_parts(doc)]
    parts = [(offset, record) for offset, record in parts if text.startswith(record["text"], offset)]
    for _, record in parts:
        if record.get("version", 1) > FORMAT_VERSION:
            Record.from_dict(record, "Doc._.ontology")  # says that it is too new
    if not parts:
        return None
    return Ontology(parts[0][1] if parts[0][1]["text"] == text else join_records(text, parts))


def get_object(span: Span) -> "Object | None":
    """The object that has the span as a mention or as an event span."""
    from .ontology.owners import Owners

    doc, parts = span.doc, stored_parts(span.doc)
    if not parts or not len(span):
        return None
    if doc not in _OWNERS or _OWNERS[doc][0] != parts:
        if (ontology := get_ontology(doc)) is None:
            return None
        _OWNERS[doc] = parts, Owners(ontology)
    first, last = span[0], span[-1]
    starts, ends = range(first.idx, first.idx + len(first)), range(last.idx + 1, last.idx + len(last.text_with_ws) + 1)
    return _OWNERS[doc][1].find(starts, ends, span.start_char, span.end_char, span.label_)


def set_ontology(doc: Doc, value: Any) -> None:
    """Takes an Ontology, a Record, a record's dict or None."""
    from .errors import RecordError
    from .ontology.records import Record

    record = None if value is None else Record.from_dict(value, "Doc._.ontology")
    if record and record.text != text_of(doc):
        raise RecordError(
            f"Doc._.ontology: the record's text {record.text[:40]!r} is not the Doc's {doc.text[:40]!r}. "
            "Make the Doc from the record's text, with a tokenizer that keeps every character."
        )
    store(doc, record.to_dict() if record else None)
