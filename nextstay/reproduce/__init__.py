"""Both papers' experiments, run on a release and written up as one page."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from models_ml.recommender import Unsupported
from nextstay.night import Night
from nextstay.reproduce.experiments import Experiments
from nextstay.reproduce.page import render


def reproduce(
    night: Night, output: Path, tweets: Path | None, splits: int, say: Callable[[str], None]
) -> str:
    """Write the report, log it to MLflow, and return the run's id."""
    experiments = Experiments(night, tweets, splits)
    results: dict[str, Any] = {}
    not_run: dict[str, str] = {}
    with night.tracker.run("reproduce", release_id=str(night.release_id)) as run:
        for name, experiment in experiments.by_name().items():
            try:
                results[name] = experiment()
                say(f"{name}: done")
            except Unsupported as reason:
                not_run[name] = str(reason)
                say(f"{name}: not run, {reason}")
        page = render(results, not_run, experiments.facts())
        output.write_text(page, "utf-8")
        run.log_params({"splits": splits, **experiments.settings.model_dump()})
        run.log_metrics(_headlines(results))
        run.log_text(page, "reproduction.html")
    return run.run_id


def _headlines(results: dict[str, Any]) -> dict[str, float]:
    """Our figures over all ratings, so that runs with other settings can be compared in MLflow."""
    tables = [results[name] for name in ("modules", "profiles") if name in results]
    return {
        re.sub(r"\W", "_", "_".join(key)).lower(): value
        for table in tables
        for key, value in table.xs(("all", "ours"), level=("scope", "predictor")).stack().items()
    }
