"""Small networks over random token vectors, and a policy that can be told what to choose."""

from dataclasses import fields

import numpy as np
import torch

from spacy_oonp import Schema
from spacy_oonp.configs import component_defaults
from spacy_oonp.neural.episodes import RecordingPolicy
from spacy_oonp.neural.features.defaults import features_for
from spacy_oonp.neural.network import Network
from spacy_oonp.neural.settings import Settings
from spacy_oonp.reading.action_space import ActionSpace
from spacy_oonp.reading.rollout import rollout
from spacy_oonp.reading.settings import READING
from spacy_oonp.reading.state import State
from tests.reading.samples import document_of

N_IN = 8


def set_up(schema: Schema, records, *, reading=READING, are_given=False, **changes):
    """A network with the default settings but small, the records as documents, and vectors for their tokens."""
    defaults = component_defaults("oonp")["model"] | {"width": 8, "hidden_width": 8} | changes
    chosen = {field.name: defaults[field.name] for field in fields(Settings) if field.name in defaults}
    settings = Settings(**chosen, symbols=features_for(is_long=False, has_pronouns=bool(reading.pronouns)))
    action_space = ActionSpace(schema, reading, second_look=settings.second_look)
    torch.manual_seed(0)
    np.random.seed(0)
    network = Network(settings, action_space.shape, n_in=N_IN, labels=action_space.labels)
    with torch.no_grad():  # Fresh heads barely look at the memories, which would hide a fault in those.
        for weights in network.parameters():
            weights += 0.2 * torch.randn_like(weights)
    documents = [document_of(record, action_space, are_given=are_given) for record in records]
    return network, documents, torch.randn(sum(len(document.token_starts) for document in documents), N_IN)


class ForcedPolicy(RecordingPolicy):
    """`decide` is given each decision's outcomes and their log-probabilities, and returns one outcome."""

    def __init__(self, network, inline, bases, decide):
        super().__init__(network, inline, bases)
        self._decide = decide
        self.log_probability = 0.0

    def pick(self, menus, prepared, decisions, scores):
        groups = (np.flatnonzero(decisions.owners == decision) for decision in range(len(decisions.is_forced)))
        possible = (outcomes[scores[outcomes] > -1000] for outcomes in groups)
        chosen = np.array([self._decide(outcomes, scores[outcomes]) for outcomes in possible])
        self.log_probability += float(scores[chosen].sum())
        self.record(menus, prepared, decisions, np.isin(np.arange(len(scores)), chosen))
        return chosen


def force(network, vectors, documents, decide):
    """The states, and the log-probability of all their actions: as chosen, and as scored again with gradients."""
    states = [State(document) for document in documents]
    inline, bases = network.encode(vectors, states)
    with torch.no_grad():
        policy = ForcedPolicy(network, inline, bases, decide)
        rollout(states, policy)
    return states, policy.log_probability, sum(replayed.marked.sum() for replayed in policy.replay())
