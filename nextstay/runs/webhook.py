"""Telling someone that a run failed or was held."""

import logging
import os

log = logging.getLogger(__name__)


def notify(release_id: int | None, status: str, reason: str) -> None:
    """POST to NEXTSTAY_WEBHOOK_URL, if it is set. Chat services show the `text` field."""
    url = os.environ.get("NEXTSTAY_WEBHOOK_URL")
    if not url:
        return
    import httpx

    # The URL is a secret, and httpx logs each request's.
    logging.getLogger("httpx").setLevel(logging.WARNING)
    subject = f"nextstay run {release_id}" if release_id else "nextstay run"
    body = {
        "release_id": release_id,
        "status": status,
        "reason": reason,
        "text": f"{subject} {status}: {reason}",
    }
    try:
        httpx.post(url, json=body, timeout=10).raise_for_status()
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        log.warning("The webhook could not be called: %s", type(error).__name__)
