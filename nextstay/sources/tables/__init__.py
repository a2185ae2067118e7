"""Any table of reviews, bookings, hotels or guests, understood from its headers and values."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from nextstay.sources.batch import Reading
from nextstay.sources.directory import HotelDirectory
from nextstay.sources.formats.rows import Row, mapping_row
from nextstay.sources.options import Options
from nextstay.sources.records import Unreadable
from nextstay.sources.tables.columns import recognise
from nextstay.sources.tables.conventions import conventions_of
from nextstay.sources.tables.headers import is_named
from nextstay.sources.tables.interpreter import Interpreter
from nextstay.sources.tables.spread_values import gathered
from nextstay.sources.tables.table import Table
from nextstay.sources.values.vocabulary import meanings

_OR = " or "


def read_table(name: str, rows: Iterable[Row], options: Options, directory: HotelDirectory) -> Reading:
    table = Table(name, gathered(rows))
    if not table.headers:
        if first := next(iter(table), None):
            raise Unreadable(f"{first.place}: {first.fault or 'it is empty'}, and no other record is sound.")
        return Reading(name, None, notes=[f"{name}: it has no rows."])
    if options.hotel_per_file:
        title = table.stem if meanings(table.title) in ({"review"}, {"booking"}) else table.title
        options = replace(options, hotel=title.replace("_", " "), hotel_per_file=False)
    columns = recognise(table, options)
    conventions = conventions_of(table, columns, options)
    records = Interpreter(columns, conventions, options, directory).records(table)
    return Reading(
        name,
        f"a table of {columns.kind}",
        records,
        scale=conventions.scale,
        dates=conventions.dates,
        columns={field: _OR.join(headers) for field, headers in columns.headers.items()},
        unread=columns.unread,
        notes=[f"{name}: {note}" for note in (*columns.notes, *conventions.notes)],
        needs_catalogue=columns.kind in ("reviews", "bookings") and "hotel_id" not in columns.headers,
    )


def read_mappings(
    name: str, values: Iterable[Mapping[str, Any]], options: Options, directory: HotelDirectory | None = None
) -> Reading:
    """Rows that are not in a file, such as a query's."""
    rows = (mapping_row(f"{name}, row {number}", value) for number, value in enumerate(values, 1))
    reading = read_table(name, rows, options, directory or HotelDirectory())
    if reading.layout:
        refuse_unused_columns(name, options, reading.columns.values())
    return reading


def refuse_unused_columns(name: str, options: Options, used: Collection[str]) -> None:
    headers = {*used, *(header for joined in used for header in joined.split(_OR))}
    for field, wanted in options.columns.items():
        if wanted and not any(is_named(header, wanted) for header in headers):
            raise Unreadable(f"{name}: no column is headed {wanted!r}, which was given for {field}.")
