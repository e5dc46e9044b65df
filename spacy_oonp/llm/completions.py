"""The parts of a server's answer that we use. Servers leave out or add many others."""

from typing import Any

from pydantic import BaseModel, Field


class _Message(BaseModel):
    content: str | list[dict[str, Any] | str] | None = None
    refusal: str | None = None

    @property
    def text(self) -> str:
        """Some servers send a list of chunks, among which are those of the model's reasoning."""
        if not isinstance(self.content, list):
            return self.content or ""
        chunks = ({"text": chunk} if isinstance(chunk, str) else chunk for chunk in self.content)
        return "".join(str(chunk.get("text", "")) for chunk in chunks if chunk.get("type", "text") in _TEXT_CHUNKS)


_TEXT_CHUNKS = ("text", "output_text")


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None

    @property
    def tokens(self) -> tuple[int, int]:
        """The number of tokens in the prompt and in the reply, each 0 if the server does not say."""
        usage = self.usage or _Usage()
        return usage.prompt_tokens or 0, usage.completion_tokens or 0
