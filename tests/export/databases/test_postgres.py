import traceback
from urllib.parse import urlsplit

import pytest
from typer.testing import CliRunner

from spacy_oonp import OonpError, OonpWarning, export_records, write_records
from spacy_oonp.cli import app
from tests.export.samples import STORY, identified, named, rewritten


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


def test_a_view_of_the_users_is_never_dropped(postgres):
    postgres.export([STORY])
    postgres.run("CREATE VIEW mine AS SELECT value FROM Item")
    with pytest.raises(OonpError, match=r"nothing was changed.*view mine depends"):
        postgres.export([identified()])
    assert postgres.rows("SELECT * FROM mine") == [("$90",)]


ATTACHED = """
SELECT relowner::regrole::text, reloptions, obj_description(oid, 'pg_class'),
    ARRAY(SELECT unnest(relacl)::text ORDER BY 1),
    ARRAY(SELECT (attname, attacl, col_description(attrelid, attnum), atthasdef)::text FROM pg_attribute
        WHERE attrelid = c.oid AND attname IN ('label', 'value') ORDER BY 1),
    ARRAY(SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE tgrelid = c.oid),
    ARRAY(SELECT rulename FROM pg_rewrite WHERE ev_class = c.oid ORDER BY 1)
FROM pg_class AS c WHERE oid = 'item'::regclass
"""


@pytest.mark.parametrize("later", [identified(), rewritten(STORY, a="b")], ids=["typed", "grown"])
def test_a_view_keeps_what_the_user_attached_to_it(postgres, later, request):
    later["objects"][2]["properties"]["colour"] = "red"
    postgres.export([STORY])
    [(schema,)] = postgres.rows("SELECT current_schema()")
    reader, owner = (f'"{role} {request.node.callspec.id}"' for role in ("Reader", "Owner"))
    postgres.run(f"""
        CREATE ROLE {reader}; CREATE ROLE {owner}; ALTER VIEW item OWNER TO {owner};
        GRANT SELECT ON objects, properties TO {owner};
        GRANT SELECT ON item TO {reader} WITH GRANT OPTION; GRANT SELECT (value) ON item TO PUBLIC;
        COMMENT ON VIEW item IS 'It''s 100% ours?'; COMMENT ON COLUMN item.value IS 'Worth';
        ALTER VIEW item SET (security_barrier); ALTER VIEW item ALTER label SET DEFAULT 'x';
        CREATE FUNCTION ignore() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
        CREATE TRIGGER mine INSTEAD OF UPDATE ON item FOR EACH ROW EXECUTE FUNCTION ignore();
        CREATE RULE never AS ON DELETE TO item DO INSTEAD NOTHING;
        ALTER DEFAULT PRIVILEGES IN SCHEMA {schema} GRANT ALL ON TABLES TO PUBLIC
    """)
    before = postgres.rows(ATTACHED)
    postgres.export([later])
    assert postgres.rows("SELECT max(colour) FROM item") == [("red",)]
    assert postgres.rows(ATTACHED) == before


def test_a_foreign_key_from_another_schema_is_respected(postgres):
    postgres.export([STORY])
    postgres.run("""
        CREATE SCHEMA "Other"; CREATE TABLE "Other"."My notes" ("Of" TEXT REFERENCES objects ON DELETE CASCADE);
        INSERT INTO "Other"."My notes" VALUES ('a#p1')
    """)
    with pytest.raises(OonpError, match='"My notes" has a foreign key'):
        postgres.export([rewritten(STORY, p1="p2")])
