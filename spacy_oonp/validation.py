"""What the schema and record models share: lenient spelling, and one readable message for a fault."""

import math
import re
import reprlib
from collections.abc import Collection
from difflib import get_close_matches
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from .text.keys import name_key

Key = tuple[str | int, ...]

MAX_NESTING = 50
MAX_DIGITS = 100
_EXPECTED = dict.fromkeys(["model_type", "dict_type"], "It should be a mapping of keys to values")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Fault(ValueError):
    """Raised inside a validator, to point at a key below the model that is being checked."""

    def __init__(self, key: Key, message: str) -> None:
        super().__init__(message)
        self.key = key


class Model(BaseModel):
    """Accepts its keys in any letter case, and refuses unknown ones with a suggestion."""

    model_config = ConfigDict(coerce_numbers_to_str=True, populate_by_name=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _spell_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict) or data.keys() <= cls.model_fields.keys():
            return data
        known = [field.alias or name for name, field in cls.model_fields.items()]
        spelled = {}
        for key, value in data.items():
            name = find_name(str(key), known)
            if name is None and not cls._is_own_key(key, data):
                raise Fault((key,), unknown("key", str(key), known))
            if (name or key) in spelled:
                raise Fault((key,), f"the key {name!r} is given twice. Remove one.")
            spelled[name or key] = value
        return spelled

    @classmethod
    def _is_own_key(cls, key: Any, data: dict[Any, Any]) -> bool:
        """Whether an unknown key is the user's to keep."""
        return False


def check_storable(value: Any, key: Key = ()) -> None:
    """Raise Fault for whatever Python can hold but a UTF-8 JSON file cannot, so that writing never fails later."""
    if isinstance(value, str):
        if half := not value.isascii() and _SURROGATE.search(value):
            found = f"{half[0]!a} at offset {half.start()}"
            raise Fault(key, f"{found} is half of a character (a lone surrogate). Restore or remove it.")
    elif isinstance(value, int):
        if value.bit_length() > 64 and abs(value) >= 10**MAX_DIGITS:
            raise Fault(key, f"the number has over {MAX_DIGITS} digits. Put it in quotes.")
    elif isinstance(value, float):
        if not math.isfinite(value):
            raise Fault(key, f"found {value}, which JSON does not allow. Write null or a finite number.")
    elif len(key) > MAX_NESTING:
        raise Fault(key[:1], f"it is nested over {MAX_NESTING} levels deep. Flatten it.")
    elif isinstance(value, dict):
        for name, item in value.items():
            check_storable(name, key)
            check_storable(item, (*key, str(name)))
    elif isinstance(value, list | tuple):
        for i, item in enumerate(value):
            check_storable(item, (*key, i))


def find_name(name: str, names: Collection[str]) -> str | None:
    """The one of `names` that is `name`, or else the only one that is another spelling of it."""
    if name in names:
        return name
    alike = [other for other in names if name_key(other) == name_key(name)]
    return alike[0] if len(alike) == 1 else None


def unknown(noun: str, name: str, names: Collection[str]) -> str:
    """A message for a name that is not among `names`, with the remedy."""
    name = name if len(name) <= 200 else f"{name[:200]}..."
    if close := get_close_matches(name, list(names), n=1):
        return f"unknown {noun} {name!r}. Did you mean {close[0]!r}?"
    listed = ", ".join(list(names)[:20]) + (", ..." if len(names) > 20 else "")
    return f"unknown {noun} {name!r}. " + (f"Use one of: {listed}." if names else "None is declared: add it.")


def first_fault(error: ValidationError) -> tuple[Key, str]:
    """The key of the first fault, and a message that begins with it."""
    detail = error.errors()[0]
    key, cause = detail["loc"], detail.get("ctx", {}).get("error")
    if isinstance(cause, Fault):
        key += cause.key
    if isinstance(cause, ValueError):
        message = str(cause)
    elif detail["type"] == "missing":
        message = "this key is missing. Add it."
    else:
        expected = _EXPECTED.get(detail["type"]) or detail["msg"].replace("Input should", "It should")
        message = f"found {reprlib.repr(detail['input'])}. {expected}."
    path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in key).lstrip(".")
    return key, f"{path}: {message}" if path else message
