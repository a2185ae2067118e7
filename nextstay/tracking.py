"""MLflow: a run for each night, with a child for each model."""

import logging
import math
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from typing import Any

from mlflow import MlflowClient
from mlflow.entities import Metric, Param
from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository
from mlflow.store.db.utils import _upgrade_db
from mlflow.utils.time import get_current_time_millis
from sqlalchemy import create_engine

from nextstay.database import Queries
from nextstay.database.facts import once_per_version
from nextstay.home import Home
from nextstay.services import addresses

SQL = Queries(__file__)
EXPERIMENT = "nextstay"
LONGEST_PARAMETER = 6000


@dataclass
class Run:
    """One MLflow run. Give it no guest's id or text."""

    client: MlflowClient
    run_id: str
    metrics: dict[str, float] = field(default_factory=dict)

    def log_params(self, parameters: Mapping[str, Any]) -> None:
        logged = [Param(name, str(value)[:LONGEST_PARAMETER]) for name, value in parameters.items()]
        self.client.log_batch(self.run_id, params=logged)

    def log_metrics(self, metrics: Mapping[str, float]) -> None:
        finite = {name: float(value) for name, value in metrics.items() if math.isfinite(value)}
        now = get_current_time_millis()
        self.client.log_batch(self.run_id, [Metric(name, value, now, 0) for name, value in finite.items()])
        self.metrics |= finite

    def log_dict(self, content: dict[str, Any], file_name: str) -> None:
        self.client.log_dict(self.run_id, content, file_name)

    def log_text(self, content: str, file_name: str) -> None:
        self.client.log_text(self.run_id, content, file_name)


@dataclass(frozen=True)
class Tracker:
    home: Home

    @cached_property
    def store_uri(self) -> str:
        """MLflow's tables, made or upgraded if they have to be."""
        database = self.home.database
        uri = database.url_with("postgresql+psycopg2", options="-csearch_path=nextstay_mlflow")
        logging.getLogger("mlflow").setLevel(logging.WARNING)
        with once_per_version(database, "mlflow", version("mlflow")) as is_new:
            if is_new:
                if database.value(SQL["has_tables"]):
                    _upgrade_db(create_engine(uri))
                MlflowClient(uri, uri).search_experiments(max_results=1)
        return uri

    @cached_property
    def client(self) -> MlflowClient:
        # Machines that share no folder go through a server, which keeps the artifacts.
        if uri := addresses.elsewhere("mlflow"):
            os.environ.setdefault("MLFLOW_TRACKING_USERNAME", addresses.USER)
            os.environ.setdefault("MLFLOW_TRACKING_PASSWORD", self.home.secret("admin_password"))
        else:
            uri = self.store_uri
        return MlflowClient(uri, uri)

    @cached_property
    def experiment_id(self) -> str:
        location = None if addresses.elsewhere("mlflow") else self.home.folder("mlflow").as_uri()
        experiment = self.client.get_experiment_by_name(EXPERIMENT)
        if experiment is None:
            # The kind makes MLflow's UI open on runs, and not on traces.
            kind = {"mlflow.experimentKind": "custom_model_development"}
            return self.client.create_experiment(EXPERIMENT, location, kind)
        if experiment.lifecycle_stage == "deleted":
            self.client.restore_experiment(experiment.experiment_id)
        if location and experiment.artifact_location != location:
            # The home was moved or restored, and MLflow has no call that follows it.
            self.home.database.execute(SQL["move_artifacts"], old=experiment.artifact_location, new=location)
        return experiment.experiment_id

    def create(self, name: str, **tags: str) -> Run:
        return Run(
            self.client, self.client.create_run(self.experiment_id, tags=tags, run_name=name).info.run_id
        )

    def children(self, parent_id: str) -> dict[str, str]:
        """The name of each child run, by its id."""
        found = self.client.search_runs([self.experiment_id], f"tags.mlflow.parentRunId = '{parent_id}'")
        return {run.info.run_id: run.info.run_name for run in found}

    def retire(self, parent_id: str) -> None:
        """Delete the artifacts of a night and its children. Their parameters and metrics stay."""
        for run_id in (parent_id, *self.children(parent_id)):
            # Users may have deleted the run themselves.
            for run in self.client.search_runs([self.experiment_id], f"attributes.run_id = '{run_id}'"):
                if run.info.status == "RUNNING":
                    self.client.set_terminated(run_id, "FAILED")
                if self.client.list_artifacts(run_id):
                    get_artifact_repository(
                        run.info.artifact_uri, self.client.tracking_uri
                    ).delete_artifacts()

    @contextmanager
    def run(self, name: str, parent_id: str | None = None, **tags: str) -> Iterator[Run]:
        """A run that ends with the block. A child replaces any earlier attempt of the same name."""
        if parent_id:
            tags["mlflow.parentRunId"] = parent_id
            for child_id, child_name in self.children(parent_id).items():
                if child_name == name:
                    self.client.delete_run(child_id)
        run = self.create(name, **tags)
        status = "FAILED"
        try:
            yield run
            status = "FINISHED"
        finally:
            self.client.set_terminated(run.run_id, status)
