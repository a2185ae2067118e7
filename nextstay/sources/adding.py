"""Adding files to the raw tables, and refusing those whose ids already mean something else."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from psycopg2.extensions import connection

from nextstay.database import Queries
from nextstay.sources.batch import Reading
from nextstay.sources.options import OWN_SOURCE, Options
from nextstay.sources.reading import read_together
from nextstay.sources.records import Hotel, Record, Scale, Unreadable
from nextstay.sources.store import hotel_directory, store, take_turn
from nextstay.sources.summary import Summary
from nextstay.sources.values.text import fold
from nextstay.sources.values.vocabulary import distinctive_words

SQL = Queries(__file__)
_RATINGS_THAT_SHOW_A_SCALE = 30
_OWN_SOURCE_ADVICE = "Give the file a source of its own with --source NAME."


def add_paths(session: connection, paths: Sequence[Path], options: Options) -> Summary:
    """Add all of the paths, in one transaction, or none of them."""
    summary = Summary()
    with session, session.cursor() as statements:
        take_turn(statements)
        directory = hotel_directory(session, options.source or OWN_SOURCE)
        statements.execute(SQL["hotel_names"])
        names = {(source, hotel_key): name for source, hotel_key, name in statements}
        for path, readings in read_together(paths, options, directory):
            for source, batches in groupby(
                _understood(readings, summary), lambda reading: options.source or reading.site or OWN_SOURCE
            ):
                guarded = (_refusing_other_hotels(reading, source, names) for reading in batches)
                load = store(session, source, path.resolve().name, guarded, summary.count)
                refuse_reused_ids(session, path, source, load.load_id)
                if options.scale is None and load.added:
                    _refuse_doubtful_scale(session, path, source, load.load_id)
                summary.added[source] += load.added
        summary.check(", ".join(path.name for path in paths), options)
    return summary


def _understood(readings: Iterable[Reading], summary: Summary) -> Iterator[Reading]:
    for reading in readings:
        summary.describe(reading)
        if reading.layout:
            yield reading


def _refusing_other_hotels(
    reading: Reading, source: str, names: dict[tuple[str, str], str]
) -> Iterator[Record]:
    """A few hotels may have been renamed. If most have another name, the ids are another system's."""
    is_same: dict[str, bool] = {}
    example = ""
    for record in reading:
        if isinstance(record, Hotel) and record.hotel_name and record.hotel_key not in is_same:
            if known := names.get((source, record.hotel_key)):
                is_same[record.hotel_key] = _are_alike(known, record.hotel_name)
                if not is_same[record.hotel_key]:
                    example = (
                        f"{record.hotel_key} is {known[:80]!r} there and {record.hotel_name[:80]!r} here"
                    )
            else:
                names[source, record.hotel_key] = record.hotel_name
        yield record
    # A site's ids are its own, whatever its hotels are now called.
    if 2 * sum(is_same.values()) < len(is_same) and source != reading.site:
        raise Unreadable(
            f"{reading.name}: its hotel ids mean other hotels in the source {source} ({example}).\n"
            f"{_OWN_SOURCE_ADVICE} If they were only renamed, add them in one file with hotels that were not."
        )


def _are_alike(first: str, second: str) -> bool:
    words, others = distinctive_words(first), distinctive_words(second)
    is_same_spelling = fold(first).replace(" ", "") == fold(second).replace(" ", "")
    return is_same_spelling or 2 * len(words & others) > min(len(words), len(others))


def refuse_reused_ids(session: connection, path: Path, source: str, load_id: int) -> None:
    """A record with a known id replaces the known one, so ids that start again at 1 would lose data."""
    with session.cursor() as statements:
        for noun in ("review", "booking"):
            statements.execute(SQL[f"reused_{noun}_ids"], {"load_id": load_id, "source": source})
            if clashing := statements.fetchall()[0][0]:
                raise Unreadable(
                    f"{path.name}: {clashing:,} of its {noun} ids mean {noun}s of other hotels or guests "
                    f"in the source {source}.\n{_OWN_SOURCE_ADVICE} "
                    f"If they are only row numbers, pass --column {noun}_id="
                )


def _refuse_doubtful_scale(session: connection, path: Path, source: str, load_id: int) -> None:
    """A few poor ratings out of 10 look like good ones out of 5."""
    with session.cursor() as statements:
        statements.execute(SQL["scales_of_these_hotels"], {"load_id": load_id, "source": source})
        scales = [(Scale(low, high), ratings, is_new) for low, high, ratings, is_new in statements]
    if not scales:
        return
    (narrow, ratings, is_narrow_new), (wide, _, is_wide_new) = scales[0], scales[-1]
    if narrow.high < wide.high and ratings < _RATINGS_THAT_SHOW_A_SCALE and is_narrow_new != is_wide_new:
        here, before = (narrow, wide) if is_narrow_new else (wide, narrow)
        raise Unreadable(
            f"{path.name}: its ratings seem to run {here}, but those that the source {source} already has "
            f"for these hotels were read as {before}.\n"
            f"Pass --scale {here} or --scale {before} to say which is right here."
        )
