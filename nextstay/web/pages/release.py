"""A release: what went in, what was checked, and how its models compare."""

from collections import defaultdict
from typing import Any
from urllib.parse import quote

from nextstay.database import Queries
from nextstay.runs import NIGHTLY
from nextstay.web.charts import chart
from nextstay.web.recs import NoRelease, Refusal, Row, Snapshot

SQL = Queries(__file__)
METRICS = {
    "ndcg_destination": "NDCG@10 in destination",
    "ndcg_catalogue": "NDCG@10 in catalogue",
    "rmse": "RMSE",
    "mae": "MAE",
}
CHARTS = {"ndcg_destination": ("ranker", "popularity"), "rmse": ("ranker", "offsets")}
"""The published model beside the baseline for each question."""
RELEASES_CHARTED = 60


def gather(
    now: Snapshot, release_id: int | None, airflow_url: str | None, mlflow_url: str | None
) -> dict[str, Any]:
    releases = now.rows(SQL["releases"])
    if not releases:
        raise NoRelease
    wanted = release_id or now.release_id or releases[0]["release_id"]
    shown = next((release for release in releases if release["release_id"] == wanted), None)
    if shown is None:
        raise Refusal(404, f"Release {wanted} does not exist, or is no longer kept.")

    models: dict[str, dict[str, float]] = defaultdict(dict)
    history: dict[tuple[str, str], dict[int, float | None]] = defaultdict(dict)
    for row in now.rows(SQL["metrics"], release_id=wanted, metrics=list(METRICS), most=RELEASES_CHARTED):
        history[row["metric"], row["model"]][row["release_id"]] = row["value"]
        if row["release_id"] == wanted:
            models[row["model"]][row["metric"]] = row["value"]
    names = {step: f"Release {step}" for values in history.values() for step in values}
    return {
        "shown": shown,
        "releases": releases,
        "links": _links(shown, airflow_url, mlflow_url),
        "metrics": METRICS,
        "models": sorted(models.items(), key=lambda model: -model[1].get("ndcg_destination", 0)),
        "charts": {
            metric: chart(names, {model: history[metric, model] for model in compared})
            for metric, compared in CHARTS.items()
        },
        **{name: now.rows(SQL[name], release_id=wanted) for name in ("checks", "steps")},
        **{name: now.rows(SQL[name]) for name in ("sources", "rejects", "flags", "doubtful_matches")},
    }


def _links(release: Row, airflow_url: str | None, mlflow_url: str | None) -> dict[str, str]:
    links = {}
    if airflow_url:
        links["Airflow run"] = (
            f"{airflow_url}/dags/{NIGHTLY}/runs/{quote(release['airflow_run_id'], safe='')}"
        )
    if mlflow_url and release["mlflow_run_id"]:
        experiment = f"{mlflow_url}/#/experiments/{release['mlflow_experiment_id']}"
        links["MLflow run"] = f"{experiment}/runs/{release['mlflow_run_id']}"
    return links
