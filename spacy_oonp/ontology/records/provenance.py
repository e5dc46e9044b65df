"""Who labelled a record, as its `meta` says, and which of two versions of one is to be trusted."""

from itertools import chain
from typing import Any

from .record import Record

MODEL_LABELLED = "model_labelled"  # holds the model's name
_CORRECTED = "corrected_from"  # takes its place once a person has corrected the record
PIPELINE = "spacy-oonp"  # the labeller of a pipeline's record that has been through an annotation tool unchanged


def with_labeller(meta: Any, model: str) -> dict[str, Any]:
    own = meta if isinstance(meta, dict) else {} if meta is None else {"meta": meta}
    return own | {MODEL_LABELLED: model}


def as_corrected(meta: Any) -> Any:
    if not isinstance(meta, dict):
        return meta
    return {_CORRECTED if key == MODEL_LABELLED else key: value for key, value in meta.items()}


def labeller(record: Record) -> str | None:
    name = record.meta.get(MODEL_LABELLED) if isinstance(record.meta, dict) else None
    return str(name) if name else None


def is_predicted(record: Record) -> bool:
    """Whether a pipeline wrote it, as its scores show. Given objects have none, but their changes and links do."""
    properties = (prop for obj in record.objects or () for prop in (obj.properties or {}).values())
    values = (entry for prop in properties for entry in (prop, *(prop.values or ()), *(prop.history or ())))
    return any(fact.score is not None for fact in chain(record.objects or (), values, record.links or ()))


def trust(record: Record) -> tuple[bool, ...]:
    """A key by which the better of two records of one text is the greater.

    Any labels beat none. A person's beat a language model's, and those beat a pipeline's. Then spans beat values alone.
    """
    is_pipelines = is_predicted(record) or labeller(record) == PIPELINE
    return record.objects is not None, not is_pipelines, not labeller(record), record.mentions is not None
