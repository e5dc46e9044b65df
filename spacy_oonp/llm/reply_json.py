"""Find the JSON in a model's reply. Where the server does not enforce its form, models depart from it a little."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from ..errors import RecordError
from ..validation import first_fault

_REASONING = r"(?:think|thought|reason)\w*"
# Some servers put the opening tag in the prompt, so the reply has only the closing one.
_CLOSED_REASONING = re.compile(rf"(?!\s*\{{).*?[<\[]/{_REASONING}[>\]]", re.IGNORECASE | re.DOTALL)
_OPEN_REASONING = re.compile(rf"\s*[<\[]{_REASONING}[>\]]", re.IGNORECASE)
_OBJECT_START = re.compile(r'\{\s*"')
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, strict=False)  # 4.50 stays as the text has it


def _by_type(groups: Any) -> Any:
    """Reads null as an empty list, and one list whose items name their type as a list for each type."""
    if isinstance(groups, list) and all(isinstance(item, dict) and "type" in item for item in groups):
        items, groups = groups, defaultdict(list)
        for item in items:
            groups[str(item["type"])].append({key: value for key, value in item.items() if key != "type"})
    if isinstance(groups, dict):
        return {name: [items] if isinstance(items, dict) and items else items or [] for name, items in groups.items()}
    return {} if groups is None else groups


class _Part(BaseModel):
    model_config = ConfigDict(extra="allow")


class ReplyObject(_Part):
    id: str | None = None
    properties: dict[str, Any] | None = None

    @property
    def values(self) -> dict[str, Any]:
        """Its properties, with any that the model wrote beside the id."""
        return (self.model_extra or {}) | (self.properties or {})


class ReplyLink(_Part):
    source: str | None
    target: str | None


class Reply(_Part):
    objects: Annotated[dict[str, list[ReplyObject]], BeforeValidator(_by_type)]
    links: Annotated[dict[str, list[ReplyLink]], BeforeValidator(_by_type)] = {}
    ended: Annotated[dict[str, list[ReplyLink]], BeforeValidator(_by_type)] = {}  # asked only of a long text's parts

    @model_validator(mode="after")
    def _check_links(self) -> "Reply":
        """Links under another key would be lost, and the record would then say that there are none."""
        elsewhere = json.dumps([self.model_extra, self.model_dump()["objects"]])
        if "links" not in self.model_fields_set and '"source":' in elsewhere and '"target":' in elsewhere:
            raise ValueError('its links are not under "links"')
        return self


def find_reply(content: str) -> Reply:
    """Passes over reasoning, code fences and remarks. Raises RecordError unless exactly one answer remains."""
    if reasoning := _CLOSED_REASONING.match(content):
        content = content[reasoning.end() :]
    answers = [] if _OPEN_REASONING.match(content) else list(_answers(content))
    try:
        if not answers:
            cause = 'it has no valid JSON with "objects"'
        elif any(answer != answers[0] for answer in answers):
            cause = "it has several different answers"
        else:
            return Reply.model_validate(answers[0])
    except ValidationError as error:
        cause = first_fault(error)[1]
    raise RecordError(f"the reply is not the JSON that was asked for ({cause}). Try again, or use another model.")


def _answers(content: str) -> Iterator[dict[str, Any]]:
    """Each JSON object with the key "objects", also where the model has wrapped it in another."""
    at = 0
    while start := _OBJECT_START.search(content, at):
        at = start.end()
        try:
            value, end = _DECODER.raw_decode(content, start.start())
        except (ValueError, RecursionError):
            continue
        if "objects" in value:
            at = end
            yield value
