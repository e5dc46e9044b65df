import copy

import numpy as np
import pytest
import torch

from spacy_oonp import Record, Schema
from spacy_oonp.errors import TrainingError
from spacy_oonp.neural.episodes import SamplingPolicy
from spacy_oonp.neural.objectives import TRUSTING_STEPS, Reinforce, Supervised
from spacy_oonp.ontology.records.weak import weaken
from spacy_oonp.reading.rollout import rollout
from spacy_oonp.reading.state import State
from spacy_oonp.reading.supervision.reward import final_graph, reward
from tests.neural.samples import force, set_up
from tests.reading.samples import marked

PAIRS = 1500


def every_reading(network, vectors, document):
    """Each possible sequence of actions, as its final state and its log-probability."""
    waiting = [[]]
    while waiting:
        script, path = waiting.pop(), []

        def decide(outcomes, scores, script=script, path=path):
            if len(path) == len(script):
                waiting.extend([*path, other] for other in outcomes[1:])
                script.append(outcomes[0])
            path.append(script[len(path)])
            return path[-1]

        (state,), _, log_probability = force(network, vectors, [document], decide)
        yield state, log_probability


def gradient(value, network):
    parts = torch.autograd.grad(value, list(network.parameters()), allow_unused=True, materialize_grads=True)
    return torch.cat([part.flatten() for part in parts])


@pytest.mark.parametrize("changes", [True, False], ids=["while reading", "at the second look"])
def test_the_policy_gradient_matches_enumeration(changes):
    person = {"mentions": ["PERSON"], "properties": {"name": {"type": "text"}}}
    link = {"source": "Person", "target": "Person", "changes": changes}
    schema = Schema.from_dict({"objects": {"Person": person}, "links": {"follows": link}})
    record = weaken(Record.from_dict(marked("[Ann:PERSON=a] follows [Bo:PERSON=b]", "follows a b")))
    network, (document,), vectors = set_up(schema, [record])
    with torch.no_grad():  # Closer to even odds, so that every reading counts.
        for weights in network.parameters():
            weights *= 0.3

    readings = list(every_reading(network, vectors, document))
    probabilities = torch.stack([log_probability for _, log_probability in readings]).exp()
    earned = (reward(state, final_graph(record)) for state, _ in readings)
    rewards = torch.tensor([float((each.objects + each.of_links({"follows": 1})[0]).sum()) for each in earned])
    assert probabilities.sum().item() == pytest.approx(1, abs=1e-4)
    exact = gradient(probabilities @ rewards, network)

    # With two samples, a baseline that counted a sample's own reward would halve the gradient.
    objective = Reinforce(samples=2, wrong_link=1, shared_credit=1, entropy=0, retry=0)
    pairs = [(copy.copy(document), record) for _ in range(PAIRS)]
    inline = network.inline(vectors, [document])
    repeated = inline._replace(spans=inline.spans.repeat(PAIRS, 1), extents=np.tile(inline.extents, (PAIRS, 1)))
    loss = objective.loss(network, repeated, pairs, 0)
    assert (gradient(-loss / PAIRS, network) - exact).norm() < 0.12 * exact.norm()


@pytest.mark.parametrize(
    ("links", "bias", "step", "is_forgiven"),
    [([], 50, 0, True), (["follows a b"], -50, 0, False), (["follows a b"], -50, TRUSTING_STEPS, True)],
    ids=["left out", "wrong, at first", "wrong, later"],
)
def test_a_link_that_the_network_contradicts_costs_little_only_if_a_model_labelled_it(links, bias, step, is_forgiven):
    link = {"source": "Person", "target": "Person"}
    schema = Schema.from_dict({"objects": {"Person": {"mentions": ["PERSON"]}}, "links": {"follows": link}})
    data = marked("[Ann:PERSON=a] follows [Bo:PERSON=b]", *links)
    records = [Record.from_dict(data | {"meta": meta}) for meta in (None, {"model_labelled": "m"})]
    network, documents, vectors = set_up(schema, records)
    torch.nn.init.constant_(network.pairs.output.bias, bias)
    inline, objective = network.inline(vectors.chunk(2)[0], documents[:1]), Supervised(explore=0)
    trusted, doubted = (objective.loss(network, inline, [pair], step) for pair in zip(documents, records))
    assert trusted > 40 and (doubted < 20) == is_forgiven
    assert gradient(doubted, network).isfinite().all()


def test_one_sample_has_nothing_to_be_compared_with():
    with pytest.raises(TrainingError, match="at least 2"):
        Reinforce(samples=1)


@pytest.mark.parametrize("retry", [0.0, 1.0])
def test_retry_samples_a_deletion_however_unlikely_it_is(retry):
    link = {"source": "Person", "target": "Person", "changes": True}
    schema = Schema.from_dict({"objects": {"Person": {"mentions": ["PERSON"]}}, "links": {"follows": link}})
    network, documents, vectors = set_up(schema, [marked("[Ann:PERSON] follows [Bo:PERSON], says [Bo:PERSON].")])
    state = State(documents[0])
    with torch.no_grad():
        network.spans.output *= 0
        network.spans.output[:, -1] = torch.tensor([50.0, 0.0])  # New, unless the string is an object's
        network.spans.output[1, network.spans.bits.names.index("exact") - len(network.spans.bits.names)] = 100
        network.links.output[:, -1] = torch.tensor([50.0, -50.0, 50.0, -50.0])  # always New, and never Del
        rollout([state], SamplingPolicy(network, *network.encode(vectors, [state]), retry))
    assert [period.until is not None for period in state.periods] == [bool(retry)] * 2
