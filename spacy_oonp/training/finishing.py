"""Finish the best checkpoint: fit thresholds and scores to development records, and part it from the schema file."""

from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.util import load_config

from ..components.encoder import Encoder
from ..evaluation.calibration import fact_outcomes, fit_curve
from ..ontology.records import Record
from ..ontology.records.conformance import respell
from ..progress import progress
from ..running.parsing import find_reader, load_pipeline, parse_records
from .gold_files import read_training
from .thresholds import choose_thresholds


def finish_checkpoint(path: Path, live: Language | None = None) -> None:
    """`live` is the pipeline that was trained, if it is still in memory."""
    nlp = _load_beside(path, live) if live else load_pipeline(path)
    reader, corpora = find_reader(nlp), nlp.config.interpolate()["corpora"]
    if not reader.cfg["is_trained"] or not (schema := reader.schema) or "given" not in corpora["dev"]:
        return
    config = load_config(path / "config.cfg")
    overlap = config["components"][reader.name]["scorer"].get("overlap", False)
    labelled = (
        respell(record, schema) for record in read_training(corpora["dev"]["path"]) if record.objects is not None
    )
    gold = [record.model_copy(update={"id": str(n)}) for n, record in enumerate(labelled)]
    given = corpora["dev"]["given"]
    for name, threshold in choose_thresholds(nlp, reader, gold, given=given, overlap=overlap).items():
        config["components"][name]["threshold"] = threshold
    found = map(Record.from_dict, parse_records(nlp, progress(gold, "Calibrating"), given=given))
    outcomes, _ = fact_outcomes(gold, found, overlap=overlap, schema=schema)
    reader.cfg["calibration"] = {kind: fit_curve(found) for kind, found in outcomes.items()}
    # The reader has its own copy of the schema. Without the path, any that is given on loading counts as a new one.
    reader.cfg["schema_path"] = None
    config["components"][reader.name]["schema"] = None
    config.to_disk(path / "config.cfg", interpolate=False)
    reader.to_disk(path / reader.name, exclude=["vocab", "model"])
    # spaCy notes a zero for each score that was switched off, and `spacy package` would publish those.
    meta: Any = srsly.read_json(path / "meta.json")
    weights = config["training"]["score_weights"]
    meta["performance"] = {
        name: value for name, value in meta["performance"].items() if value or weights.get(name, 0) is not None
    }
    srsly.write_json(path / "meta.json", meta)


def _load_beside(path: Path, live: Language) -> Language:
    """The checkpoint borrows the word vectors and a frozen encoder, which would otherwise be in memory twice."""
    frozen = [name for name, pipe in live.pipeline if isinstance(pipe, Encoder) and not pipe.is_trainable]
    nlp = load_pipeline(path, vocab=live.vocab, exclude=["vocab", *frozen])
    for name in frozen:
        nlp.add_pipe(name, source=live, before=live.pipe_names.index(name))
    return nlp
