"""What the reader learns from: the oracle, a reward for the final graph, or both. Losses are sums over documents."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from ..errors import TrainingError
from ..ontology.records import Record
from ..ontology.records.provenance import labeller
from ..reading.document import Document
from ..reading.rollout import rollout
from ..reading.state import State
from ..reading.supervision.reward import Reward, final_graph, link_prices, reward
from ..reading.supervision.weak_gold import place
from ..weak_labels.locator import locate_in
from .carry_on import lay_out
from .episodes import Replayed, SamplingPolicy, SupervisedPolicy
from .inline import Inline
from .network import Network

TrainingPair = tuple[Document, Record]

# In model-labelled records, the chance that a link or value is left out, and that a given wrong one is put in.
MISSED_SHARE = 0.3
WRONG_SHARE = 0.03
TRUSTING_STEPS = 200  # until then no link is taken for wrong, or the rare types would never be learnt


class Objective(Protocol):
    def check(self, record: Record) -> None:
        """Raise TrainingError if it cannot learn from this record."""

    def loss(self, network: Network, inline: Inline, pairs: Sequence[TrainingPair], step: int) -> Tensor:
        """`inline` is the inline memory of the documents, and `step` counts the updates so far."""


@dataclass(frozen=True, kw_only=True)
class Supervised:
    """Raise the probability of what the oracle accepts. A share `explore` of documents follow its own choices."""

    explore: float = 0.5

    def check(self, record: Record) -> None:
        if record.is_weak:
            raise TrainingError(
                f"Record {record.id!r} is weak: it has objects with no mentions and no event index, so it gives the "
                "supervised objective no actions to learn. Use the objective hybrid or reinforce."
            )

    def loss(self, network: Network, inline: Inline, pairs: Sequence[TrainingPair], step: int) -> Tensor:
        golds = {State(document): place(locate_in(record, document), document) for document, record in pairs}
        inline, bases = lay_out(inline, list(golds))
        with torch.no_grad():
            policy = SupervisedPolicy(network, inline, bases, golds, self.explore)
            rollout(list(golds), policy)
        is_doubted = np.zeros(len(inline.spans), dtype=bool)  # by memory row
        for state, base in bases.items():
            is_doubted[base : base + len(state.document.spans)] = bool(labeller(golds[state].record))
        likelihoods = (
            _noisy_label_likelihood(replayed, is_doubted, step) if replayed.head is network.pairs else replayed.marked
            for replayed in policy.replay()
        )
        zero = 0 * inline.spans.sum()  # a batch may have no decision, and its loss must still have a gradient
        loss = -sum((likelihood.sum() for likelihood in likelihoods), zero)
        return loss + network.histories.loss(inline, policy.histories, bases, golds) if policy.histories else loss


def _noisy_label_likelihood(replayed: Replayed, is_doubted: np.ndarray, step: int) -> Tensor:
    """The log-likelihood of each decision's label, where a language model may have left a link out or got it wrong.

    A label that the network firmly contradicts then costs little, so it is not learnt by heart.
    """
    if not is_doubted.any():
        return replayed.marked
    shares = np.where(replayed.is_none_marked, MISSED_SHARE, WRONG_SHARE * (step >= TRUSTING_STEPS))
    doubt = torch.from_numpy(shares * is_doubted[replayed.subjects]).to(replayed.marked)
    return torch.logaddexp(replayed.marked + torch.log1p(-doubt), doubt.log())


@dataclass(frozen=True, kw_only=True)
class Reinforce:
    """REINFORCE on the final graph, against the mean of the other samples of the same document.

    An action is credited with the reward of the objects that it concerns, and with a share `shared_credit` of the
    rest. At 1 that is the exact policy gradient; less is biased, but far less noisy.
    """

    samples: int = 4
    wrong_link: float = 0.1  # the least that a wrong link costs
    shared_credit: float = 0.1
    entropy: float = 0.02
    entropy_steps: int = 120  # the bonus falls to zero over this many updates
    # A steady pull towards Hold. Unlike entropy it still acts on a choice that has become certain, so an early habit
    # can be unlearnt, and a change that never pays off dies out.
    caution: float = 0.01
    # A Del that is seldom needed is learnt as Hold first, and would then never be sampled again.
    retry: float = 0.02

    def __post_init__(self) -> None:
        if self.samples < 2:
            raise TrainingError(f"samples is {self.samples}, but each is compared with the others. Use at least 2.")

    def check(self, record: Record) -> None:
        pass

    def loss(self, network: Network, inline: Inline, pairs: Sequence[TrainingPair], step: int) -> Tensor:
        groups = [[State(document) for _ in range(self.samples)] for document, _ in pairs]
        states = [state for group in groups for state in group]
        inline, bases = lay_out(inline, states)
        with torch.no_grad():
            policy = SamplingPolicy(network, inline, bases, self.retry)
            rollout(states, policy)
        bonus = self.entropy * max(0.0, 1 - step / max(self.entropy_steps, 1))
        golds = (final_graph(record) for _, record in pairs)
        rewards = [[reward(state, gold) for state in group] for group, gold in zip(groups, golds)]
        prices = link_prices([earned for group in rewards for earned in group], self.wrong_link)
        advantages = np.concatenate([self._advantages(*group, prices) for group in zip(groups, rewards)])
        loss = inline.spans.new_zeros(())
        for head, decisions, log_probabilities, sampled, subjects, _ in policy.replay():
            credit = advantages[subjects, [network.links, network.spans, head].index(head)]
            if head is network.links:  # a Del that `retry` forced is not punished, or its score would fall without end
                credit[np.concatenate(policy.retried) & (credit < 0)] = 0
            loss = loss - (sampled * torch.from_numpy(credit).to(sampled)).sum()
            if head in (network.links, network.pairs):
                loss = loss + bonus * (log_probabilities.exp() * log_probabilities).sum()
                loss = loss - self.caution * log_probabilities[len(decisions.groups) :].sum()
        return loss / self.samples

    def _advantages(
        self, samples: Sequence[State], rewards: Sequence[Reward], prices: Mapping[str, float]
    ) -> np.ndarray:
        """[samples * spans, 3]: the credit for a link action, a span action and a last decision about each span.

        Objects differ between samples, so rewards are compared by the string of each object's first mention.
        """
        document = samples[0].document
        if not document.spans:
            return np.zeros((0, 3))
        _, strings = np.unique([span.key.replace("\0", "\n") for span in document.spans], return_inverse=True)
        credits = np.zeros((len(samples), strings.max() + 1, 3))
        for credit, state, earned in zip(credits, samples, rewards):
            as_source, as_target = earned.of_links(prices)
            own = earned.objects + as_source
            local = np.stack([as_source, own + as_target, own], axis=1)
            np.add.at(credit, strings[[obj.steps[0] for obj in state.objects]], local)
            credit += self.shared_credit * (own.sum() - credit)
        advantages = (credits - credits.mean(axis=0)) * len(samples) / (len(samples) - 1)
        return advantages[:, strings].reshape(-1, 3)


@dataclass(frozen=True, kw_only=True)
class Hybrid:
    """The oracle wherever a record, weak or not, says what is right, and the reward for the graph as a whole."""

    supervised: Supervised
    reinforce: Reinforce
    weight: float = 0.5  # of the reward

    def check(self, record: Record) -> None:
        pass

    def loss(self, network: Network, inline: Inline, pairs: Sequence[TrainingPair], step: int) -> Tensor:
        loss = self.supervised.loss(network, inline, pairs, step)
        return loss + self.weight * self.reinforce.loss(network, inline, pairs, step) if self.weight else loss
