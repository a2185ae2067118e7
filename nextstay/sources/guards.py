"""Refusing files whose ids or ratings mean something else than those that their source already has."""

import re
from collections.abc import Iterable, Iterator

from psycopg2.extensions import connection

from nextstay.database import Queries
from nextstay.sources.batch import Reading
from nextstay.sources.options import Options
from nextstay.sources.records import Hotel, Record, Scale, Unreadable
from nextstay.sources.store import Load
from nextstay.sources.values.text import fold
from nextstay.sources.values.vocabulary import distinctive_words

SQL = Queries(__file__)
_RATINGS_THAT_SHOW_A_SCALE = 30
_OWN_SOURCE_ADVICE = "Give it a source of its own with --source NAME."


class Guards:
    """Pass readings through `watch` as they are stored, and `check` the load before it is committed."""

    def __init__(self, session: connection, options: Options) -> None:
        self._is_scale_given = options.scale is not None
        with session.cursor() as statements:
            statements.execute(SQL["hotel_names"])
            self._names = {(source, hotel_key): name for source, hotel_key, name in statements}

    def watch(self, readings: Iterable[Reading], source: str) -> Iterator[Iterator[Record]]:
        return (_refusing_other_hotels(reading, source, self._names) for reading in readings)

    def check(self, session: connection, name: str, source: str, load: Load) -> None:
        _refuse_reused_ids(session, name, source, load)
        if load.added and not self._is_scale_given:
            _refuse_doubtful_scale(session, name, source, load.load_id)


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


def _refuse_reused_ids(session: connection, name: str, source: str, load: Load) -> None:
    """A record with a known id replaces the known one, so ids that start again at 1 would lose data."""
    with session.cursor() as statements:
        for noun in ("review", "booking"):
            statements.execute(SQL[f"{noun}_ids"], {"load_id": load.load_id, "source": source})
            known = statements.fetchall()
            clashing = {key for key, is_another, _ in known if is_another}
            changed = {key for key, _, is_much_changed in known if is_much_changed}
            # One such change is an edit, but not one to most records from the first on.
            is_most = len(changed) > 1 and 2 * len(changed) > len(known) + load.read - load.added
            if is_most and any(re.fullmatch(r"\D*0*1", key) for key in changed):
                clashing |= changed
            if clashing:
                raise Unreadable(
                    f"{name}: {len(clashing):,} of its {noun} ids mean other {noun}s "
                    f"in the source {source}.\n{_OWN_SOURCE_ADVICE} "
                    f"If they are only row numbers, pass --column {noun}_id="
                )


def _refuse_doubtful_scale(session: connection, name: str, source: str, load_id: int) -> None:
    """A few poor ratings out of 10 look like good ones out of 5."""
    with session.cursor() as statements:
        statements.execute(SQL["scales_of_these_hotels"], {"load_id": load_id, "source": source})
        scales = [(Scale(low, high), ratings) for low, high, ratings in statements]
    if not scales:
        return
    (narrow, ratings), (wide, _) = scales[0], scales[-1]
    if narrow.high < wide.high and ratings < _RATINGS_THAT_SHOW_A_SCALE:
        raise Unreadable(
            f"{name}: the source {source} would then have ratings of the same hotels on two scales, "
            f"{narrow} and {wide}, and {ratings} ratings are too few to prove the first.\n"
            f"Pass --scale {narrow} or --scale {wide} to say which is right here."
        )
