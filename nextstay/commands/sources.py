"""`nextstay add`, `inspect` and `sources`."""

import json
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from models_ml.phrases import counted
from nextstay.errors import NextstayError
from nextstay.home import Home
from nextstay.sources.options import Options, parse_scale
from nextstay.tables import print_table, printable

if TYPE_CHECKING:
    from nextstay.sources.summary import Summary

_READING_PARAMETERS = (
    click.argument(
        "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path)
    ),
    click.option(
        "--source",
        metavar="NAME",
        help="Files of one source share ids. Default: the layout's site, else own.",
    ),
    click.option("--hotel", metavar="NAME", help="The hotel, for rows that name none."),
    click.option("--hotel-per-file", is_flag=True, help="Each file or sheet is named after its hotel."),
    click.option("--destination", metavar="NAME", help="The destination, for hotels that have none."),
    click.option("--scale", metavar="1-10", help="The worst and the best rating."),
    click.option(
        "--dates", type=click.Choice(["day-first", "month-first", "year-first"]), help="How to read 01/02/24."
    ),
    click.option(
        "--cancelled", metavar="CODE", multiple=True, help="A status that means no stay. Repeatable."
    ),
    click.option("--encoding", metavar="NAME", help="The text's encoding, such as cp1250, if it is misread."),
    click.option(
        "--column",
        "columns",
        metavar="FIELD=HEADER",
        multiple=True,
        help="Read a field from this column; FIELD= leaves it unread. May be repeated.",
    ),
)


def _with_reading_parameters(command: Callable[..., None]) -> Callable[..., None]:
    for parameter in reversed(_READING_PARAMETERS):
        command = parameter(command)
    return command


def _options(scale: str | None, columns: tuple[str, ...], **others: Any) -> Options:
    pairs = [column.partition("=") for column in columns]
    if not all(equals for _, equals, _ in pairs):
        raise click.UsageError("--column takes FIELD=HEADER, as in --column rating=Score.")
    try:
        return Options(
            scale=None if scale is None else parse_scale(scale),
            columns={field.strip(): header.strip() for field, _, header in pairs},
            **others,
        )
    except ValueError as error:
        raise click.UsageError(str(error)) from None


def _show(summary: "Summary") -> None:
    for line in summary.lines():
        click.echo(printable(line))


@click.command()
@_with_reading_parameters
@click.pass_obj
def add(home: Home, paths: tuple[Path, ...], **given: Any) -> None:
    """Take files, folders or archives of reviews, bookings, hotels or guests for the next run."""
    from nextstay.sources.adding import add_paths

    options = _options(**given)
    with closing(home.database.connect()) as session:
        summary = add_paths(session, paths, options)
    _show(summary)
    for source, added in summary.added.items():
        click.echo(
            f"Added {counted(added, 'new record') if added else 'nothing new'} to the source {source}."
        )
    if summary.added.total():
        click.echo("`nextstay run` will publish from them.")


@click.command()
@_with_reading_parameters
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def inspect(paths: tuple[Path, ...], as_json: bool, **given: Any) -> None:
    """Show how `add` would read the files. Nothing is stored, and no service is started."""
    from nextstay.sources.inspection import inspect_paths

    summary = inspect_paths(paths, _options(**given))
    if as_json:
        click.echo(json.dumps(summary.as_json(), indent=2))
    else:
        _show(summary)


@click.command()
@click.option("--remove", metavar="NAME", help="Take back everything that this source gave.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@click.pass_obj
def sources(home: Home, remove: str | None, yes: bool) -> None:
    """Each source's records and last collection."""
    from nextstay.runs import ledger
    from nextstay.sources import inventory

    rows = inventory.holdings(home.database)
    if remove is not None:
        names = [row["source"] for row in rows]
        if remove not in names:
            raise NextstayError(f"There is no source {remove!r}. There {_those(names)}.")
        rows = [rows[names.index(remove)]]
    if not rows:
        click.echo("There are no sources yet. Add some files with `nextstay add PATH`.")
        return
    print_table(list(rows[0]), (list(row.values()) for row in rows))
    if remove is not None:
        if not yes:
            click.confirm(f"Remove all of these records of {remove}, for good?", abort=True)
        if ledger.is_building(home.database):
            click.echo("Waiting for any run that is under way ...")
        with ledger.between_runs(home):
            inventory.remove(home.database, remove)
        click.echo(
            f"Removed {remove}, and its texts from every release. The rest leaves `recs` with the next "
            "`nextstay run`; if the gate holds that release for shrinking, `nextstay publish` it."
        )


def _those(names: list[str]) -> str:
    return f"are these: {', '.join(names)}" if names else "are none yet"
