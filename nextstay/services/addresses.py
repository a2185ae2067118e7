"""Where the services that people open can be reached."""

import os

from nextstay.home import LOOPBACK, Home

USER = "admin"


def url(home: Home, service: str) -> str:
    """NEXTSTAY_<SERVICE>_URL names a service on another machine."""
    return elsewhere(service) or f"http://{LOOPBACK}:{home.port(service) or home.claim_port(service)}"


def elsewhere(service: str) -> str | None:
    return os.environ.get(f"NEXTSTAY_{service.upper()}_URL") or None
