"""Ask the server that the user named about one document. Its key appears in no message."""

import re
from typing import Any, NamedTuple

from pydantic import ValidationError

from ..errors import OonpError
from ..extras import import_extra
from .client import make_client
from .completions import Completion
from .forms import Form
from .prompt import Prompt
from .route import Route
from .tokens import is_cut

_BAD_REQUEST = (400, 422, 500, 501)  # the statuses with which servers refuse a form of request
_OUT_OF_CREDIT = re.compile(r"quota|credit|balance|billing", re.IGNORECASE)
_NO_COMPLETION = "the server's answer is not a chat completion. Check that --url ends in /v1."


class Answer(NamedTuple):
    content: str = ""
    fault: str | None = None  # why this document has no usable content
    tokens_in: int = 0
    tokens_out: int = 0


class Server:
    def __init__(self, route: Route, model: str, *, retries: int, timeout: float) -> None:
        if not model.strip():
            raise OonpError("--model: give the name that the server has for its model.")
        self.route, self.model = route, model
        self._openai = import_extra("openai", extra="label")
        self._client = make_client(route, retries=retries, timeout=timeout)
        self._form = Form()  # the last one that the server accepted

    def ask(self, prompt: Prompt, text: str, max_tokens: int | None) -> Answer:
        """Raises OonpError for a fault that every document would meet."""
        openai = self._openai
        try:
            body = self._post(prompt, text, max_tokens)
        except openai.APITimeoutError:
            return Answer(fault="the server did not answer in time. Raise --timeout, or lower --workers.")
        except openai.APIConnectionError:
            raise OonpError(f"Cannot reach {self.route}. Check --url and the server, and then --resume.") from None
        except openai.APIStatusError as error:
            if error.status_code < 400:
                raise OonpError(f"{self.route} redirects, and texts go only where you say. Correct --url.") from None
            said = f"the server answered {error.status_code}: {self._quote(error.body)}"
            if remedy := self._remedy(error.status_code, str(error.body)):
                raise OonpError(f"{self.route}: {said}. {remedy}") from None
            return Answer(fault=said)
        except (openai.APIError, ValueError):
            return Answer(fault=_NO_COMPLETION)
        return self._read(body, prompt, text)

    def _post(self, prompt: Prompt, text: str, max_tokens: int | None) -> Any:
        """Tries plainer forms of the request for as long as the server complains about the form."""
        form = self._form
        while True:
            request = {"model": self.model, **form.body(prompt, text, max_tokens)}
            try:
                body = self._client.post("/chat/completions", body=request, cast_to=object)
            except self._openai.APIStatusError as error:
                if error.status_code not in _BAD_REQUEST or not (plainer := form.after(str(error.body))):
                    raise
                form = plainer
            else:
                self._form = form
                return body

    def _remedy(self, status: int, complaint: str) -> str | None:
        """What to do about a refusal that no document can avoid. None if it may concern this document alone."""
        if status in (401, 403) and self.route.key:
            return f"Check the key in {self.route.key_variable}."
        if status in (401, 403):
            return "No key was sent. Put the server's key in a variable, and name that with --key-variable."
        if status == 402 or (status == 429 and _OUT_OF_CREDIT.search(complaint)):
            return "Add credit or wait for the quota to renew, and then pass --resume."
        if status in (404, 405):
            return "Check --model, and that --url ends in /v1."
        return None

    def _read(self, body: Any, prompt: Prompt, text: str) -> Answer:
        try:
            completion = Completion.model_validate(body)
        except ValidationError:
            error = body.get("error") if isinstance(body, dict) else None  # gateways send these with the status 200
            return Answer(fault=f"the server answered: {self._quote(error)}" if error else _NO_COMPLETION)
        choice, (tokens_in, tokens_out) = completion.choices[0], completion.tokens
        fault = None
        if is_cut(prompt.messages(text), prompt.context_text + text, tokens_in):
            fault = (
                f"the server read only {tokens_in:,} tokens, so it has cut the prompt. Raise the server's context "
                "(for Ollama, OLLAMA_CONTEXT_LENGTH), or lower --max-characters."
            )
        elif choice.message.refusal or choice.finish_reason == "content_filter":
            fault = f"the model refused ({self._quote(choice.message.refusal or choice.finish_reason)})."
        elif choice.finish_reason == "length":
            fault = "the reply was cut off. Raise --max-tokens or the server's context, or lower --max-characters."
        return Answer(choice.message.text, fault, tokens_in, tokens_out)

    def _quote(self, said: object) -> str:
        """The start of what the server said, without the key, which some servers repeat."""
        return (str(said).replace(self.route.key, "[key]") if self.route.key else str(said))[:300]
