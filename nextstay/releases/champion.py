"""MLflow's registry: a version for each release that has been current, and `champion` on the one that is."""

from nextstay.night import Night
from nextstay.runs.request import RANKER

MODEL = "nextstay"
ALIAS = "champion"


def crown(night: Night) -> None:
    client = night.tracker.client
    if not client.search_registered_models(f"name = '{MODEL}'"):
        client.create_registered_model(MODEL, description="The ranker behind recs.recommendations.")
    known = client.search_model_versions(f"name = '{MODEL}' and tags.release_id = '{night.release_id}'")
    if known:
        version = known[0]
    else:
        children = night.tracker.children(night.record["mlflow_run_id"])
        run_id = next(id_ for id_, name in children.items() if name == RANKER)
        version = client.create_model_version(
            MODEL, client.get_run(run_id).info.artifact_uri, run_id, {"release_id": str(night.release_id)}
        )
    client.set_registered_model_alias(MODEL, ALIAS, version.version)
