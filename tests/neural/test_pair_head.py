import pytest
import torch

from spacy_oonp import Schema
from spacy_oonp.neural.carry_on import lay_out
from spacy_oonp.neural.policy import GreedyPolicy
from spacy_oonp.reading.rollout import rollout
from spacy_oonp.reading.state import State
from tests.neural.samples import set_up
from tests.reading.samples import marked

SCHEMA = Schema.from_dict(
    {"objects": {name: {"mentions": [name]} for name in "AB"}, "links": {"likes": {"source": "A", "target": "B"}}}
)


@pytest.mark.parametrize(
    ("markup", "between"),
    [
        ("Well [a a:A] x y [b:B] indeed", [3, 4]),
        ("Well [b:B] x [a a:A] indeed", [2]),
        ("[a:A] [b:B] indeed", []),
        ("[a:A] left. Then [b:B] came.", []),
    ],
    ids=["forwards", "backwards", "neighbours", "two sentences"],
)
def test_a_link_reads_the_words_between_its_ends_in_its_own_document(markup, between):
    network, documents, vectors = set_up(SCHEMA, [marked("Another [b:B] comes first."), marked(markup)])
    states = list(map(State, documents))
    inline, bases = lay_out(network.inline(vectors, documents), states)
    words = torch.rand_like(inline.words, requires_grad=True)
    calls = []
    network.pairs.register_forward_hook(lambda head, inputs, _: calls.append(inputs))
    with torch.no_grad():
        rollout(states, GreedyPolicy(network, inline._replace(words=words), bases))
    (gradient,) = torch.autograd.grad(network.pairs.forward(*calls[0]).sum(), words)
    assert (gradient.abs().sum(1).nonzero().flatten() - len(documents[0].token_starts)).tolist() == between
