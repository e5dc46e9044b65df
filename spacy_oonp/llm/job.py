"""Label many documents, several at a time. Each result is passed on at once, so that a killed run loses few."""

import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any, TypeVar

from ..errors import OonpError, RecordError
from ..ontology.records import FORMAT_VERSION, Record
from ..ontology.records.provenance import with_labeller
from .prompt import Prompt
from .replies import read_reply
from .server import Answer, Server

T = TypeVar("T")

MAX_FAILURES = 8  # after this many failed requests in a row, the documents are unlikely to be the cause
_TRIAL_TEXT = "Nothing happened."


def length_fault(text: str, limit: int) -> str | None:
    if len(text) > limit:
        return f"it has {len(text):,} characters, and --max-characters is {limit:,}. Split it, or raise that."
    return None


@dataclass(kw_only=True)
class Job:
    server: Server
    prompt: Prompt
    workers: int
    max_characters: int
    max_tokens: int | None
    has_labels: bool = False  # whether this run, or the one that it resumes, has labelled a document
    tokens: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)
    _failures: int = 0  # requests that have failed since the last success

    def run(self, documents: Iterable[tuple[Record, T]]) -> Iterator[tuple[T, dict[str, Any] | str]]:
        """Each document's tag, with its weak record or the reason that it has none.

        If the run has to stop, it first waits for the open requests, since their answers are paid for.
        """
        answers: SimpleQueue[tuple[Record, T, Answer | Exception]] = SimpleQueue()
        waiting, stop, rest, last_fault = 0, None, iter(documents), ""
        while True:
            # A run that may be set up wrongly starts with few requests.
            workers = self.workers if self.has_labels else min(self.workers, MAX_FAILURES)
            try:
                while not stop and waiting < workers and (document := next(rest, None)):
                    self._check_failures(last_fault)
                    # As a daemon, a slow request does not hold up Ctrl-C.
                    threading.Thread(target=self._ask, args=(*document, answers), daemon=True).start()
                    waiting += 1
            except Exception as error:
                stop = error
            if not waiting:
                break
            record, tag, answer = answers.get()
            waiting -= 1
            if isinstance(answer, Exception):
                stop = answer
                continue
            result = self._record(record, answer)
            if self._needs_request(record.text):
                if isinstance(result, str):
                    self._failures, last_fault = self._failures + 1, result
                else:
                    self._failures, self.has_labels = 0, True
            yield tag, result
        if stop:
            raise stop

    def _check_failures(self, last_fault: str) -> None:
        """Stop a run in which every request fails.

        A resumed run starts with the documents that failed before, and has to get past them. So where there are labels
        already, a trivial text shows whether the server still works.
        """
        if self._failures < MAX_FAILURES:
            return
        if self.has_labels:
            answer = self.server.ask(self.prompt, _TRIAL_TEXT, self.max_tokens)
            if not isinstance(self._record(Record(text=_TRIAL_TEXT), answer), str):
                self._failures = 0
                return
        raise OonpError(
            f"{self._failures} requests in a row have failed, so no more are sent. Check --model and the server, "
            f"mend the cause, and pass --resume. The last one failed because {last_fault}"
        )

    def _needs_request(self, text: str) -> bool:
        return bool(text.strip()) and not length_fault(text, self.max_characters)

    def _ask(self, record: Record, tag: Any, answers: SimpleQueue) -> None:
        answer: Answer | Exception
        try:
            if self._needs_request(record.text):
                answer = self.server.ask(self.prompt, record.text, self.max_tokens)
            else:
                answer = Answer('{"objects": {}}', length_fault(record.text, self.max_characters))
        except Exception as error:
            answer = error
        answers.put((record, tag, answer))

    def _record(self, record: Record, answer: Answer) -> dict[str, Any] | str:
        self.tokens.update({"in": answer.tokens_in, "out": answer.tokens_out})
        if answer.fault:
            return answer.fault
        try:
            facts = read_reply(answer.content, record.text, self.prompt.schema, self.dropped)
        except RecordError as error:
            return str(error)
        front = {"version": FORMAT_VERSION, "id": record.id, "text": record.text}
        return front | facts | {"meta": with_labeller(record.meta, self.server.model)} | (record.model_extra or {})
