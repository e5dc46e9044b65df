"""The forms of a request. Servers differ in what they accept, and name the part that they do not."""

import re
from dataclasses import dataclass, replace
from typing import Any, Self

from .prompt import Prompt

_FORMATS = ("json_schema", "json_object", None)  # from the strictest to none; the prompt describes the reply too
_ABOUT_LIMIT = re.compile(
    r"max_completion_tokens|^(?=.*max_tokens).*(support|unknown|unrecogni|permitted)", re.I | re.S
)
_ABOUT_SYSTEM = re.compile(r"system.{0,40}(role|message|prompt)|role.{0,60}system|(developer|system).instr", re.I)
_ABOUT_FORMAT = re.compile(r"response.?format|schema|json.?(object|mode)|structured|grammar|guided", re.I)


@dataclass(frozen=True)
class Form:
    format: str | None = _FORMATS[0]
    limit: str = "max_tokens"  # the name of the parameter that limits the reply
    has_system_role: bool = True

    def body(self, prompt: Prompt, text: str, max_tokens: int | None) -> dict[str, Any]:
        messages = prompt.messages(text)
        if not self.has_system_role:
            system, first, *rest = messages
            messages = [first | {"content": f"{system['content']}\n\n{first['content']}"}, *rest]
        body: dict[str, Any] = {"messages": messages}
        if self.format:
            body["response_format"] = prompt.response_format if self.format == "json_schema" else {"type": self.format}
        if max_tokens:
            body[self.limit] = max_tokens
        return body

    def after(self, complaint: str) -> Self | None:
        """The form to try after the server has refused this one, or None if the complaint is about something else."""
        if self.format and _ABOUT_FORMAT.search(complaint):
            return replace(self, format=_FORMATS[_FORMATS.index(self.format) + 1])
        if self.limit == "max_tokens" and _ABOUT_LIMIT.search(complaint):
            return replace(self, limit="max_completion_tokens")
        if self.has_system_role and _ABOUT_SYSTEM.search(complaint):
            return replace(self, has_system_role=False)
        return None
