"""Inline memory: the text with its symbolic tags, encoded once, as one vector for each span."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..reading.document import Document
from ..reading.spans import Span
from .antecedents import AntecedentScorer, AntecedentScores
from .features.bits import FeatureBits, by_name
from .features.headings import headings
from .features.spans import describe_spans
from .layers import Dropout, Recurrence, as_index, on_joined, pool, ranges, take
from .settings import Settings


class BiEncoder(nn.Module):
    """Layers of recurrence in both directions: [tokens, n_in] to [tokens, 2 * width]."""

    def __init__(self, cell: str, n_in: int, width: int, depth: int) -> None:
        super().__init__()
        sizes = [n_in] + [2 * width] * (depth - 1)
        self.forwards = nn.ModuleList(Recurrence(cell, size, width) for size in sizes)
        self.backwards = nn.ModuleList(Recurrence(cell, size, width) for size in sizes)
        self.dropout = Dropout()

    def forward(self, vectors: Tensor, lengths: Sequence[int]) -> Tensor:
        for depth, (forward, backward) in enumerate(zip(self.forwards, self.backwards)):
            inputs = self.dropout(vectors)
            outputs = torch.cat((forward(inputs, lengths), backward(inputs, lengths, reverse=True)), dim=1)
            vectors = outputs + vectors if depth else outputs
        return vectors


class Inline(NamedTuple):
    """The inline memory of a batch of documents."""

    spans: Tensor  # [spans, hidden_width]
    words: Tensor  # [tokens, width], for the second look to read what stands between two spans
    extents: np.ndarray  # [spans, 2]: the first and the last token of each
    tokens: list[Tensor]  # side by side, all that is known of each token, for the properties that change
    antecedents: AntecedentScores | None  # for a reader of pronouns

    def detach(self) -> "Inline":
        antecedents = self.antecedents and self.antecedents._replace(scores=self.antecedents.scores.detach())
        tokens = [part.detach() for part in self.tokens]
        return Inline(self.spans.detach(), self.words.detach(), self.extents, tokens, antecedents)


class InlineMemory(nn.Module):
    def __init__(self, settings: Settings, n_in: int, labels: Sequence[str]) -> None:
        super().__init__()
        self.settings = settings
        width = min(n_in, settings.width)
        # Tag 0 is for a label that training never showed, and 1 for any event.
        self.label_ids = {label.casefold(): i + 2 for i, label in enumerate(labels)}
        self.narrow = nn.Linear(n_in, width) if n_in > width else nn.Identity()
        self.tags = nn.Embedding(3 * (len(labels) + 2), width)  # inside, first and last token
        nn.init.normal_(self.tags.weight, std=0.3)
        self.encoder = BiEncoder(settings.cell, width, settings.width, settings.depth)
        self.bits = FeatureBits(settings.symbols.tables["span"], settings.features)
        self.dropout = Dropout()
        self.text = nn.Linear(6 * settings.width + width, settings.hidden_width)
        self.direct = nn.Linear(3 * n_in, settings.hidden_width, bias=False)  # past `narrow` and the recurrence
        self.words = nn.Linear(2 * settings.width + n_in, settings.width)
        self.labels = nn.Embedding(len(labels) + 2, settings.hidden_width)  # tells apart spans that share their words
        nn.init.zeros_(self.labels.weight)
        self.symbols = nn.Linear(len(self.bits.names), settings.hidden_width, bias=False)
        self.headings = nn.Linear(2 * n_in, settings.hidden_width) if settings.symbols.heading_words else None
        self.antecedents = AntecedentScorer(settings, 3 * n_in) if settings.symbols.antecedents else None
        self.norm = nn.LayerNorm(settings.hidden_width)

    def forward(self, vectors: Tensor, documents: Sequence[Document]) -> Inline:
        """From [tokens, n_in], with a row for the `spans` of each document in turn."""
        tagged, spans, lengths = [], [], []
        labels: list[int] = []
        base = 0
        for document in documents:
            tagged += [(base + first, base + last, tag) for first, last, tag in self._tags(document)]
            spans += [(base + span.first, base + span.last) for span in document.spans]
            labels += map(self._label_id, document.spans)
            lengths += self._lengths(document)
            base += len(document.token_starts)

        firsts, lasts, tags = np.array(tagged, dtype=np.int64).reshape(-1, 3).T
        inside, _ = ranges(firsts, lasts - firsts + 1)
        tokens = np.concatenate([inside, firsts, lasts])
        tags = np.concatenate([np.repeat(3 * tags, lasts - firsts + 1), 3 * tags + 1, 3 * tags + 2])
        narrowed = self.narrow(vectors).index_add(0, as_index(tokens, vectors), take(self.tags.weight, tags))
        encoded = self.encoder(narrowed, lengths)

        extents = np.array(spans, dtype=np.int64)
        firsts, lasts = extents.T
        inside, starts = ranges(firsts, lasts - firsts + 1)

        def summary(table: Tensor, mode: str) -> list[Tensor]:
            return [take(table, firsts), take(table, lasts), pool(table, inside, starts, mode)]

        text = self.dropout(torch.cat((*summary(encoded, "max"), pool(narrowed, inside, starts, "mean")), dim=1))
        direct = self.dropout(torch.cat(summary(vectors, "mean"), dim=1))
        features = (row for document in documents for row in describe_spans(document, self.settings.symbols))
        symbols = self.bits(by_name(features, self.bits.features), like=text)
        rows = self.text(text) + self.direct(direct) + 0.3 * self.symbols(symbols) + take(self.labels.weight, labels)
        if self.headings:
            rows = rows + self.headings(self.dropout(self._read_headings(vectors, documents)))
        antecedents = self.antecedents(direct, documents) if self.antecedents else None
        words = on_joined(self.words, encoded, vectors).relu_()
        return Inline(self.norm(rows), words, extents, [encoded, vectors], antecedents)

    def _read_headings(self, vectors: Tensor, documents: Sequence[Document]) -> Tensor:
        """[spans, 2 * n_in]"""
        bases = accumulate((len(document.token_starts) for document in documents), initial=0)
        length = self.settings.symbols.heading_words
        places = [
            np.add(headings(document, length), (base, 0)) for document, base in zip(documents, bases) if document.spans
        ]
        return pool(vectors, *ranges(*np.concatenate(places).reshape(-1, 2).T)).view(-1, 2 * vectors.shape[1])

    def _label_id(self, span: Span) -> int:
        return self.label_ids.get((span.label or "").casefold(), 0) if "type" in self.settings.features else 0

    def _tags(self, document: Document) -> list[tuple[int, int, int]]:
        typed, tags = "type" in self.settings.features, []
        for span in document.mentions:
            tag = self.label_ids.get((span.label or "").casefold(), 0)
            if tag or span.type_ids:  # ignore labels that neither the schema nor training has seen
                tags.append((span.first, span.last, tag if typed else 0))
        for span in document.events if "event" in self.settings.features else ():
            tags.append((span.first, span.last, 1))
            if typed and span.label and (tag := self.label_ids.get(span.label.casefold(), 0)):
                tags.append((span.first, span.last, tag))
        return tags

    def _lengths(self, document: Document) -> list[int]:
        if self.settings.scope == "document":
            return [len(document.token_starts)]
        return np.diff(np.searchsorted(document.token_starts, document.sentence_ends), prepend=0).tolist()
