"""Running the Great Expectations suites. Each checks the rows of the query of the same name."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from models_ml.recommender import Unsupported
from models_ml.threads import thread_pool
from nextstay.environment import bundled
from nextstay.night import Night
from nextstay.releases.checks import EXAMPLES, Check, enforce, record
from nextstay.runs.request import RANKER


def check_marts(night: Night) -> str:
    checks = validate(night, "marts")
    enforce(night, "marts", checks)
    return f"{len(checks)} expectations met"


def check_release(night: Night) -> str:
    """Failures here are left to the gate, which holds the release for inspection."""
    if RANKER not in night.record["models"]:
        raise Unsupported("this experiment builds no lists")
    checks = validate(night, "release")
    record(night, "release", checks)
    return f"{sum(not check.failures for check in checks)} of {len(checks)} expectations met"


def validate(night: Night, folder: str) -> list[Check]:
    files = sorted((bundled("expectations") / folder).glob("*.json"))

    def fetch(file: Path) -> Any:
        return night.database.frame(file.with_suffix(".sql").read_text("utf-8"), release_id=night.release_id)

    # Postgres runs the queries while Python imports the library and checks their rows.
    with thread_pool() as pool:
        return _validate(folder, zip(files, pool.map(fetch, files), strict=True))


def _validate(folder: str, suites: Iterable[tuple[Path, Any]]) -> list[Check]:
    import great_expectations as gx
    from great_expectations.data_context.types.base import ProgressBarsConfig

    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    frames = context.data_sources.add_pandas(folder)
    checks = []
    for file, rows in suites:
        suite = gx.ExpectationSuite(**json.loads(file.read_text("utf-8")))
        definition = frames.add_dataframe_asset(suite.name).add_batch_definition_whole_dataframe("all")
        outcome = definition.get_batch({"dataframe": rows}).validate(
            suite, result_format={"result_format": "SUMMARY", "partial_unexpected_count": EXAMPLES}
        )
        checks += [_as_check(suite.name, result, rows) for result in outcome.results]
    return checks


def _as_check(table: str, result: Any, rows: Any) -> Check:
    expectation = result.expectation_config
    name = f"{table}: {expectation.description}"
    if result.success:
        return Check(name)
    if "unexpected_count" not in result.result:
        return Check(name, 1, [result.result or {"error": result.exception_info}])
    # A query's first column says which row it is.
    shown = list(dict.fromkeys([rows.columns[0], expectation.kwargs["column"]]))
    examples = rows.loc[result.result["partial_unexpected_index_list"], shown].to_dict("records")
    return Check(name, result.result["unexpected_count"], examples)
