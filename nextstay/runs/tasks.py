"""The bodies of the Airflow tasks: the only place where a step meets Airflow."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, cast

from airflow.sdk import get_current_context
from airflow.sdk.exceptions import AirflowFailException, AirflowSkipException

from nextstay import environment
from nextstay.errors import NextstayError
from nextstay.home import Home

log = logging.getLogger(__name__)


@cache
def home() -> Home:
    located = Home.locate()
    environment.enter(located)
    return located


def schedule(setting: str) -> str | None:
    """A DAG's schedule. Faulty settings must fail the run, where they are reported, and not hide the DAG."""
    from nextstay.settings import Settings

    try:
        settings = Home.locate().settings
    except NextstayError:
        settings = Settings()
    return getattr(settings, setting) or None


def begin() -> int:
    from nextstay.runs import ledger, webhook
    from nextstay.runs.request import Request

    context = get_current_context()
    request = Request(**{name: context["params"].get(name) for name in Request.__annotations__})
    runner = cast(ledger.Runner, os.environ.get("NEXTSTAY_RUNNER", "outside scheduler"))
    with _never_retrying_refusals():
        try:
            return ledger.begin(home(), request, context["run_id"], runner)
        except NextstayError as error:
            webhook.notify(None, "failed", str(error))
            raise


def collectors(release_id: int) -> list[list[Any]]:
    # With nothing to map over, Airflow would stall for a second and then skip the steps that follow.
    return [[name] for name in _run(release_id)["settings"]["collectors"]] or [[]]


def shards(release_id: int) -> list[list[Any]]:
    count = _run(release_id)["settings"]["shards"]
    return [[shard, count] for shard in range(count)]


def models(release_id: int) -> list[list[Any]]:
    return [[name] for name in _run(release_id)["models"]]


def step(name: str, release_id: int, arguments: list[Any] | None = None) -> None:
    from nextstay.runs.execution import execute

    context: Any = get_current_context()
    context["part"] = str(arguments[0]) if arguments else ""
    is_last_try = context["ti"].try_number > context["ti"].max_tries
    with _never_retrying_refusals():
        execute(home(), release_id, name, *(arguments or ()), is_last_try=is_last_try)
    if name == "publish" and _run(release_id)["status"] != "published":
        # A skipped task emits no asset, so DAGs downstream sleep through an experiment.
        raise AirflowSkipException("An experiment is not published.")


def tune(name: str) -> None:
    from nextstay.runs import execution

    with _never_retrying_refusals():
        log.info(execution.tune(home(), name))


def _run(release_id: int) -> dict[str, Any]:
    from nextstay.runs import ledger

    return ledger.run(home().database, release_id)


@contextmanager
def _never_retrying_refusals() -> Iterator[None]:
    try:
        yield
    except NextstayError as error:
        raise AirflowFailException(str(error)) from None
