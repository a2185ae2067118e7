"""The weekly Airflow DAG."""

from datetime import timedelta

from airflow.sdk import dag, task

from nextstay.runs import WEEKLY, tasks


@dag(
    WEEKLY,
    schedule=tasks.schedule("tuning_schedule"),
    catchup=False,
    max_active_runs=1,
    default_args={"retries": 2, "retry_delay": timedelta(seconds=5)},
    tags=["nextstay"],
)
def weekly() -> None:
    """Tune the number of clusters and the ranker on the current release's data, for later nights."""
    for name in ("tune_clusters", "tune_ranker"):
        task(task_id=name)(tasks.tune)(name)


DAG = weekly()
