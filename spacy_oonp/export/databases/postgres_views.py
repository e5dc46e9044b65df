"""Replace a view in PostgreSQL without losing what the user attached to it.

The server cannot change the type of a view's column in place, and dropping the view takes its grants, comments and
triggers with it. So the statements that restore them are collected first.
"""

from .connection import Database

_VIEW = "WITH view AS (SELECT oid::regclass::text AS name, * FROM pg_class WHERE oid = to_regclass(?)) "
_COLUMNS = "view JOIN pg_attribute ON attrelid = view.oid"
_GRANTEE = "CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END"
_TO_GRANTEE = f"' ON ' || name || ' TO ' || {_GRANTEE} || CASE WHEN is_grantable THEN ' WITH GRANT OPTION' ELSE '' END"
_PRIVILEGES = "view, aclexplode(coalesce(relacl, acldefault('r', relowner)))"

# Each of these selects statements. One that would have nothing to say is NULL.
_OWNER = "'ALTER VIEW ' || name || ' OWNER TO ' || relowner::regrole::text FROM view"
_OPTIONS = "'ALTER VIEW ' || name || ' SET (' || array_to_string(reloptions, ', ') || ')' FROM view"
_REVOKE_ALL = f"DISTINCT 'REVOKE ALL ON ' || name || ' FROM ' || {_GRANTEE} FROM {_PRIVILEGES}"
_ATTACHED = [
    f"'GRANT ' || privilege_type || {_TO_GRANTEE} FROM {_PRIVILEGES}",
    f"'GRANT ' || privilege_type || ' (' || quote_ident(attname) || ')' || {_TO_GRANTEE} "
    f"FROM {_COLUMNS}, aclexplode(attacl)",
    "'COMMENT ON VIEW ' || name || ' IS ' || quote_literal(obj_description(oid, 'pg_class')) FROM view",
    "'COMMENT ON COLUMN ' || name || '.' || quote_ident(attname) || ' IS ' || "
    f"quote_literal(col_description(attrelid, attnum)) FROM {_COLUMNS}",
    "'ALTER VIEW ' || name || ' ALTER ' || quote_ident(attname) || ' SET DEFAULT ' || pg_get_expr(adbin, adrelid) "
    f"FROM {_COLUMNS} JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum",
    "pg_get_triggerdef(t.oid) FROM view JOIN pg_trigger AS t ON tgrelid = view.oid",
    "pg_get_ruledef(r.oid) FROM view JOIN pg_rewrite AS r ON ev_class = view.oid AND rulename != '_RETURN'",
]


def replace_view(db: Database, quoted_name: str, query: str, *, only_grows: bool) -> None:
    def statements(*selections: str) -> list[str]:
        return [sql for one in selections for (sql,) in db.execute(f"{_VIEW} SELECT {one}", [quoted_name]) if sql]

    owner, restoring = statements(_OWNER), statements(_OPTIONS)  # even CREATE OR REPLACE resets the options
    if only_grows or not owner:
        db.execute(f"CREATE OR REPLACE VIEW {quoted_name} AS {query}")
    else:
        attached = statements(*_ATTACHED)
        db.execute(f"DROP VIEW {quoted_name}")  # the server refuses this while a view of the user's depends on it
        db.execute(f"CREATE VIEW {quoted_name} AS {query}")
        db.execute(owner[0])
        restoring += statements(_REVOKE_ALL) + attached  # default privileges may have granted what the user had revoked
    for sql in restoring:
        db.execute(sql)
