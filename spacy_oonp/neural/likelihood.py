"""The loss of the stages before the reader. What a record lists is right at any of its places.

A value's places are where its string stands in the text, and an event's are the sentences that may tell of it. An
annotated span has one place, and its loss is then the usual binary cross-entropy.
"""

from collections.abc import Sequence

import numpy as np
from torch import Tensor
from torch.nn import functional

from .layers import log_sum_exp, take, to_device_of

EVERY_PLACE = 0.2  # the share of a value's loss that asks for all of its places, and not for the best one
UNLISTED_WEIGHT = 0.3  # of a negative that may be right after all, since a weak record does not list everything


def any_place_loss(logits: Tensor, wanted: Sequence[Sequence[int] | np.ndarray], weights: np.ndarray) -> Tensor:
    """Each of `wanted` lists its places as positions in the flattened logits. All others count by their `weights`."""
    sizes = np.array(list(map(len, wanted)), dtype=np.int64)
    places = np.array([place for own in wanted for place in own], dtype=np.int64)
    negatives = np.broadcast_to(weights, logits.shape).astype(np.float32).ravel()
    negatives[places] = 0
    found, owners = take(logits.flatten(), places), np.repeat(np.arange(len(sizes)), sizes)
    at_best = functional.softplus(-log_sum_exp(found, owners, len(sizes))).sum()
    at_every = functional.softplus(-found) @ to_device_of((1 / sizes[owners]).astype(np.float32), logits)
    elsewhere = functional.softplus(logits.flatten()) @ to_device_of(negatives, logits)
    return (1 - EVERY_PLACE) * at_best + EVERY_PLACE * at_every + elsewhere
