"""The form of what our own exports carry through an annotation tool, beside the annotations."""

from typing import Any, Self

from pydantic import BaseModel, ValidationError

from ...validation import first_fault
from .report import ConversionError


class _Checked(BaseModel):
    @classmethod
    def parse(cls, text: str, where: str) -> Self:
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            found = first_fault(error)[1]
            raise ConversionError(f"{where}: this is not as `oonp export` wrote it ({found}). Restore it.") from None


class _Object(BaseModel):
    id: str
    type: str
    kb_id: str | None
    places: list[list[int]]


class _Period(BaseModel):
    type: str
    source: str
    target: str
    since: int | None = None
    until: int | None = None


class Carried(_Checked):
    record: dict[str, Any]
    objects: list[_Object]
    kb_ids: list[tuple[int, int, str]]
    periods: list[_Period]


class Collection(_Checked):
    oonp: dict[str, Carried]  # by the stem of each document's files
