"""The schemas that nextstay makes, and the numbered migrations that fill them."""

from contextlib import closing
from pathlib import Path

import psycopg2
from psycopg2 import sql
from psycopg2.extensions import cursor

from nextstay.database import Database, Lock, Queries
from nextstay.errors import NextstayError

SQL = Queries(__file__)
MIGRATIONS = Path(__file__).with_name("migrations")
SIGNATURE = "Made by nextstay."
SCHEMAS = {
    "recs": "The current release: hotels to show each guest, how sure that is, and why.",
    "nextstay_raw": "What the sources gave.",
    "nextstay_staging": "dbt: the raw tables, renamed and cast.",
    "nextstay_intermediate": "dbt: steps on the way to the marts.",
    "nextstay_marts": "dbt: clean hotels, guests, stays and reviews. Rebuilt every night.",
    "nextstay_releases": "The rows of every kept release. Read them through recs.",
    "nextstay_state": "What lasts from one night to the next.",
    "nextstay_airflow": "Airflow's own tables.",
    "nextstay_mlflow": "MLflow's own tables.",
}


def migrate(database: Database, migrations: Path = MIGRATIONS) -> None:
    """Apply the migrations that are missing, all in one transaction."""
    files = {file.stem: file for file in sorted(migrations.glob("*.sql"))}
    try:
        with database.transaction() as statements:
            if (encoding := statements.connection.get_parameter_status("server_encoding")) != "UTF8":
                raise NextstayError(
                    f"The database is in {encoding}, which cannot hold every review. "
                    "Give nextstay one made with CREATE DATABASE name ENCODING 'UTF8' TEMPLATE template0."
                )
            statements.callproc("pg_advisory_xact_lock", [int(Lock.MIGRATION)])
            _make_schemas(statements)
            statements.execute(SQL["applied"])
            applied = {name for (name,) in statements}
            if unknown := sorted(applied - files.keys()):
                raise NextstayError(
                    f"A newer nextstay has migrated this database ({unknown[-1]}). Upgrade to open it."
                )
            for name in sorted(files.keys() - applied):
                statements.execute(files[name].read_text("utf-8"))
                statements.execute(SQL["record"], {"name": name})
    except psycopg2.errors.InsufficientPrivilege as error:
        raise NextstayError(
            f"{error.diag.message_primary}. nextstay's role needs to make its own schemas: "
            "ask for GRANT CREATE ON DATABASE, or for a database that the role owns."
        ) from error


def _make_schemas(statements: cursor) -> None:
    statements.execute(SQL["comments"], {"schemas": list(SCHEMAS)})
    comments = dict(statements.fetchall())
    if foreign := [name for name, comment in comments.items() if SIGNATURE not in (comment or "")]:
        raise NextstayError(
            f"The database already has a schema {foreign[0]} that nextstay did not make. "
            "Nothing was changed. Rename that schema, or set NEXTSTAY_DATABASE_URL to another database."
        )
    for name in SCHEMAS.keys() - comments.keys():
        create = sql.SQL(SQL["create_schema"]).format(schema=sql.Identifier(name))
        statements.execute(create, {"comment": f"{SCHEMAS[name]} {SIGNATURE}"})
    if "nextstay_state" not in comments:
        statements.execute(SQL["create_ledger"])


def tables_with(database: Database, column: str, *schemas: str) -> list[sql.Identifier]:
    """The tables that have a column of this name. Pruning and erasure find their tables so."""
    found = database.rows(SQL["tables_with"], name=column, schemas=list(schemas))
    return [sql.Identifier(row["table_schema"], row["table_name"]) for row in found]


def vacuum(database: Database, tables: list[sql.Identifier]) -> None:
    with closing(database.connect()) as session:
        session.autocommit = True
        session.cursor().execute(sql.SQL(SQL["vacuum"]).format(tables=sql.SQL(", ").join(tables)))
