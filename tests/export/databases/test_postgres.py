import traceback
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from typer.testing import CliRunner

from spacy_oonp import OonpError, OonpWarning, export_records, write_records
from spacy_oonp.cli import app
from tests.export.samples import STORY, identified, named


def test_the_command_exports_without_showing_the_password(postgres, tmp_path):
    write_records(tmp_path / "in.jsonl", [STORY])
    result = CliRunner().invoke(app, ["export", str(tmp_path / "in.jsonl"), "--to", "postgres", "-o", postgres.address])
    assert (result.exit_code, result.output) == (0, "Wrote to PostgreSQL\n")
    assert postgres.rows("SELECT name FROM Person") == [("Ann",)]


@pytest.mark.parametrize(
    ("to", "address", "message"),
    [
        ("postgres", "postgresql://tester:wrong-horse@127.0.0.1:{port}/postgres", "authentication failed"),
        ("postgres", "postgresql://tester:{password}@127.0.0.1:{port}/absent", '"absent" does not exist'),
        ("postgres", "host=127.0.0.1 port={port} user=tester password=wrong-horse", "authentication failed"),
        ("postgres", "host=127.0.0.1 port={port} user=tester password=wrong horse", "not a PostgreSQL address"),
        ("postgres", "postgresql://tester:%zzhorse@127.0.0.1:{port}/postgres", "not a PostgreSQL address"),
        ("postgres", "postgresql://127.0.0.1:{port}/postgres?password=a&horse", "not a PostgreSQL address"),
        ("postgres", "postgresql://tester:horse@127.0.0.1:{port}/horse@127.0.0.1", "percent-encoded"),
        ("postgres", "postgresql+psycopg://tester:horse@127.0.0.1:{port}/postgres", "not a PostgreSQL address"),
        ("sqlite", "postgresql://tester:horse@127.0.0.1:{port}/postgres", "Use --to postgres"),
        ("csv", "host=127.0.0.1 port={port} password=horse", "Use --to postgres"),
    ],
)
def test_no_error_holds_the_password(server, tmp_path, monkeypatch, to, address, message):
    monkeypatch.chdir(tmp_path)
    address = address.format(port=urlsplit(server).port, password=urlsplit(server).password)
    with pytest.raises(OonpError, match=message) as caught:
        export_records([STORY], to, address)
    assert "horse" not in "".join(traceback.format_exception(caught.value))
    assert list(tmp_path.iterdir()) == []


def test_nul_is_replaced_with_a_warning(postgres):
    with pytest.warns(OonpWarning, match="NUL"):
        postgres.export([named("a\0b")])
    assert postgres.rows("SELECT text FROM documents") == [("a\ufffdb",)]


def test_exports_at_the_same_time_take_turns(postgres):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(postgres.export, ([identified(id)] for id in "abc")))
    assert postgres.rows("SELECT documents FROM entities") == [(3,)]


def test_a_view_of_the_users_is_never_dropped(postgres):
    postgres.export([STORY])
    postgres.run("CREATE VIEW mine AS SELECT value FROM Item")
    with pytest.raises(OonpError, match=r"nothing was changed.*view mine depends"):
        postgres.export([identified()])
    assert postgres.rows("SELECT * FROM mine") == [("$90",)]
