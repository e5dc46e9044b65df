"""Label many documents, several at a time. Each result is passed on at once, so that a killed run loses few."""

import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any, TypeVar

from ..errors import OonpError, RecordError
from ..ontology.records import FORMAT_VERSION, Record
from ..ontology.records.provenance import with_labeller
from .prompt import Prompt
from .reading import Reading, Tally
from .server import Server

T = TypeVar("T")

MAX_FAILURES = 8  # after this many failed documents in a row, their texts are unlikely to be the cause
_TRIAL_TEXT = "Nothing happened."


@dataclass(kw_only=True)
class Job:
    server: Server
    prompt: Prompt
    workers: int  # documents at once; each has one request open, since its parts are read in turn
    max_characters: int
    max_tokens: int | None
    has_labels: bool = False  # whether this run, or the one that it resumes, has labelled a document
    tally: Tally = field(default_factory=Tally)
    _failures: int = 0  # documents that have failed since the last success

    def run(self, documents: Iterable[tuple[Record, T]]) -> Iterator[tuple[T, dict[str, Any] | str]]:
        """Each document's tag, with its weak record or the reason that it has none.

        If the run has to stop, it first waits for the documents that are being read, since their answers are paid for.
        """
        answers: SimpleQueue[tuple[Record, T, dict[str, Any] | str | Exception, Tally]] = SimpleQueue()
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
            record, tag, result, tally = answers.get()
            waiting -= 1
            self.tally.add(tally)
            if isinstance(result, Exception):
                stop = result
                continue
            if record.text.strip():  # a blank text needs no request, and so says nothing of the server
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
        if self.has_labels and not isinstance(self._label(Record(text=_TRIAL_TEXT), self.tally), str):
            self._failures = 0
            return
        raise OonpError(
            f"{self._failures} documents in a row have failed, so no more are sent. Check --model and the server, "
            f"mend the cause, and pass --resume. The last one failed because {last_fault}"
        )

    def _ask(self, record: Record, tag: Any, answers: SimpleQueue) -> None:
        result: dict[str, Any] | str | Exception
        tally = Tally()  # its own, since this runs in a thread
        try:
            result = self._label(record, tally)
        except Exception as error:
            result = error
        answers.put((record, tag, result, tally))

    def _label(self, record: Record, tally: Tally) -> dict[str, Any] | str:
        reading = Reading(
            text=record.text,
            server=self.server,
            prompt=self.prompt,
            max_characters=self.max_characters,
            max_tokens=self.max_tokens,
            tally=tally,
        )
        try:
            facts = reading.run().to_record()
        except RecordError as error:
            return str(error)
        front = {"version": FORMAT_VERSION, "id": record.id, "text": record.text}
        return front | facts | {"meta": with_labeller(record.meta, self.server.model)} | (record.model_extra or {})
