"""Add to a component of model format 1 the settings that it took for granted. They are in `format1.json`."""

from pathlib import Path
from typing import Any

import srsly
from spacy.util import load_config

from ..models.torch_layer import ModuleShim
from ..ontology.schema import Schema
from ..reading.action_space import ActionSpace

SETTINGS: Any = srsly.read_json(Path(__file__).with_suffix(".json"))


def upgrade_cfg(cfg: dict[str, Any], shim: ModuleShim, folder: Path | None) -> dict[str, Any]:
    """The `cfg` of an event tagger or a reader, in format 2. `folder` is the component's, if it was read from disk."""
    if "event_labels" in cfg:
        return cfg | SETTINGS["events"] | {"layout": None, "proposes": False}
    if folder and (config := folder.parent / "config.cfg").is_file():
        cfg = cfg | {"schema_path": load_config(config).get("components", {}).get(folder.name, {}).get("schema")}
    return cfg | {
        "reading": SETTINGS["reading"],
        "layout": None,
        "is_trained": cfg["updates"] > 0,
        "upstream_labels": shim.cfg.get("labels", []),
    }


def upgrade_sizes(sizes: dict[str, Any]) -> dict[str, Any]:
    """A reader's network was saved with the whole schema, and with nothing of its features."""
    if "schema" not in sizes:
        return sizes
    settings = sizes.pop("settings")
    shape = ActionSpace(Schema.from_dict(sizes.pop("schema")), second_look=settings["second_look"]).shape
    return sizes | settings | {"shape": shape._asdict(), "symbols": SETTINGS["features"]}
