"""The state of a home, at a glance."""

from typing import Any

from nextstay.database import Queries
from nextstay.home import Home
from nextstay.services import addresses, postgres, stack

SQL = Queries(__file__)


def gather(home: Home) -> dict[str, Any]:
    """Asking after a home that has no database yet does not make one."""
    has_database = home.outside_url or postgres.exists(home)
    release, run, sources = (
        home.database.rows(SQL[name]) if has_database else [] for name in ("release", "last_run", "sources")
    )
    return {
        "home": str(home.path),
        "release": release[0] if release else None,
        "last_run": run[0] if run else None,
        "sources": sources,
        **{f"{service}_url": stack.running_url(home, service) for service in stack.HEALTH_PATHS},
        "user": addresses.USER,
        "password": home.secret("admin_password") if has_database else None,
        "api_token": home.secret("api_token") if has_database else None,
    }
