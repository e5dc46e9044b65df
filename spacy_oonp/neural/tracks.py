"""One vector for each followed object at each sentence: what the sentence says, as it concerns that object."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import torch
from rapidfuzz.distance import Prefix
from torch import Tensor, nn

from ..reading.action_space import Shape
from ..reading.document import Document
from ..reading.histories import HistoryMenu
from ..reading.objects import ObjectState
from ..reading.state import State
from .features.bits import FeatureBits
from .features.followed import LinkTimes, describe_followed
from .features.links import written_out
from .inline import BiEncoder, Inline
from .layers import Dropout, as_index, log_sum_exp, pool, pool_by, ranges, take
from .settings import Settings

STEM = 3  # two words are forms of one if they begin with so many equal letters, and at most so many more follow
BLOCK = 1024  # rows that attend to their sentences at once, so that a long text takes little memory
OTHER, PART_OF_NAME, MENTION = 0, 1, 2  # what a word is to an object


class Tracks(NamedTuple):
    """For the rows of all menus in turn."""

    vectors: Tensor  # [rows, 2 * width]
    words: Tensor  # the words of each row's sentence, as read for its object
    first_words: np.ndarray  # for each row, where those begin in `words`
    sizes: np.ndarray  # for each object, its number of rows


class TrackEncoder(nn.Module):
    """A recurrence runs over each sentence with an object's own words marked, and another over that object's sentences.

    All objects that a sentence does not name share one reading of it.
    """

    def __init__(self, settings: Settings, shape: Shape, n_in: int) -> None:
        super().__init__()
        width = settings.hidden_width
        self.bits = FeatureBits(written_out(settings.symbols.tables["history"], shape), settings.features)
        self.dropout = Dropout()
        self.narrow = nn.Linear(n_in, width)
        self.marks = nn.Embedding(3, width)
        self.over_words = BiEncoder(settings.cell, width, width, 1)
        self.query = nn.Linear(width, 2 * width)
        self.row = nn.Linear(7 * width, 2 * width)
        self.symbols = nn.Linear(len(self.bits.names), 2 * width, bias=False)
        self.others = nn.Linear(2 * width, 2 * width)
        self.over_rows = BiEncoder(settings.cell, 2 * width, width, 1)

    def forward(self, inline: Inline, menus: Sequence[HistoryMenu], bases: Mapping[State, int]) -> Tracks:
        layout = _Layout(inline, menus, bases)
        tokens = self.narrow(self.dropout(torch.cat(inline.tokens, dim=1)))
        marks, lengths = np.array(layout.marks), np.array(layout.lengths)
        inputs = take(tokens, layout.tokens) + take(self.marks.weight, marks)
        words = self.over_words(inputs, layout.lengths)
        starts, marked = np.cumsum(lengths) - lengths, np.flatnonzero(marks)
        whole, own = (
            pool(words, np.arange(len(words)), starts),
            pool(words, marked, np.searchsorted(marked, starts), "mean"),
        )

        sizes, readings = np.array(layout.sizes), np.array(layout.readings)
        objects = pool(tokens, np.array(layout.own_tokens), np.array(layout.own_starts), "mean")
        objects = take(objects, np.repeat(np.arange(len(sizes)), sizes))
        queries, blocks = self.query(objects), (slice(i, i + BLOCK) for i in range(0, len(readings), BLOCK))
        attended = torch.cat([_attend(queries[b], words, starts[readings[b]], lengths[readings[b]]) for b in blocks])
        read = torch.cat((take(whole, readings), take(own, readings), attended, objects), dim=1)
        values = np.array(list(map(itemgetter(*self.bits.features), layout.features)), dtype=np.float32)
        rows = torch.relu(self.row(self.dropout(read)) + self.symbols(self.bits(values, like=read)))
        # What befalls the others, since one thing often begins where another ends.
        best, places = pool_by(rows, np.array(layout.sentences))
        rows = rows + torch.relu(self.others(take(best, places) - rows))
        return Tracks(rows + self.over_rows(rows, layout.sizes), words, starts[readings], sizes)


def _attend(queries: Tensor, words: Tensor, starts: np.ndarray, lengths: np.ndarray) -> Tensor:
    """For each row, its sentence's words by their likeness to its object, which the text may call otherwise."""
    rows = np.repeat(np.arange(len(queries)), lengths)
    own = take(words, ranges(starts, lengths)[0])
    scores = torch.linalg.vecdot(own, take(queries, rows))
    weights = (scores - take(log_sum_exp(scores, rows, len(queries)), rows)).exp()
    return torch.zeros_like(queries).index_add(0, as_index(rows, own), own * weights[:, None])


class _Layout:
    """Which tokens are read with which marks. A reading is one sentence with one set of marks."""

    def __init__(self, inline: Inline, menus: Sequence[HistoryMenu], bases: Mapping[State, int]) -> None:
        self.tokens: list[int] = []  # of all readings in turn
        self.marks: list[int] = []
        self.lengths: list[int] = []  # for each reading
        self.own_tokens: list[int] = []  # the marked ones of all objects in turn
        self.own_starts: list[int] = []  # for each object
        self.sizes: list[int] = []
        self.readings: list[int] = []  # for each row
        self.sentences: list[int] = []
        self.features: list[dict] = []
        self._known: dict[tuple[int, tuple[int, ...]], int] = {}
        for menu in menus:
            self._add(menu, inline.extents[bases[menu.state], 0] - menu.state.document.spans[0].first)

    def _add(self, menu: HistoryMenu, base: int) -> None:
        """`base` is the document's first token."""
        document = menu.state.document
        by_stem, link_times = _words_by_stem(document), LinkTimes(menu.state)
        for _, group in groupby(menu.rows, lambda row: row.followed.obj.number):
            track = list(group)
            marks = _marks(track[0].followed.obj, document, by_stem)
            self.sizes.append(len(track))
            self.own_starts.append(len(self.own_tokens))
            self.own_tokens += [base + token for token in marks]
            for followed, number in track:
                sentence = document.sentences[max(number, 0)]  # the state before the text is told by its beginning
                own = tuple(marks.get(token, OTHER) for token in range(sentence.first, sentence.last + 1))
                if (key := (base + sentence.first, own)) not in self._known:
                    self._known[key] = len(self.lengths)
                    self.tokens += range(key[0], key[0] + len(own))
                    self.marks += own
                    self.lengths.append(len(own))
                self.readings.append(self._known[key])
                self.sentences.append(2 * key[0] + (number >= 0))
                ended = sentence if number >= 0 else None
                self.features.append(describe_followed(menu.state, followed, ended))
                self.features[-1].update(link_times.describe(followed.obj.number, ended))


def _words_by_stem(document: Document) -> dict[str, list[tuple[int, str]]]:
    by_stem = defaultdict(list)
    starts = document.token_starts
    for token, (start, end) in enumerate(zip(starts, [*starts[1:], len(document.text)])):
        word = document.text[start:end].strip().casefold()
        by_stem[word[:STEM]].append((token, word))
    return by_stem


def _marks(obj: ObjectState, document: Document, by_stem: Mapping[str, list[tuple[int, str]]]) -> dict[int, int]:
    """A given object's name is looked for word by word too, since the user may not have spelt it as the text does."""
    parts = {word for name in (obj.given.names if obj.given else ()) for word in name.casefold().split()}
    marks = {
        token: PART_OF_NAME
        for part in sorted(parts)
        for token, word in by_stem.get(part[:STEM], ())
        if Prefix.distance(word, part) <= STEM
    }
    for span in (document.steps[step] for step in obj.steps):
        if span.offset:
            marks.update(dict.fromkeys(range(span.first, span.last + 1), MENTION))
    return marks
