"""Hand batches to one parser or to several processes, and give the results back in order."""

import multiprocessing
import os
import signal
import threading
import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ..errors import OonpError, OonpWarning
from ..inputs import Failure, InputRecord
from ..ontology.records import Record
from ..ontology.schema import Schema
from .origin import Origin

if TYPE_CHECKING:
    from .batches import BatchParser

_BATCH_DOCUMENTS = 64
_BATCH_CHARACTERS = 100_000

Batch = list[InputRecord | Failure]
Reply = tuple[list[bytes | str], list[str]]  # each record's result, and the warnings


@dataclass
class Task:
    """What to do with each batch.

    The pipeline is loaded on first use, so that the main process never imports spaCy if it has workers.
    """

    model: str
    given: str = ""
    actions: bool = True
    code: Path | None = None
    schema: Schema | None = None  # replaces the pipeline's own descriptions and settings for parsing values

    def __call__(self, records: list[Record]) -> Reply:
        from ..components.given import check_given

        given = check_given(self.given)
        with warnings.catch_warnings(record=True) as caught:
            results = self._parser.parse(records, given=given, actions=self.actions)
        return results, [str(warning.message) for warning in caught]

    def origin(self) -> Origin:
        from ..components.given import check_given

        return self._parser.origin(check_given(self.given))

    @cached_property
    def _parser(self) -> "BatchParser":
        from spacy.util import import_file

        from .batches import BatchParser

        if self.code:
            try:
                import_file("python_code", self.code)
            except Exception as error:
                raise OonpError(f"{self.code}: cannot import it ({type(error).__name__}: {error}).") from None
        return BatchParser(self.model, self.schema)


_task: Task  # set in each worker process as it starts


def _start_worker(task: Task) -> None:
    global _task
    _task = task
    os.environ.update(dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the main process's to handle
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A killed parent cannot stop its workers, and they would wait for work for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(records: list[Record]) -> Reply:
    return _task(records)


def _origin() -> Origin:
    return _task.origin()


class Workers:
    """The pipeline is loaded as the `with` block starts, so that a wrong name is found before any output is written."""

    def __init__(self, task: Task, count: int) -> None:
        self._task, self._count = task, count
        self._pool: ProcessPoolExecutor | None = None
        self._warn_once = lru_cache(maxsize=1000)(lambda message: warnings.warn(message, OonpWarning, stacklevel=1))

    def __enter__(self) -> Self:
        if self._count > 1:
            # A forked process would hang once torch has started threads, and would inherit the output's lock.
            spawn = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(self._count, spawn, _start_worker, (self._task,))
        try:
            for future in [self._submit([]) for _ in range(self._count)]:
                self._collect([], future)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def origin(self) -> Origin:
        return self._pool.submit(_origin).result() if self._pool else self._task.origin()

    def parse(self, documents: Iterable[InputRecord | Failure]) -> Iterator[list[bytes | Failure]]:
        """A line of output or a failure for each document, a batch at a time. Only a few batches are ever held."""
        waiting: deque[tuple[Batch, Future[Reply]]] = deque()
        for batch in _batches(documents):
            waiting.append((batch, self._submit([item.record for item in batch if isinstance(item, InputRecord)])))
            if len(waiting) > 3 * (self._count - 1):
                yield self._collect(*waiting.popleft())
        while waiting:
            yield self._collect(*waiting.popleft())

    def _submit(self, records: list[Record]) -> Future[Reply]:
        future: Future[Reply] = Future()
        try:
            if self._pool:
                return self._pool.submit(_work, records)
            future.set_result(self._task(records))
        except BrokenProcessPool as error:
            future.set_exception(error)
        return future

    def _collect(self, batch: Batch, future: Future[Reply]) -> list[bytes | Failure]:
        try:
            results, messages = future.result()
        except BrokenProcessPool:
            place = next((f" at or after {item.where}" for item in batch if isinstance(item, InputRecord)), "")
            raise OonpError(f"A worker died{place}, perhaps out of memory. Resume with fewer workers.") from None
        for message in messages:
            self._warn_once(message)
        remaining = iter(results)
        outcomes: list[bytes | Failure] = []
        for item in batch:
            if isinstance(item, Failure):
                outcomes.append(item)
            else:
                result = next(remaining)
                outcomes.append(result if isinstance(result, bytes) else item.failure(result))
        return outcomes


def _batches(documents: Iterable[InputRecord | Failure]) -> Iterator[Batch]:
    batch: Batch = []
    characters = 0
    for item in documents:
        batch.append(item)
        characters += len(item.record.text) if isinstance(item, InputRecord) else 0
        if len(batch) == _BATCH_DOCUMENTS or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
