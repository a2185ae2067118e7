"""What a step is given: the release being built, its data, and where results go."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import pandas as pd
import pyarrow as pa
from psycopg2 import sql

from models_ml.history import History
from nextstay.database import Database, Lock, Queries
from nextstay.home import Home
from nextstay.releases.history import read_history
from nextstay.releases.lookup import require_release
from nextstay.settings import Settings

if TYPE_CHECKING:
    from models_ml.backtest import Backtest
    from nextstay.tracking import Run, Tracker

SQL = Queries(__file__)


@dataclass
class Night:
    """Steps that run in one process share a Night, and so what it has loaded. They must not change it."""

    home: Home
    release_id: int
    shared: dict[str, Any] = field(default_factory=dict)
    """What one step may leave for a later one in the same process. It can be gone at any time."""

    @classmethod
    def current(cls, home: Home) -> Self:
        """The night that made the current release."""
        return cls(home, require_release(home.database))

    @property
    def database(self) -> Database:
        return self.home.database

    @property
    def record(self) -> dict[str, Any]:
        """The night's row in nextstay_state.runs, as it is now."""
        return self.database.rows(SQL["record"], release_id=self.release_id)[0]

    @cached_property
    def settings(self) -> Settings:
        """The settings as they were when the night began, with its overrides."""
        return Settings.parse(self.record["settings"], f"The settings of release {self.release_id}")

    @property
    def backtest_day(self) -> date | None:
        day: date | None = self.record["backtest_day"]
        return day

    @cached_property
    def bare_history(self) -> History:
        """The release's stays, without what the text models made of them."""
        record = self.record
        return read_history(self.database, self.release_id, record["criteria"], record["started_at"].date())

    @cached_property
    def history(self) -> History:
        from nextstay.steps.text import features

        return replace(self.bare_history, text=features(self))

    @cached_property
    def backtest(self) -> "Backtest | None":
        from models_ml.backtest import Backtest

        day = self.backtest_day
        return Backtest.at(self.history, day) if day else None

    def without_withdrawn(self, history: History) -> History:
        """For making lists. The views hide withdrawn hotels too, but have few to put in their places."""
        withdrawn = self.database.value(SQL["withdrawn"], release_id=self.release_id)
        is_listed = history.hotels["is_listed"] & ~history.hotels.index.isin(withdrawn)
        return replace(history, hotels=history.hotels.assign(is_listed=is_listed))

    @cached_property
    def tracker(self) -> "Tracker":
        from nextstay.tracking import Tracker

        return Tracker(self.home)

    @property
    def _name(self) -> str:
        return self.record["run_name"] or f"release {self.release_id}"

    @cached_property
    def mlflow_run(self) -> "Run":
        """The night's own MLflow run, made by the first step that asks."""
        from nextstay.tracking import Run

        with self.database.lock(Lock.BEGIN):
            record = self.record
            if record["mlflow_run_id"]:
                return Run(self.tracker.client, record["mlflow_run_id"])
            run = self.tracker.create(self._name, release_id=str(self.release_id))
            self.database.execute(
                SQL["set_mlflow_run"],
                release_id=self.release_id,
                run_id=run.run_id,
                experiment_id=self.tracker.experiment_id,
            )
        settings = {name: record["settings"][name] for name in ("catalogue", "text", "ranker", "papers")}
        run.log_params(pd.json_normalize(settings).iloc[0].to_dict())
        run.log_params({"as_of": record["as_of"], "backtest_day": record["backtest_day"]})
        return run

    def write(self, table: str, rows: pd.DataFrame | pa.Table, **part: str | int) -> None:
        """Replace this release's rows of a table in nextstay_releases, in one transaction.

        `part` narrows that to the rows with those values, such as one model's or one shard's, and fills
        those columns.
        """
        keys = {"release_id": self.release_id, **part}
        if isinstance(rows, pd.DataFrame):
            rows = pa.Table.from_pandas(rows, preserve_index=False)
        for column, value in keys.items():
            rows = rows.append_column(column, pa.repeat(value, rows.num_rows))
        name = sql.Identifier("nextstay_releases", table)
        columns = sql.SQL(", ").join(map(sql.Identifier, keys))
        delete = sql.SQL(SQL["delete"]).format(table=name, columns=columns)
        first = self.database.render(delete, values=tuple(keys.values()))
        self.database.append(f"nextstay_releases.{table}", rows, first)
        # Until it has seen the new release's id, the planner expects one row and picks hopeless joins.
        self.database.execute(sql.SQL(SQL["analyze"]).format(table=name, columns=columns))

    @contextmanager
    def model_run(self, model: str, parameters: Mapping[str, Any] | None = None) -> Iterator["Run"]:
        """The model's MLflow run, a child of the night's. Its metrics also reach recs.model_metrics."""
        with self.tracker.run(model, self.mlflow_run.run_id, release_id=str(self.release_id)) as run:
            # The page that compares two nights' models shows nothing of their parents.
            run.log_params({"model": model, "night": self._name, **(parameters or {})})
            yield run
        self.database.execute(
            SQL["store_metrics"],
            release_id=self.release_id,
            model=model,
            metrics=list(run.metrics),
            values=list(run.metrics.values()),
        )
