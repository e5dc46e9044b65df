"""Empty databases to export into. PostgreSQL's is on a server that these tests start, on loopback alone."""

import os
import re
import shutil
import socket
import sqlite3
import subprocess
from contextlib import closing
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from spacy_oonp import export_records
from spacy_oonp.export.tables import COLUMNS
from tests.export.samples import in_order

PASSWORD = "s3cret-horse"
_numbers = count()


class Target:
    def __init__(self, to, address, connect):
        self.to, self.address, self._connect = to, address, connect

    def export(self, records, **options):
        export_records(records, self.to, self.address, **options)

    def run(self, sql):
        with closing(self._connect(self.address)) as connection:
            cursor = connection.execute(sql)
            names = [column[0].lower() for column in cursor.description or ()]
            rows = [dict(zip(names, row)) for row in cursor.fetchall()] if names else []
            connection.commit()
        return rows

    def rows(self, sql):
        return [tuple(row.values()) for row in self.run(sql)]

    def stored(self, tables=COLUMNS):
        """The rows of the export's tables, without any columns of the user's."""
        return in_order({name: self.run(f"SELECT {', '.join(COLUMNS[name])} FROM {name}") for name in tables})

    def assert_gives_the_tables_shown(self, page, count):
        """Run the queries of a page of the docs."""

        def cell(value):
            return "" if value is None else f"{value:.0f}" if isinstance(value, float) else str(value)

        queries = re.findall(r"^```sql\n(.*?)^```\n\n((?:\|[^\n]*\n)+)", page, re.M | re.S)
        assert len(queries) == page.count("```sql") == count
        for query, table in queries:
            header, _, *rows = ([text.strip() for text in line.split("|")[1:-1]] for line in table.splitlines())
            found = [{name: cell(value) for name, value in row.items()} for row in self.run(query)]
            assert found == [dict(zip(header, row)) for row in rows]


@pytest.fixture(scope="session")
def server():
    """The address of a running server."""
    pytest.importorskip("psycopg")
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not initdb:
        pytest.skip("PostgreSQL is not installed")
    user = "nobody" if os.name == "posix" and os.geteuid() == 0 else None  # the server refuses to run as root
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    with TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("PG")]:
            patch.delenv(name)

        def run(program, *arguments):
            command = [Path(initdb).resolve().with_name(program), "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        Path(folder, "password").write_text(PASSWORD)
        for path in (folder, Path(folder, "password")) if user else ():
            shutil.chown(path, user)
        run("initdb", "-U", "tester", "--pwfile=password", "--auth=scram-sha-256", "--no-sync", "--no-locale", "-EUTF8")
        with Path(folder, "data", "postgresql.conf").open("a") as file:
            file.write(f"listen_addresses = '127.0.0.1'\nport = {port}\nunix_socket_directories = ''\nfsync = off\n")
        run("pg_ctl", "start", "--wait", "--log=log")
        try:
            yield f"postgresql://tester:{PASSWORD}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


@pytest.fixture
def postgres(server):
    name = f"test_{next(_numbers)}"
    target = Target("postgres", f"{server}?options=-csearch_path%3D{name}", pytest.importorskip("psycopg").connect)
    target.run(f"CREATE SCHEMA {name}")
    return target


@pytest.fixture
def sqlite(tmp_path):
    return Target("sqlite", tmp_path / "a.db", sqlite3.connect)


@pytest.fixture(params=["sqlite", "postgres"])
def db(request):
    return request.getfixturevalue(request.param)
