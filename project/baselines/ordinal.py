"""The paper's BiGRU baseline: tag each span with its object's ordinal, from the inline memory alone.

Only the head that chooses among New, Assign and Skip is replaced, so that the rows of a comparison differ in nothing
else. It can give an ordinal that is in use, or the next one.
"""

from collections.abc import Mapping, Sequence
from functools import wraps
from typing import Any

import numpy as np
import spacy
import torch
from thinc.api import Model
from torch import Tensor, nn

from spacy_oonp.models.reader import build_reader_model
from spacy_oonp.neural.carry_on import Memory
from spacy_oonp.reading.menus import SpanMenu

ORDINALS = 40  # later objects share the last tag


class OrdinalHead(nn.Module):
    def __init__(self, width: int, n_classes: int) -> None:
        super().__init__()
        self.tags = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, n_classes * ORDINALS))

    def prepare(self, menus: Sequence[SpanMenu], bases: Mapping[Any, int]) -> np.ndarray:
        """For each option, its span's row in the memory and the tag that it stands for."""
        rows = []
        for menu in menus:
            for type_id, obj in menu.options:
                ordinal = sum(other.type_id == type_id for other in menu.state.objects[: obj.number if obj else None])
                rows.append((bases[menu.state] + menu.step, type_id * ORDINALS + min(ordinal, ORDINALS - 1)))
        return np.array(rows)

    def forward(self, memory: Memory, prepared: Sequence[np.ndarray]) -> Tensor:
        rows = torch.from_numpy(np.concatenate(prepared)).to(memory.inline.spans.device)
        return self.tags(memory.inline.spans[rows[:, 0]]).gather(1, rows[:, 1:]).flatten()


@spacy.registry.architectures("project.OrdinalTagger.v1")
@wraps(build_reader_model)
def build_ordinal_tagger(**settings: Any) -> Model:
    reader = build_reader_model(**settings)
    shim: Any = reader.shims[0]
    build_network = shim.make

    def build(sizes: dict[str, Any]) -> nn.Module:
        network = build_network(sizes)
        network.spans = OrdinalHead(sizes["hidden_width"], sizes["shape"]["n_classes"])
        return network

    shim.make = build
    return reader
