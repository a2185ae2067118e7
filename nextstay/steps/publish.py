"""The last step: pass the gate, and switch `recs` to the release."""

from nextstay.database import Queries
from nextstay.errors import NextstayError
from nextstay.night import Night
from nextstay.releases import champion, gate, switch
from nextstay.runs import webhook
from nextstay.runs.request import RANKER

SQL = Queries(__file__)


def publish(night: Night) -> str:
    if night.record["status"] == "building":
        _decide(night)
    record, release = night.record, f"Release {night.release_id}"
    if record["status"] == "failed":
        raise NextstayError(f"{release} is not whole: {record['reason']}")
    _close_mlflow_run(night, record["status"])
    if record["status"] == "held":
        raise NextstayError(
            f"{release} is held, and readers keep what they had. {record['reason']} "
            f"To use it anyway: `nextstay publish {night.release_id}`."
        )
    if record["status"] == "experiment":
        return "an experiment: compare it in MLflow"
    champion.crown(Night.current(night.home))
    return f"release {night.release_id} is current"


def _decide(night: Night) -> None:
    record, database = night.record, night.database
    if not record["is_for_publishing"]:
        # Without the ranker's lists there is nothing that could be published later.
        database.execute(SQL["set_aside"], release_id=night.release_id, status="experiment", reason=None)
        if RANKER not in record["models"]:
            database.execute(SQL["discard"], release_id=night.release_id)
    elif reasons := gate.objections(night):
        database.execute(
            SQL["set_aside"], release_id=night.release_id, status="held", reason=" ".join(reasons)
        )
        webhook.notify(night.release_id, "held", " ".join(reasons))
    else:
        switch.publish(database, night.release_id, is_being_built=True)


def _close_mlflow_run(night: Night, status: str) -> None:
    run = night.mlflow_run
    run.log_metrics(night.database.value(SQL["seconds"], release_id=night.release_id) or {})
    run.client.set_tag(run.run_id, "outcome", status)
    run.client.set_terminated(run.run_id)
