"""Adding files to the raw tables."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

from psycopg2.extensions import connection

from nextstay.sources.batch import Reading
from nextstay.sources.guards import Guards
from nextstay.sources.options import OWN_SOURCE, Options
from nextstay.sources.reading import read_together
from nextstay.sources.store import booked_hotels, hotel_directory, store, take_turn
from nextstay.sources.summary import Summary


def add_paths(session: connection, paths: Sequence[Path], options: Options) -> Summary:
    """Add all of the paths, in one transaction, or none of them."""
    summary = Summary()
    with session, session.cursor() as statements:
        take_turn(statements)
        directory = hotel_directory(session, options.source or OWN_SOURCE)
        directory.booked = partial(booked_hotels, session, options.source or OWN_SOURCE)
        guards = Guards(session, options)
        for path, readings in read_together(paths, options, directory):
            for source, batches in groupby(
                _understood(readings, summary), lambda reading: options.source or reading.site or OWN_SOURCE
            ):
                load = store(
                    session, source, path.resolve().name, guards.watch(batches, source), summary.count
                )
                guards.check(session, path.name, source, load)
                summary.added[source] += load.added
        summary.check(", ".join(path.name for path in paths), options)
    return summary


def _understood(readings: Iterable[Reading], summary: Summary) -> Iterator[Reading]:
    for reading in readings:
        summary.describe(reading)
        if reading.layout:
            yield reading
