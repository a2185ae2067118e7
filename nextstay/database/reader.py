"""The role that can read `recs` and nothing else."""

import os
import secrets

import psycopg2
from psycopg2 import sql
from psycopg2.extensions import encrypt_password

from nextstay.database import Database, Lock, Queries

SQL = Queries(__file__)


def reader_url(database: Database) -> str | None:
    """The read-only role's URL. None where nextstay may not create roles and was given no other."""
    if given := os.environ.get("NEXTSTAY_READER_URL"):
        return given
    name = database.value(SQL["database"])
    # Roles belong to the whole server, so each database needs its own.
    role = "nextstay_reader" if name == "nextstay" else f"nextstay_reader_{name}"[:63]
    password = database.value(SQL["password"], fresh=secrets.token_hex(16))
    url = database.url_with(user=role, password=password)
    try:
        if Database(url).value(SQL["reads_everything"]):
            return url
    except psycopg2.OperationalError:
        pass  # The role is still to be made, or the database was restored from elsewhere.
    try:
        _grant(database, name, role, password)
    except psycopg2.errors.InsufficientPrivilege:
        return None
    return url


def reader(database: Database) -> Database:
    """The read-only role or, without one, nextstay's own in read-only transactions."""
    return Database(reader_url(database) or database.url_with(options="-c default_transaction_read_only=on"))


def _grant(database: Database, name: str, role: str, password: str) -> None:
    names = {"role": sql.Identifier(role), "database": sql.Identifier(name)}
    with database.transaction() as statements:
        statements.callproc("pg_advisory_xact_lock", [int(Lock.MIGRATION)])
        statements.execute(SQL["role_exists"], {"role": role})
        if not statements.rowcount:
            statements.execute(sql.SQL(SQL["create_role"]).format(**names))
        verifier = encrypt_password(password, role, statements, "scram-sha-256")
        statements.execute(sql.SQL(SQL["grant"]).format(**names), {"verifier": verifier})
