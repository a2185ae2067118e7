"""Ask one source for what is new. Its faults are recorded, and the night goes on with what it had."""

import logging
import os
import traceback
from importlib import import_module

import psycopg2

from models_ml.recommender import Unsupported
from nextstay.night import Night
from nextstay.sources.collectors.collection import Collection, SourceFault, Unfinished

REMEMBERED_SIZES = 7
FAULTS_SHOWN = 3

logger = logging.getLogger(__name__)


def collect(night: Night, name: str | None = None) -> str:
    if name is None:
        raise Unsupported("the settings declare no collector")
    settings = night.settings.collectors[name]
    collector = import_module(f"nextstay.sources.collectors.{settings.kind}")
    collection = Collection(night.database, name, settings, night.home.path, look_up_secret)
    status, message = "ok", None
    try:
        size = collector.collect(settings, collection)
    except Unfinished:
        message = "It reached its limit for one night, and goes on from there on the next."
    except SourceFault as fault:
        collection.faults.append(str(fault))
    except psycopg2.OperationalError:
        raise  # nextstay's own database, so the task is retried.
    except Exception as error:
        # A library's message may quote a password or a guest's row: only its kind and its place are kept.
        logger.error(
            "%s raised at:\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
        )
        collection.faults.append(f"unexpected {type(error).__name__}; the task's log says where")
    else:
        if not collection.faults and (message := _shrinkage(collection, size)):
            status = "shrunk"
    if faults := list(dict.fromkeys(collection.faults)):
        more = f" (and {len(faults) - FAULTS_SHOWN} more)" if len(faults) > FAULTS_SHOWN else ""
        status, message = "failed", "; ".join(faults[:FAULTS_SHOWN]) + more
    collection.flush(status, message)
    counts = "{read:,} read, {added:,} new, {rejected:,} set aside".format(**collection.counts)
    return f"{counts}; {status}: {message}" if message else counts


def _shrinkage(collection: Collection, size: int) -> str | None:
    """`size` is all that the source offers, new or not. It is set against the last few whole collections."""
    sizes = collection.notes.get("sizes", [])
    collection.add([], {"sizes": [*sizes, size][-REMEMBERED_SIZES:]})
    if size < max(sizes, default=0) / 2:
        return f"It offers {size:,} records, and lately offered {max(sizes):,}. What it gave before is kept."
    return None


def look_up_secret(reference: str, part: str) -> str:
    """`env:NAME` is a variable. `airflow:NAME` is a connection's `login`, `password` or whole `url`."""
    store, _, name = reference.partition(":")
    secret = os.environ.get(name) if store == "env" else _connection(name).get(part)
    if not secret:
        place = (
            f"the environment has no {name}"
            if store == "env"
            else f"Airflow's connection {name} has no {part}"
        )
        raise SourceFault(f"{place}; set it where the tasks run")
    return secret


def _connection(name: str) -> dict[str, str | None]:
    from airflow.sdk import Connection
    from airflow.sdk.exceptions import AirflowNotFoundException

    try:
        connection = Connection.get(name)
    except AirflowNotFoundException:
        raise SourceFault(f"Airflow has no connection {name}; add it under Admin, Connections") from None
    return {"login": connection.login, "password": connection.password, "url": connection.get_uri()}
