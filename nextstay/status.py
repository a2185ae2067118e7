"""The state of a home, at a glance."""

from collections.abc import Iterator
from typing import Any

from nextstay.database import Queries
from nextstay.errors import NextstayError
from nextstay.home import Home
from nextstay.runs import NIGHTLY, ledger
from nextstay.services import addresses, postgres, processes, stack
from nextstay.settings import Settings

SQL = Queries(__file__)


def gather(home: Home) -> dict[str, Any]:
    """Asking after a home that has no database yet does not make one."""
    has_database = home.outside_url or home.has_used_outside_database or postgres.exists(home)
    release, run, sources = (
        home.database.rows(SQL[name]) if has_database else [] for name in ("release", "last_run", "sources")
    )
    if run and ledger.has_died(home):
        run[0] |= {"status": "failed", "reason": ledger.DIED}
    return {
        "home": str(home.path),
        "warnings": list(_warnings(home)),
        "release": release[0] if release else None,
        "last_run": run[0] if run else None,
        "sources": sources,
        **{f"{service}_url": stack.running_url(home, service) for service in stack.HEALTH_PATHS},
        "user": addresses.USER,
        "password": home.secret("admin_password") if has_database else None,
        "api_token": home.secret("api_token") if has_database else None,
    }


def _warnings(home: Home) -> Iterator[str]:
    """What would keep the next night from running."""
    try:
        Settings.read(home.settings_file)
    except NextstayError as fault:
        yield str(fault)
    if processes.is_running(home, "scheduler") and home.database.value(SQL["is_paused"], dag_id=NIGHTLY):
        yield f"{NIGHTLY} is paused in Airflow, so no night will run."
