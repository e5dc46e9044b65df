"""Which pipeline or language model wrote an output, so that --resume does not go on with another.

This is noted in a hidden file beside the output. If that file is absent, the records themselves can still show that
another schema or model was used.
"""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import OonpError
from ..ontology.records.provenance import MODEL_LABELLED
from ..ontology.schema import Schema

_LABEL = "oonp label"  # the whole note, in outputs from before it had a hash


class Origin(NamedTuple):
    fingerprint: str
    schema: Schema | None
    model: str | None = None  # the language model, if one writes the records

    @classmethod
    def of_model(cls, model: str, instructions: str, schema: Schema) -> "Origin":
        """The instructions hold all of the schema that the model sees, so other changes to the schema do not count."""
        digest = hashlib.sha256(repr((model, instructions)).encode()).hexdigest()
        return cls(f"{_LABEL} {digest}", schema, model)

    def check_note(self, output: Path) -> None:
        if not note_of(output).is_file():
            return
        note = note_of(output).read_text("utf-8", errors="replace").strip()
        if note != self.fingerprint and not (self.model and note == _LABEL):
            writer = "with another model or schema, or by a pipeline" if self.model else "by another pipeline"
            raise _mixing(f"{output} was written {writer}")

    def check_record(self, record: Mapping[str, Any], where: str) -> None:
        for part in (*(record.get("objects") or ()), *(record.get("links") or ())):
            if self.schema and part["type"] not in self.schema.objects and part["type"] not in self.schema.links:
                raise _mixing(f"{where}: this pipeline has no type {part['type']!r}, so another one wrote it")
        meta = record.get("meta")
        if self.model and not (isinstance(meta, dict) and meta.get(MODEL_LABELLED) == self.model):
            raise _mixing(f"{where}: this was labelled by another model or a pipeline, and not by {self.model!r}")

    def write_note(self, output: Path) -> None:
        note_of(output).write_text(self.fingerprint + "\n", encoding="utf-8")


def note_of(output: Path) -> Path:
    return output.with_name(f".{output.name.lstrip('.')}.pipeline")


def _mixing(found: str) -> OonpError:
    return OonpError(f"{found}. Resume with that one, start again with --overwrite, or pass --mix-pipelines to go on.")


def fingerprint(folder: Path) -> str:
    """A hash of a pipeline's components. It stays the same when the pipeline is moved, renamed or packaged."""
    digest = hashlib.sha256()
    for file in sorted(folder.glob("*/**/*")):
        parts = file.relative_to(folder).parts
        if file.is_file() and parts[0] != "vocab" and not any(part.startswith(".") for part in parts):
            with file.open("rb") as content:
                digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()
