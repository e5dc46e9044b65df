"""Run `oonp convert --from table`."""

from spacy_oonp import read_records
from tests.components.samples import oonp


def convert(folder, content, *options, name="table.csv", code=0):
    if content is not None:
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    result = oonp("convert", folder / name, "--from", "table", "-o", folder / "out.jsonl", *options)
    assert result.exit_code == code, result.output
    return result.output, [] if code else list(read_records(folder / "out.jsonl"))
