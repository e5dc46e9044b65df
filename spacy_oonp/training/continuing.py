"""Go on training a pipeline: the same networks, and each weight kept by the name of what it stands for."""

import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal

import torch
from spacy.language import Language

from ..components.encoder import Encoder
from ..components.event_tagger import EventTagger
from ..components.reader import Reader
from ..components.sentence_tagger import SentenceTagger
from ..components.span_finder import SpanFinder
from ..errors import OonpWarning, TrainingError
from ..models.torch_layer import listens, shim_of
from ..reading.action_space import ActionSpace, ChangingProperty
from ..running.parsing import find_reader, load_pipeline
from .frozen import make_frozen_loader
from .pretrained import ENCODER
from .thresholds import CANDIDATES

Names = list[Any]  # one for each row or column
_OURS = (Reader, SpanFinder, EventTagger)
# Over trained layers, random weights would be noise for a new feature or tag, and fire everywhere for a new output.
_QUIET = ("tokens.3.weight", "tokens.3.bias", "pairs.output.weight", "symbols.weight", "tags.weight")


def load_earlier(path: str | Path, *, exclude: Sequence[str] = ()) -> Language:
    nlp = load_pipeline(path, exclude=exclude)
    if not (reader := find_reader(nlp)).cfg["is_trained"]:
        raise TrainingError(f"--start-from {path}: its reader is untrained. Name it with --base to keep its spans.")
    if listens(reader.model):
        raise TrainingError(
            f"--start-from {path}: its reader listens to another component, and such a pipeline cannot be "
            "continued. Train again."
        )
    return nlp


def make_loader(path: str, stage: Literal["before", "after"]) -> Callable[[Language], Language]:
    """From `path`, a pipeline gets what is not trained before it is initialised, and the weights afterwards."""

    def load_untrained(nlp: Language) -> Language:
        earlier, reader = load_earlier(path, exclude=[ENCODER]), find_reader(nlp)
        if reader.schema is None and (schema := find_reader(earlier).schema):
            reader.use_schema(schema)
        if ENCODER in nlp.pipe_names and isinstance(encoder := nlp.get_pipe(ENCODER), Encoder) and earlier.path:
            encoder.from_disk(earlier.path / ENCODER, exclude=["vocab"])
        return make_frozen_loader(base=path)(nlp)

    def load_weights(nlp: Language) -> Language:
        earlier = load_earlier(path, exclude=[ENCODER])
        for name, new in nlp.pipeline:
            old = find_reader(earlier) if isinstance(new, Reader) else dict(earlier.pipeline).get(name)
            if isinstance(new, _OURS) and isinstance(old, _OURS):
                _keep_labels(old, new)
                new.model.layers[0].from_bytes(old.model.layers[0].to_bytes())
                _copy_weights(old, new)
        return nlp

    return load_untrained if stage == "before" else load_weights


def _keep_labels(old: Any, new: Any) -> None:
    """The new records may lack something that the earlier ones had."""
    before, shim = shim_of(old.model).cfg, shim_of(new.model)
    sizes = dict(shim.cfg)
    if isinstance(new, Reader):
        sizes["labels"] = sorted({*before["labels"], *sizes["labels"]})
        sizes["symbols"] = _symbols(before["symbols"], sizes["symbols"])
        new.cfg["upstream_labels"] = sorted({*old.cfg["upstream_labels"], *new.cfg["upstream_labels"]})
        kept, fitted = old.cfg["reading"], new.cfg["reading"]
        if fitted["pronouns"] and not kept["pronouns"]:
            message = "The records mark pronouns, which the earlier reader takes for names. To learn them, train anew."
            warnings.warn(message, OonpWarning, stacklevel=2)
        new.adjust(
            **{name: kept[name] for name in (*CANDIDATES, "pronouns", "common_words", "follows_names") if name in kept},
            unnamed_links=sorted({*kept["unnamed_links"], *fitted["unnamed_links"]}),
            sharing=max(kept["sharing"], fitted["sharing"]),
            linked_only=fitted["linked_only"] or kept["linked_only"],
        )
        assert new.action_space is not None
        sizes["shape"] = new.action_space.shape._asdict()
        new.cfg |= {name: old.cfg[name] for name in ("is_trained", "updates", "longest")}
    elif isinstance(new, SpanFinder):
        new.cfg["labels"] = sorted({*old.cfg["labels"], *new.cfg["labels"]})
        new.cfg["least"], sizes["rank"] = old.cfg["least"], before.get("rank", 0)
        new.cfg["shares_extents"] |= old.cfg["shares_extents"]
        sizes |= {"n_labels": len(new.cfg["labels"]), "max_length": max(before["max_length"], sizes["max_length"])}
    else:
        new.cfg["event_labels"] = sorted({*old.cfg["event_labels"], *new.cfg["event_labels"]})
        new.cfg["weighs"] = old.cfg["weighs"]
        sizes["n_tags"] = len(new.tags)
    shim.build(sizes)
    if isinstance(new, SentenceTagger):
        new.start_low()


def _symbols(before: dict[str, Any], fitted: dict[str, Any]) -> dict[str, Any]:
    """A reader gets the features that were added since, unless its network is of another kind than a new one."""
    if all(before.get(name, 0) == fitted[name] for name in ("by_label", "heading_words", "antecedents")):
        return fitted
    return before | {"tables": fitted["tables"] | before["tables"]}


def _parameters(pipe: Any, module: Any) -> dict[str, Any]:
    """By name. Those of a property that changes are named after it, and not after its place in the schema."""
    named = dict(module.named_parameters())
    for i, prop in enumerate(pipe.action_space.changing if isinstance(pipe, Reader) and pipe.action_space else ()):
        prefix = f"histories.properties.{i}."
        named = {name.replace(prefix, _prefix(pipe.action_space, prop)): weights for name, weights in named.items()}
    return named


def _prefix(space: ActionSpace, prop: ChangingProperty) -> str:
    return f"{space.classes[prop.owner]}.{prop.name} as {'category' if prop.values else 'text'}: "


def _copy_weights(old: Any, new: Any) -> None:
    modules: list[Any] = [shim_of(pipe.model).module for pipe in (old, new)]
    before, after = map(_parameters, (old, new), modules)
    axes = [_axes(pipe, module) for pipe, module in zip((old, new), modules)]
    for name, weights in after.items():
        if name not in before:
            continue
        places = []
        for axis in range(weights.dim()):
            was, now = (
                own.get(name, {}).get(axis, range(tensor.shape[axis]))
                for own, tensor in zip(axes, (before[name], weights))
            )
            positions = {key: i for i, key in enumerate(was)}
            places.append([(positions[key], i) for i, key in enumerate(now) if key in positions])
        if all(places):
            sources, targets = (
                torch.meshgrid(*(torch.tensor([pair[side] for pair in pairs]) for pairs in places), indexing="ij")
                for side in (0, 1)
            )
            with torch.no_grad():
                if name.endswith(_QUIET):
                    weights.zero_()
                weights[targets] = before[name][sources]


def _axes(pipe: Any, module: Any) -> dict[str, dict[int, Names]]:
    """By parameter and axis, what each position stands for, wherever that depends on the schema or the labels."""
    if isinstance(pipe, SpanFinder):
        outputs = [(part, label) for part in range(4) for label in pipe.cfg["labels"]]
        return {
            "tokens.3.weight": {0: outputs},
            "tokens.3.bias": {0: outputs},
            "lengths": {0: list(pipe.cfg["labels"])},
        }
    if isinstance(pipe, EventTagger):
        return {name: {0: pipe.tags} for name in ("output.weight", "output.bias", "words.1.weight")}
    space, sizes = pipe.action_space, shim_of(pipe.model).cfg

    def each(names: Names, count: int) -> Names:
        return [(name, unit) for name in names for unit in range(count)]

    owned = [(type, spec) for type, specs in zip(space.classes, space.own_properties) for spec in specs]
    units = {
        "spans": each(space.classes, 2),
        "links": each(space.timed_links, 4),
        "properties": [(type, spec.name, value) for type, spec in owned for value in spec.values or [None]],
    }
    if space.unnamed_links:
        units["unnamed_links"] = each(space.timed_links, 2)
    copied = [
        (type, name)
        for type, spec in zip(space.classes, space.specs)
        for name, p in spec.properties.items()
        if p.labels and not p.changes
    ]
    slots = [*(slot.name for slot in space.slots if slot.is_link), *copied]
    axes = {
        "inline.tags.weight": {0: each([0, 1, *sizes["labels"]], 3)},
        "inline.labels.weight": {0: [0, 1, *sizes["labels"]]},
        "inline.symbols.weight": {1: _numbered(module.inline.bits.names)},
        "carry_on.history.weight": {0: [0, 1, *units["spans"]]},
        "pairs.symbols.weight": {1: _numbered(module.pairs.bits.names)},
        "pairs.output.weight": {0: slots},
        "pairs.output.bias": {0: slots},
    }
    if space.changing:
        axes["histories.tracks.symbols.weight"] = {1: _numbered(module.histories.tracks.bits.names)}
    for prop in (prop for prop in space.changing if prop.values):
        states: Names = [0, *prop.values, None]
        by_state = {"before.weight": states, "decided.weight": each(states, 2)}
        by_state |= {"output.weight": [*states, 1], "output.bias": [*states, 1]}
        axes |= {_prefix(space, prop) + name: {0: names} for name, names in by_state.items()}
    for head, rows in units.items():
        bits = _numbered(getattr(module, head).bits.names)
        axes[f"{head}.symbols.weight"] = {1: bits}
        axes[f"{head}.output"] = {0: rows, 1: [*range(sizes["hidden_width"]), *bits]}
    return axes


def _numbered(names: list[str]) -> Names:
    """A feature has one bit for each of its thresholds, all under its name."""
    return [(name, names[:i].count(name)) for i, name in enumerate(names)]
