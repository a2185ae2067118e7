"""Erasing a guest from everything that nextstay holds."""

import re

from psycopg2 import sql

from nextstay.database import Database, Queries
from nextstay.database.schema import tables_with, vacuum
from nextstay.errors import NextstayError
from nextstay.home import Home
from nextstay.runs import ledger
from nextstay.sources.raw_rows import TELLING_TEXT_BYTES
from nextstay.sources.store import take_turn

SQL = Queries(__file__)
DBT_SCHEMAS = ("nextstay_intermediate", "nextstay_marts")
# Where personal data lives: each table of these schemas that has this column loses the rows that the
# statement picks. A new table is covered by naming its columns as the others do.
PERSONAL_DATA = (
    (("nextstay_releases",), "stay", "delete_stays"),
    (("nextstay_releases",), "guest", "delete_guest"),
    (("nextstay_state",), "text_hash", "delete_texts"),
    (DBT_SCHEMAS, "review_id", "delete_reviews"),
    (DBT_SCHEMAS, "guest_id", "delete_guest_id"),
)


def find_guest(database: Database, name: str) -> str:
    """The id that `name`, an id or a source's own key, stands for. They need not be in a release yet."""
    ids = [row["guest_id"] for row in database.rows(SQL["find"], name=name)]
    if name in ids:
        return name
    if not ids:
        raise NextstayError(f"There is no guest {name!r}. recs.guests lists their ids.")
    if len(ids) > 1:
        raise NextstayError(f"{name!r} is a guest in more than one source. Give one of: {', '.join(ids)}.")
    return str(ids[0])


def erase(home: Home, guest_id: str) -> dict[str, int]:
    """Erase the guest in one transaction, and count the records that went."""
    database = home.database
    source, _, guest_key = guest_id.partition(":")
    guest = {"guest_id": guest_id, "source": source, "guest_key": guest_key}
    guest["key_as_word"] = rf"(?<!\w){re.escape(guest_key)}(?!\w)"
    # A run that is under way holds the guest in memory, and would write them back.
    with ledger.between_runs(home):
        places = [
            (table, statement)
            for schemas, column, statement in PERSONAL_DATA
            for table in tables_with(database, column, *schemas)
        ]
        with database.transaction() as statements:
            take_turn(statements)
            statements.execute(SQL["gather"], {**guest, "telling_bytes": TELLING_TEXT_BYTES})
            if tables_with(database, "first_record_id", *DBT_SCHEMAS):
                statements.execute(SQL["gather_from_dbt"])
            for table, statement in places:
                statements.execute(sql.SQL(SQL[statement]).format(table=table), guest)
            statements.execute(SQL["delete_raw"], guest)
            reviews, bookings = statements.fetchall()[0]
        # Deleted rows stay in the planner's samples, and their space is not reused, until this.
        vacuum(
            database, [*(table for table, _ in places), *tables_with(database, "guest_key", "nextstay_raw")]
        )
    return {"reviews": reviews, "bookings": bookings}
