"""What our trainable components share: they run a torch module over the words of Docs, and learn from its loss."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.util import minibatch
from thinc.api import Optimizer, set_dropout_rate

from ..models.shared import tie_shared
from ..models.torch_layer import Job, listens
from ..neural.layers import take
from .batching import collector_paused, split_by_size
from .saved_pipe import SavedPipe

SAMPLE_SIZE = 10  # examples that a model is sized on


class TorchPipe(SavedPipe):
    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Texts of like length go together, since a run takes as many steps as its longest.

        The garbage collector waits until a run's predictions are freed, so it never has to scan them.
        """
        for batch in minibatch(stream, batch_size):
            done: set[Doc] = set()  # an error handler may drop some
            with collector_paused():
                for docs in split_by_size(sorted(batch, key=len), len):
                    done.update(super().pipe(docs, batch_size=len(docs)))
            yield from (doc for doc in batch if doc in done)

    def _inputs(self, docs: Sequence[Doc], job: Job) -> tuple[list[Doc], Job]:
        """What the model takes, for a job that needs one vector for each of the Docs' words."""
        words = [self.words(doc) for doc in docs]
        if not listens(self.model):
            return [each.doc for each in words], job
        # A listener has one vector for each token of the user's Doc.
        bases = np.cumsum([0, *map(len, docs)])
        found = (np.searchsorted(doc.to_array("IDX"), each.starts, "right") - 1 for doc, each in zip(docs, words))
        rows = np.concatenate([tokens + base for tokens, base in zip(found, bases)])
        return list(docs), lambda module, vectors: job(module, take(vectors, rows))

    def _sample(self, examples: Sequence[Example], nlp: Language | None) -> list[Doc]:
        """The Docs to size the model on. This also ties it to any encoder that it shares."""
        if nlp:
            tie_shared(nlp)
        docs = [example.predicted for example in examples[:SAMPLE_SIZE]]
        return docs if listens(self.model) else [self.words(doc).doc for doc in docs]

    def _training_job(self, examples: list[Example]) -> Job | None:
        """What gives the loss, from the torch module and the token vectors. None if there is nothing to learn."""
        raise NotImplementedError

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        if examples and (job := self._training_job(examples)):
            set_dropout_rate(self.model, drop)
            loss, backprop = self.model.begin_update(self._inputs([example.predicted for example in examples], job))
            backprop(None)
            if sgd:
                self.finish_update(sgd)
            losses[self.name] += loss.item()
        return losses
