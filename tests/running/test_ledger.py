from contextlib import closing

import pytest

from spacy_oonp import OonpError, Record
from spacy_oonp.inputs import InputRecord
from spacy_oonp.ontology.records.files import format_record
from spacy_oonp.running.ledger import Ledger
from spacy_oonp.running.output import open_output

RECORDS = [Record(version=1, id=id, text=text) for id, text in ((1, "张三\n"), ("b", "a\u2028b"), ("c", ""))]
COMPLETE = "".join(map(format_record, RECORDS)).encode()


def resume(path, records=RECORDS):
    with closing(Ledger()) as ledger, open_output(path, ledger, resume=True, overwrite=False) as file:
        for record in records:
            if ledger.admit(InputRecord("here", record)):
                file.write(format_record(record).encode())
    return path.read_bytes()


def test_a_kill_at_any_byte_is_recovered(tmp_path):
    for size in range(len(COMPLETE) + 1):
        (tmp_path / "out.jsonl").write_bytes(COMPLETE[:size])
        assert resume(tmp_path / "out.jsonl") == COMPLETE


def test_an_output_that_an_editor_saved_is_resumed(tmp_path):
    saved = b"\xef\xbb\xbf" + COMPLETE.replace(b"\n", b"\r\n\r\n")
    (tmp_path / "out.jsonl").write_bytes(saved)
    assert resume(tmp_path / "out.jsonl") == saved


@pytest.mark.parametrize("content", [b"My notes", b'{"id": 1, "text": "gold"}', b'{"id": \n' + COMPLETE, b"3\n"])
def test_another_file_is_left_alone(tmp_path, content):
    (tmp_path / "out.jsonl").write_bytes(content)
    with pytest.raises(OonpError, match="line 1: this is not a record that oonp parse wrote"):
        resume(tmp_path / "out.jsonl")
    assert (tmp_path / "out.jsonl").read_bytes() == content


def test_another_input_is_refused(tmp_path):
    (tmp_path / "out.jsonl").write_bytes(COMPLETE)
    with pytest.raises(OonpError, match="document '1': here: the output has another text"):
        resume(tmp_path / "out.jsonl", [Record(id="1", text="Changed.")])


def test_two_runs_cannot_share_an_output(tmp_path):
    path = tmp_path / "out.jsonl"
    with (
        closing(Ledger()) as ledger,
        open_output(path, ledger, resume=False, overwrite=False),
        pytest.raises(OonpError, match="Another run"),
    ):
        resume(path)
