"""Label many documents, several at a time. Each result comes as soon as it is there, so that a kill loses few."""

import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any, TypeVar

from ..errors import RecordError
from ..ontology.records import FORMAT_VERSION, Record
from ..ontology.records.provenance import with_labeller
from .prompt import Prompt
from .replies import read_reply
from .server import Answer, Server

T = TypeVar("T")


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
    tokens: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)

    def run(self, documents: Iterable[tuple[Record, T]]) -> Iterator[tuple[T, dict[str, Any] | str]]:
        """Each document's tag, with its weak record or the reason that it has none.

        Where the run has to stop, the answers that are on their way come first, since they are paid for.
        """
        answers: SimpleQueue[tuple[Record, T, Answer | Exception]] = SimpleQueue()
        waiting, stop, rest = 0, None, iter(documents)
        while True:
            try:
                while not stop and waiting < self.workers and (document := next(rest, None)):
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
            else:
                yield tag, self._record(record, answer)
        if stop:
            raise stop

    def _ask(self, record: Record, tag: Any, answers: SimpleQueue) -> None:
        answer: Answer | Exception
        try:
            if fault := length_fault(record.text, self.max_characters):
                answer = Answer(fault=fault)
            elif not record.text.strip():
                answer = Answer('{"objects": {}}')
            else:
                answer = self.server.ask(self.prompt, record.text, self.max_tokens)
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
