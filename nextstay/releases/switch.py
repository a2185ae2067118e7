"""Moving the pointer that `recs` reads. No reader waits, or sees a mixture."""

from psycopg2.extensions import cursor

from nextstay.database import Database, Queries
from nextstay.errors import NextstayError

SQL = Queries(__file__)


def publish(database: Database, release_id: int, *, is_being_built: bool = False) -> None:
    with database.transaction() as statements:
        current = lock_pointer(statements)
        statements.execute(SQL["kept"], {"is_being_built": is_being_built})
        kept = [id_ for (id_,) in statements]
        if release_id not in kept:
            choice = f"Choose from: {', '.join(map(str, kept))}." if kept else "`nextstay run` builds one."
            raise NextstayError(f"There is no release {release_id}. {choice}")
        if release_id != current:
            statements.execute(SQL["note_replaced"], {"release_id": release_id, "replaced": current})
            statements.execute(SQL["point"], {"release_id": release_id})


def roll_back(database: Database) -> int:
    """Return to the release that the current one replaced."""
    with database.transaction() as statements:
        statements.execute(SQL["replaced"], {"release_id": lock_pointer(statements)})
        row = statements.fetchone()
        if row is None:
            raise NextstayError(
                "There is no earlier release to go back to. `nextstay releases` lists those kept."
            )
        statements.execute(SQL["point"], {"release_id": row[0]})
    return int(row[0])


def lock_pointer(statements: cursor) -> int | None:
    """The current release, which stays so until the transaction ends. Readers are not held up."""
    statements.execute(SQL["lock_pointer"])
    current: int | None = statements.fetchall()[0][0]
    return current
