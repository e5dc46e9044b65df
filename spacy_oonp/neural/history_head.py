"""The histories of the properties that change. Each is a chain of states, in view of the properties before it."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..reading.action_space import ChangingProperty, Shape
from ..reading.histories import BEGUN, KEPT, Choice, HistoryMenu, Row, moves
from ..reading.state import State
from ..reading.supervision.gold import Gold, Wanted
from ..reading.supervision.histories import judge_history
from .chains import best_paths, marginals
from .decisions import IMPOSSIBLE, Decisions
from .inline import Inline
from .layers import Dropout, take, to_device_of
from .settings import Settings
from .tracks import TrackEncoder, Tracks

BLOCK = 256  # values that are chosen at once, so that a long text takes little memory
FARTHEST = 3  # sentences between a change and its value that are told apart


class PropertyLayers(nn.Module):
    def __init__(self, width: int, n_values: int) -> None:
        super().__init__()
        self.is_possible, self.is_change = moves(n_values)
        n_states = len(self.is_possible)
        self.dropout = Dropout()
        self.hidden = nn.Linear(2 * width, width)
        self.before = nn.Embedding(n_states, width)
        self.output = nn.Linear(width, n_states + 1)  # the last is for Hold, whatever the state
        self.decided = nn.Embedding(2 * n_states, 2 * width)  # its states before and after, for later properties
        if not n_values:
            self.query = nn.Linear(2 * width, width + 1)  # the last is for a value that the text does not name
            self.key = nn.Linear(5 * width, width)
            self.gaps = nn.Embedding(2 * FARTHEST + 1, width)
            self.pointer = nn.Linear(width, 1)

    def forward(self, rows: Tensor) -> Tensor:
        """[rows, states, states]"""
        scores = self.output(torch.relu(self.hidden(self.dropout(rows))[:, None] + self.before.weight))
        scores = scores[..., :-1] + scores[..., -1:] * to_device_of(~self.is_change, rows)
        return scores.masked_fill(to_device_of(~self.is_possible, rows), IMPOSSIBLE)


class Chain(NamedTuple):
    """One property of all the objects that can have it."""

    prop: ChangingProperty
    layers: PropertyLayers
    rows: np.ndarray  # positions among the rows of all menus
    sizes: np.ndarray
    vectors: Tensor
    scores: Tensor


class HistoryHead(nn.Module):
    def __init__(self, settings: Settings, shape: Shape, n_in: int) -> None:
        super().__init__()
        self.tracks = TrackEncoder(settings, shape, n_in)
        self.properties = nn.ModuleList(PropertyLayers(settings.hidden_width, count) for count in shape.changing)

    def decide(self, inline: Inline, menus: Sequence[HistoryMenu], bases: Mapping[State, int]) -> None:
        batch = _Batch(self, inline, menus, bases)

        def decode(chain: Chain) -> tuple[np.ndarray, np.ndarray]:
            scores, is_change = chain.scores.cpu().numpy(), chain.layers.is_change
            before, after = best_paths(scores, chain.sizes)
            changes = np.flatnonzero(is_change[before, after])
            certainties = (marginals(scores, chain.sizes)[0] * is_change).sum(axis=1)[changes, after[changes]]
            begun = changes[after[changes] == BEGUN] if not chain.prop.values else changes[:0]
            blocks = np.split(begun, range(BLOCK, len(begun), BLOCK))
            copied = dict(zip(begun.tolist(), (best for block in blocks for best in batch.best_spans(chain, block))))
            choices = defaultdict(list)
            for i, certainty in zip(changes.tolist(), certainties.tolist()):
                (menu, row), (span, share) = batch.places[chain.rows[i]], copied.get(i, (None, 1))
                choices[menu].append(Choice(row, int(after[i]), certainty * share, span))
            for menu, own in choices.items():
                menu.apply(chain.prop, own)
            return before, after

        batch.each_property(decode)

    def loss(
        self, inline: Inline, menus: Sequence[HistoryMenu], bases: Mapping[State, int], golds: Mapping[State, Gold]
    ) -> Tensor:
        """The negative log-likelihood of all the histories that the gold allows."""
        batch, losses = _Batch(self, inline, menus, bases), []

        def learn(chain: Chain) -> tuple[np.ndarray, np.ndarray]:
            verdicts = [judge_history(menu, chain.prop, golds[menu.state]) for menu in menus]
            scores = chain.scores.detach().cpu().numpy()
            allowed = np.where(np.concatenate([each.states for each in verdicts])[:, None], scores, IMPOSSIBLE)
            (of_all, total), (of_allowed, right) = (marginals(each, chain.sizes) for each in (scores, allowed))
            # The gradient of a chain's sum is its marginals, so the sum itself need not be worked out in torch.
            slope = (chain.scores * to_device_of((of_all - of_allowed).astype(np.float32), chain.scores)).sum()
            losses.append(slope - slope.detach() + float((total - right).sum()))
            before, after = best_paths(allowed, chain.sizes)
            if not chain.prop.values:
                wanted = [value for each in verdicts for value in each.values]
                for i in reversed(np.flatnonzero(after == KEPT)):
                    wanted[i - 1] = wanted[i - 1] or wanted[i]
                known = {i: value for i in np.flatnonzero(after == BEGUN).tolist() if (value := wanted[i])}
                if known:
                    losses.append(batch.copying_loss(chain, known))
            return before, after

        batch.each_property(learn)
        return torch.stack(losses).sum()


class _Batch:
    def __init__(
        self, head: HistoryHead, inline: Inline, menus: Sequence[HistoryMenu], bases: Mapping[State, int]
    ) -> None:
        self.head, self.inline, self.bases = head, inline, bases
        self.action_space = menus[0].state.action_space
        self.places = [(menu, row) for menu in menus for row in range(len(menu.rows))]
        self.rows: list[Row] = [row for menu in menus for row in menu.rows]
        self.tracks: Tracks = head.tracks(inline, menus, bases)
        self._row_of = {
            (menu, row.followed.obj.number, menu.state.document.sentences[row.sentence].sentence): i
            for i, ((menu, _), row) in enumerate(zip(self.places, self.rows))
            if row.sentence >= 0
        }

    def each_property(self, decide: Callable[[Chain], tuple[np.ndarray, np.ndarray]]) -> None:
        """`decide` gives the states before and after each row, and later properties of the class are told of them."""
        type_ids, sizes = np.array([row.followed.obj.type_id for row in self.rows]), self.tracks.sizes
        informed: dict[int, Tensor] = {}
        for prop, layers in zip(self.action_space.changing, self.head.properties):
            assert isinstance(layers, PropertyLayers)
            if len(rows := np.flatnonzero(type_ids == prop.owner)):
                vectors = informed[prop.owner] if prop.owner in informed else take(self.tracks.vectors, rows)
                own_sizes = sizes[type_ids[np.cumsum(sizes) - 1] == prop.owner]
                before, after = decide(Chain(prop, layers, rows, own_sizes, vectors, layers(vectors)))
                decided = layers.decided.weight
                informed[prop.owner] = vectors + take(decided, 2 * before) + take(decided, 2 * after + 1)

    def _point(self, chain: Chain, rows: Sequence[int]) -> tuple[list[list[int]], Decisions, Tensor]:
        """The spans that each of these rows may copy, and the log-probabilities of those and of none."""
        candidates, described = [], []
        for position in chain.rows[rows].tolist():
            menu, row = self.places[position][0], self.rows[position]
            document = menu.state.document
            candidates.append(menu.candidates(row, chain.prop))
            now = document.sentences[row.sentence].sentence if row.sentence >= 0 else -1
            for index in candidates[-1]:
                span, own = document.spans[index], [len(self.tracks.words)] * 2
                if (there := self._row_of.get((menu, row.followed.obj.number, span.sentence))) is not None:
                    sentence = document.sentences[self.rows[there].sentence]
                    ends = np.clip([span.first, span.last], sentence.first, sentence.last) - sentence.first
                    own = (self.tracks.first_words[there] + ends).tolist()
                gap = min(max(span.sentence - now, -FARTHEST), FARTHEST) + FARTHEST
                described.append((self.bases[menu.state] + index, *own, gap, span.probability))
        *columns, probabilities = np.array(described).reshape(-1, 5).T
        spans, firsts, lasts, gaps = (column.astype(np.int64) for column in columns)
        groups = np.repeat(np.arange(len(candidates)), list(map(len, candidates)))

        layers, words = chain.layers, nn.functional.pad(self.tracks.words, (0, 0, 0, 1))
        queries = take(layers.query(layers.dropout(take(chain.vectors, rows))), groups)
        keys = torch.cat((take(self.inline.spans, spans), take(words, firsts), take(words, lasts)), dim=1)
        hidden = torch.relu(queries[:, :-1] + layers.key(layers.dropout(keys)) + take(layers.gaps.weight, gaps))
        doubts = to_device_of(np.log(probabilities).astype(np.float32), hidden)
        decisions = Decisions(groups, np.zeros(len(candidates), dtype=bool))
        scores = layers.pointer(hidden)[:, 0] - queries[:, -1] + doubts
        return candidates, decisions, decisions.log_probabilities(scores)

    def best_spans(self, chain: Chain, rows: np.ndarray) -> list[tuple[int | None, float]]:
        """For each row, the span to copy or None, and its probability. The places of one string count together."""
        if not len(rows):
            return []
        candidates, decisions, log_probabilities = self._point(chain, rows.tolist())
        probabilities = log_probabilities.exp().tolist()
        remaining, best = iter(probabilities), []
        for position, own, none in zip(chain.rows[rows], candidates, probabilities[len(decisions.groups) :]):
            spans = self.places[position][0].state.document.spans
            by_string = defaultdict(list)
            for index in own:
                by_string[spans[index].key].append((next(remaining), index))
            strings = [(max(places)[1], sum(share for share, _ in places)) for places in by_string.values()]
            best.append(max([(None, none), *strings], key=lambda choice: choice[1]))
        return best

    def copying_loss(self, chain: Chain, wanted: Mapping[int, Wanted]) -> Tensor:
        """A value is right at any of its places. If it has none among the candidates, nothing is learnt."""
        candidates, decisions, log_probabilities = self._point(chain, list(wanted))
        options, nones = [], []
        for (row, value), own in zip(wanted.items(), candidates):
            spans = self.places[chain.rows[row]][0].state.document.spans
            right = [value.is_met_by(spans[index]) for index in own]
            options += right if any(right) or not value.values else [True] * len(own)
            nones.append(not any(right))
        unmarked = to_device_of(~np.array(options + nones), log_probabilities)
        return -decisions.log_sum_exp(log_probabilities.masked_fill(unmarked, IMPOSSIBLE)).sum()
