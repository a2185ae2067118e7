"""Talking to Postgres: psycopg2 for statements, ADBC for whole tables."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias
from urllib.parse import quote, urlencode

import psycopg2
from psycopg2.extensions import connection, cursor, parse_dsn
from psycopg2.extras import RealDictCursor
from psycopg2.sql import Composable

from nextstay.errors import NextstayError

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

Statement: TypeAlias = str | Composable


class Lock(IntEnum):
    """Advisory locks, numbered far from those that other programs choose."""

    MIGRATION = 0x6E78_7374_0001
    LOAD = 0x6E78_7374_0002
    RUN = 0x6E78_7374_0003
    STEP = 0x6E78_7374_0004
    INSTALL = 0x6E78_7374_0005
    BEGIN = 0x6E78_7374_0006


class Queries(dict[str, str]):
    """The statements in the .sql file beside a module, each under a line `-- name: ...`."""

    def __init__(self, module_file: str) -> None:
        _, *parts = re.split(
            r"(?m)^-- name: (\w+)$", Path(module_file).with_suffix(".sql").read_text("utf-8")
        )
        super().__init__(zip(parts[::2], (part.strip() for part in parts[1::2]), strict=True))


@dataclass(frozen=True)
class Database:
    """Each call is one transaction. Statements name their parameters as `%(name)s`."""

    url: str = field(repr=False)

    @property
    def parameters(self) -> dict[str, str]:
        try:
            return parse_dsn(re.sub(r"^postgresql\+\w+:", "postgresql:", self.url))
        except psycopg2.ProgrammingError:
            # The driver's message would repeat the password.
            raise NextstayError(
                "NEXTSTAY_DATABASE_URL is not a Postgres URL. Write postgresql://USER:PASSWORD@HOST/DATABASE."
            ) from None

    def url_with(self, scheme: str = "postgresql", **changes: str) -> str:
        """The URL, with libpq parameters such as `user` or `options` replaced."""
        parts = self.parameters | changes
        login = ":".join(quote(parts.pop(key, ""), safe="") for key in ("user", "password")).rstrip(":")
        address = ""
        if re.fullmatch(r"\w[\w.-]*", parts.get("host", "")):
            address = f"{parts.pop('host')}:{parts.pop('port', '5432')}"
        name = quote(parts.pop("dbname", ""), safe="")
        return f"{scheme}://{login}@{address}/{name}?{urlencode(parts, quote_via=quote)}".rstrip("?")

    def connect(self) -> connection:
        return psycopg2.connect(**{"application_name": "nextstay", "connect_timeout": 10} | self.parameters)

    @contextmanager
    def transaction(self) -> Iterator[cursor]:
        with closing(self.connect()) as session, session, session.cursor() as statements:
            yield statements

    @contextmanager
    def lock(self, lock: Lock, *, shared: bool = False) -> Iterator[None]:
        """Wait for the lock and hold it. Postgres lets go of it if this process dies."""
        with closing(self.connect()) as session:
            session.autocommit = True
            session.cursor().callproc(
                "pg_advisory_lock_shared" if shared else "pg_advisory_lock", [int(lock)]
            )
            yield

    def is_locked(self, lock: Lock) -> bool:
        with self.transaction() as statements:
            statements.callproc("pg_try_advisory_xact_lock", [int(lock)])
            return statements.fetchone() == (False,)

    def execute(self, statement: Statement, /, **parameters: Any) -> None:
        with self.transaction() as statements:
            statements.execute(statement, parameters or None)

    def rows(self, query: Statement, /, **parameters: Any) -> list[dict[str, Any]]:
        with closing(self.connect()) as session, session:
            statements = session.cursor(cursor_factory=RealDictCursor)
            statements.execute(query, parameters or None)
            return [dict(row) for row in statements]

    def value(self, query: Statement, /, **parameters: Any) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(query, **parameters)
        return next(iter(rows[0].values())) if rows else None

    def render(self, statement: Statement, /, **parameters: Any) -> str:
        with self.transaction() as statements:
            rendered: bytes = statements.mogrify(statement, parameters or None)
        return rendered.decode().rstrip("; \n")

    @contextmanager
    def bulk(self) -> Iterator[Any]:
        """An ADBC cursor, in one transaction."""
        from adbc_driver_postgresql import dbapi

        with dbapi.connect(self.url_with()) as session:
            with session.cursor() as statements:
                yield statements
            session.commit()

    def table(self, query: Statement, /, **parameters: Any) -> "pa.Table":
        """A large result, by binary COPY. Cast `numeric` to a float: it would arrive as text."""
        with self.bulk() as statements:
            statements.execute(self.render(query, **parameters))
            return statements.fetch_arrow_table()

    def frame(self, query: Statement, /, **parameters: Any) -> "pd.DataFrame":
        return self.table(query, **parameters).to_pandas(date_as_object=False)

    def append(self, name: str, rows: "pa.Table | pd.DataFrame", first: str | None = None) -> None:
        """Add rows to `schema.table`, cast to its types, after running `first` in the same transaction."""
        import pyarrow as pa

        schema, table = name.split(".")
        if not isinstance(rows, pa.Table):
            rows = pa.Table.from_pandas(rows, preserve_index=False)
        with self.bulk() as statements:
            stored = statements.connection.adbc_get_table_schema(table, db_schema_filter=schema)
            # Types that Arrow lacks, such as uuid, travel as their bytes.
            types = {column.name: getattr(column.type, "storage_type", column.type) for column in stored}
            if first:
                statements.execute(first)
            if rows.num_rows:
                rows = rows.cast(pa.schema([(column, types[column]) for column in rows.column_names]))
                statements.adbc_ingest(table, rows, mode="append", db_schema_name=schema)
