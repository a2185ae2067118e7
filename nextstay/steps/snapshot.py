"""Copying the marts into the release, with the numbers that the models use."""

from datetime import timedelta

from psycopg2 import sql

from models_ml.backtest import backtest_day
from models_ml.threads import in_threads
from nextstay.database import Queries
from nextstay.errors import NextstayError
from nextstay.night import Night

SQL = Queries(__file__)
RATING_OF = sql.SQL("max(rating) filter (where criterion = {name})")


def take(night: Night) -> str:
    """From here on no step reads the marts, which the next run's dbt will drop."""
    database, catalogue = night.database, night.settings.catalogue
    sources = database.value(SQL["sources"])
    if catalogue and catalogue not in sources:
        raise NextstayError(
            f"catalogue: no hotel comes from {catalogue!r}. Name one of these sources: {', '.join(sources)}."
        )
    criteria = database.value(SQL["criteria"])
    columns = [RATING_OF.format(name=sql.Literal(name)) for name in criteria]
    parts = {
        "release_id": sql.Literal(night.release_id),
        "catalogue": sql.Literal(catalogue),
        "criteria": sql.Literal(criteria),
        "criteria_ratings": sql.SQL(", ").join(columns),
    }
    copies = [sql.SQL(SQL[name]).format(**parts) for name in ("copy_stays", "copy_hotels_and_guests")]
    in_threads(database.execute, copies)
    today, day = night.bare_history.today, backtest_day(night.bare_history)
    as_of = today and today.date() - timedelta(days=1)
    database.execute(SQL["set_days"], release_id=night.release_id, as_of=as_of, day=day)
    return f"backtest from {day}" if day else "too little dated history for a backtest"
