"""One request to the server that the user named. Its key appears in no message."""

import os
from typing import NamedTuple
from urllib.parse import urlsplit

from ..errors import OonpError
from ..extras import import_extra
from .prompt import Prompt

_STOPPING = {401: "Check the key", 403: "Check the key", 404: "Check --model, and that --url ends in /v1"}


class Answer(NamedTuple):
    content: str = ""
    fault: str | None = None  # why this document has no usable content
    tokens_in: int = 0
    tokens_out: int = 0


class Server:
    def __init__(self, url: str, model: str, *, key_variable: str, retries: int, timeout: float) -> None:
        """The client waits longer after each 429, 5xx or timeout, or as long as the server asks."""
        try:
            parts = urlsplit(url := url.strip())
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_valid = False
        if not is_valid:
            raise OonpError("--url: give the server's address, such as http://127.0.0.1:8080/v1. There is no default.")
        if parts.username or parts.password or parts.query:
            raise OonpError(f"--url: give the address alone, and put the key in the variable {key_variable}.")
        if not model.strip():
            raise OonpError("--model: give the name that the server has for its model.")
        self._key = os.environ.get(key_variable, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise OonpError(f"{key_variable} holds a character that no key has, such as a line break. Set it again.")
        self._url, self._key_variable, self.model = url, key_variable, model
        self._openai = openai = import_extra("openai", extra="label")
        self._client = openai.OpenAI(
            base_url=url,
            api_key=self._key or "none",
            max_retries=retries,
            timeout=timeout,
            http_client=openai.DefaultHttpxClient(follow_redirects=False),  # a redirect would send texts elsewhere
        )

    def ask(self, prompt: Prompt, text: str, max_tokens: int | None) -> Answer:
        """Raises OonpError for a fault that every document would meet."""
        openai, limit = self._openai, {"max_tokens": max_tokens} if max_tokens else {}
        try:
            completion = self._client.chat.completions.create(
                model=self.model, messages=prompt.messages(text), response_format=prompt.response_format, **limit
            )
            choice, usage = completion.choices[0], completion.usage
            tokens = (usage.prompt_tokens or 0, usage.completion_tokens or 0) if usage else (0, 0)
            refusal, content, reason = choice.message.refusal, choice.message.content, choice.finish_reason
        except openai.APITimeoutError:
            return Answer(fault="the server did not answer in time. Raise --timeout, or lower --workers.")
        except openai.APIConnectionError:
            raise OonpError(f"Cannot reach {self._url}. Check --url and the server, and then --resume.") from None
        except openai.APIStatusError as error:
            said = f"the server answered {error.status_code}: {self._without_key(str(error.body))}"
            if error.status_code < 400:
                raise OonpError(f"{self._url} redirects, and texts go only where you say. Correct --url.") from None
            if remedy := _STOPPING.get(error.status_code):
                remedy += f" in {self._key_variable}" * remedy.endswith("key")
                raise OonpError(f"{self._url}: {said}. {remedy}.") from None
            return Answer(fault=said)
        except (openai.APIError, ValueError, AttributeError, IndexError, TypeError):
            return Answer(fault="the server's answer is not a chat completion. Check that --url ends in /v1.")
        if refusal or reason == "content_filter":
            return Answer("", f"the model refused ({self._without_key(str(refusal or reason))}).", *tokens)
        if reason == "length":
            return Answer("", "the reply was cut off. Raise --max-tokens or the server's context.", *tokens)
        return Answer(content if isinstance(content, str) else "", None, *tokens)

    def _without_key(self, text: str) -> str:
        return (text.replace(self._key, "[key]") if self._key else text)[:300]
