"""The nightly Airflow DAG."""

from datetime import timedelta
from typing import Any

from airflow.sdk import Asset, Param, chain, dag, task

from nextstay.runs import NIGHTLY, tasks

RECS = Asset("nextstay_recs", group="nextstay")
FORM = {
    "models": Param(None, type=["null", "array"], description="Train only these, as an experiment."),
    "overrides": Param(None, type=["null", "object"], description="Settings to change, as an experiment."),
    "run_name": Param(None, type=["null", "string"], maxLength=200, description="The run's name in MLflow."),
    "publish": Param(
        None, type=["null", "boolean"], description="Unset: publish unless it is an experiment."
    ),
}
DEFAULTS = {"retries": 2, "retry_delay": timedelta(seconds=5)}


@dag(
    NIGHTLY,
    schedule=tasks.schedule("schedule"),
    catchup=False,
    max_active_runs=1,
    params=FORM,
    default_args=DEFAULTS,
    tags=["nextstay"],
)
def nightly() -> None:
    """Collect new reviews, retrain, and publish a release."""
    release: Any = task(tasks.begin)()
    collectors, shards, models = (
        task(parts)(release) for parts in (tasks.collectors, tasks.shards, tasks.models)
    )

    def step(name: str, **options: Any) -> Any:
        return task(task_id=name, **options)(tasks.step)(name, release)

    def step_for_each(name: str, parts: Any) -> Any:
        mapped = task(task_id=name, map_index_template="{{ part }}")(tasks.step)
        return mapped.partial(name=name, release_id=release).expand(arguments=parts)

    chain(
        step("prune"),
        step_for_each("collect", collectors),
        step("match_hotels"),
        step("build_marts"),
        step("check_marts"),
        step("snapshot"),
        step("fit_text"),
        step_for_each("analyse_text", shards),
        step("summarise_text"),
        step("cluster_guests"),
        step_for_each("train", models),
        step_for_each("list_hotels", shards),
        step("check_release"),
        step("publish", outlets=[RECS]),
    )


DAG = nightly()
