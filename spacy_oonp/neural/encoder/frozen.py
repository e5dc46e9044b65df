"""Read texts with layers whose weights stay as they are, in the fastest way that gives the right vectors."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from tempfile import TemporaryFile
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..layers import torch_threads
from .int8 import Int8Layers, has_known_layers
from .torch_layers import HAS_BFLOAT16, batches_of, run_layers, stack_of, view_of, with_layers
from .windows import Pieces, Text, cut

# Saved with each encoder.
ENCODER_SETTINGS = {
    "window": 400,  # word pieces that the model reads at once
    "margin": 32,  # of those, how many at each cut are read only as context
    "clip": 3.0,  # a few columns of a transformer are far larger than the rest
    "compact": True,  # whether the weights are saved in half precision, and may run in int8
}
# The most that int8 vectors may differ from float32 ones, as a share of how much those differ from each other.
TOLERANCE = 0.25
# The first of these sets the scales of int8, and the others check it.
SAMPLES = (
    "The committee met on 4 March 2021, and approved a budget of $1,250. Ms Okafor (the chair) said that it was too "
    "small.\nHowever, nobody else voted against it, so the work will begin in the spring. 会议于下午三点结束。",
    "After the storm, two of the 14 bridges were closed. Engineers from Porto expect them to open again by June.",
    "Il pleuvait quand elle est partie. 她昨天买了两本书，花了80元。",
)


def mix(layers: Tensor, clip: float) -> Tensor:
    """From [layers, pieces, width] to a vector for each piece: the mean over the upper half of the layers."""
    return layers[len(layers) // 2 :].mean(0).clamp(-clip, clip)


class FrozenLayers:
    """A model's first `depth` layers, or all of them. `precision` says how they run."""

    def __init__(self, model: Any, tokenizer: Any, settings: dict[str, Any], depth: int | None = None) -> None:
        self.model = view_of(model) if depth is None else with_layers(model, slice(depth))
        self.width: int = model.config.hidden_size
        self._tokenizer, self._settings = tokenizer, settings
        limit = min(tokenizer.model_max_length, getattr(model.config, "max_position_embeddings", 1 << 20) - 2)
        self._window = min(settings["window"], limit)
        is_cpu = model.device.type == "cpu"
        self._int8 = self._checked_int8() if settings["compact"] and is_cpu and has_known_layers(model) else None
        self.precision = "int8" if self._int8 else "bfloat16" if is_cpu and HAS_BFLOAT16 else "float32"

    def cut(self, text: Text) -> Pieces:
        return cut(self._tokenizer, text, self._window, self._settings["margin"])

    def sample_windows(self) -> list[list[int]]:
        no_words = np.zeros(0, dtype=np.int64)
        return [self.cut(Text(sample, no_words, no_words)).windows[0] for sample in SAMPLES]

    @torch.no_grad()
    def _checked_int8(self) -> Int8Layers | None:
        first, *others = self.sample_windows()
        int8, clip = Int8Layers(self.model, first), self._settings["clip"]
        exact = torch.cat([mix(layers, clip) for layers in run_layers(self.model, others, exact=True)])
        found = torch.cat([mix(int8(window), clip) for window in others])
        return int8 if (found - exact).norm() <= TOLERANCE * (exact - exact.mean(0)).norm() else None

    def page_out(self) -> None:
        """The int8 layers have their own weights. Map the float ones to a file, so that they take no memory."""
        if self._int8:
            weights = list(stack_of(self.model)[1].parameters())
            with TemporaryFile() as file:
                for each in weights:
                    file.write(each.detach().numpy().tobytes())
                file.flush()
                mapped = np.memmap(file, dtype=np.float32, mode="c")
            for each, part in zip(weights, np.split(mapped, np.cumsum([each.numel() for each in weights]))):
                each.data = torch.from_numpy(part).view_as(each)

    def word_vectors(self, texts: Sequence[Pieces]) -> list[np.ndarray]:
        """For each text, [words, width] in half precision."""
        mixed = self.read(texts, lambda layers: mix(layers, self._settings["clip"]))
        return [text.by_word(vectors, self.width).half().numpy() for text, vectors in zip(texts, mixed)]

    def read(self, texts: Sequence[Pieces], keep: Callable[[Tensor], Tensor]) -> list[list[Tensor]]:
        """For each window of each text, what `keep` makes of its layers' output, [layers, pieces, width]."""
        windows = [window for text in texts for window in text.windows]
        batches = [[position] for position in range(len(windows))] if self._int8 else list(batches_of(windows))
        kept: dict[int, Tensor] = {}

        @torch.no_grad()
        def run(batch: list[int]) -> None:
            own = [windows[position] for position in batch]
            for position, layers in zip(batch, map(self._int8, own) if self._int8 else run_layers(self.model, own)):
                kept[position] = keep(layers).cpu()

        cores = torch.get_num_threads()
        if self.model.device.type == "cpu" and cores > 1 and len(batches) >= (2 if self._int8 else cores):
            # One batch on each core is faster than all cores on each batch, by far on a busy machine.
            with torch_threads(1), ThreadPoolExecutor(cores, initializer=torch.set_num_threads, initargs=(1,)) as pool:
                list(pool.map(run, batches))
        else:
            list(map(run, batches))
        in_order = map(kept.pop, range(len(windows)))
        return [list(islice(in_order, len(text.windows))) for text in texts]
