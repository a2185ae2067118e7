"""`nextstay sql` and `url`."""

import os
import shutil
import sys

import click

from nextstay.errors import NextstayError
from nextstay.home import Home

owner_option = click.option(
    "--owner", is_flag=True, help="Use nextstay's own role, and not the read-only one."
)


@click.command()
@click.argument("query", required=False)
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV that is safe to open in a spreadsheet.")
@owner_option
@click.pass_obj
def sql(home: Home, query: str | None, as_csv: bool, owner: bool) -> None:
    """Run a query on `recs`. With no query, read one from a pipe, or open psql."""
    import psycopg2

    from nextstay.database.reader import reader
    from nextstay.services import postgres
    from nextstay.tables import print_csv, print_table

    database = home.database if owner else reader(home.database)
    if query is None and sys.stdin.isatty():
        psql = shutil.which("psql") or str(postgres.programs(home) / "psql")
        # In the environment, because any user can read a process's arguments.
        password = {"PGPASSWORD": database.parameters.get("password", "")}
        os.execve(psql, [psql, database.url_with(password="")], os.environ | password)
    try:
        with database.transaction() as statements:
            statements.execute(query or sys.stdin.read())
            if statements.description:
                show = print_csv if as_csv else print_table
                show([column.name for column in statements.description], statements)
    except (psycopg2.errors.InsufficientPrivilege, psycopg2.errors.ReadOnlySqlTransaction) as error:
        hint = "" if owner else " This role only reads recs: pass --owner for the rest."
        raise NextstayError(f"{error.diag.message_primary}.{hint}") from error
    except psycopg2.Error as error:
        raise NextstayError(str(error).split("\nCONTEXT:")[0].strip()) from error


@click.command()
@owner_option
@click.pass_obj
def url(home: Home, owner: bool) -> None:
    """Print a URL with which other programs can read `recs`."""
    from nextstay.database.reader import reader_url

    address = home.database.url_with() if owner else reader_url(home.database)
    if address is None:
        raise NextstayError(
            "nextstay's role may not create roles, so there is no read-only one. Have one made (see "
            "docs/deploying.md) and set NEXTSTAY_READER_URL, or pass --owner for a URL that can write."
        )
    click.echo(address)
