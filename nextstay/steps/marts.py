"""Running the dbt project."""

import os
from typing import Any

from psycopg2 import sql

from models_ml.phrases import counted
from nextstay.database import Queries
from nextstay.environment import NO_TELEMETRY, bundled
from nextstay.home import Home
from nextstay.night import Night
from nextstay.releases.checks import EXAMPLES, Check, enforce
from nextstay.runs.ledger import require_data
from nextstay.sources.raw_rows import TELLING_TEXT_BYTES

SQL = Queries(__file__)
OUR_DBT_VARIABLES = {"DBT_ENV_SECRET_PASSWORD", *NO_TELEMETRY}
CONNECTION = ("host", "port", "user", "dbname", "sslmode", "sslcert", "sslkey", "sslrootcert")


def build(night: Night) -> str:
    require_data(night.database)
    night.database.execute(SQL["mark_last_load"], release_id=night.release_id)
    results = run_dbt(night.home, "build", "--exclude-resource-type", "unit_test")
    if faults := [result for result in results if result.status == "error"]:
        raise RuntimeError(f"dbt could not build {faults[0].node.name}: {faults[0].message}")
    tests = [
        result for result in results if result.node.resource_type == "test" and result.status != "skipped"
    ]
    enforce(night, "dbt", [_as_check(night, test) for test in tests])
    reviews, hotels, guests = night.database.rows(SQL["counts"])[0].values()
    return f"{counted(reviews, 'review')} of {counted(hotels, 'hotel')}, {counted(guests, 'named guest')}"


def run_dbt(home: Home, *arguments: str) -> list[Any]:
    """The result for each model and test. The project folder is only read."""
    from dbt.cli.main import dbtRunner

    with home.database.transaction() as statements:
        given = statements.connection.get_dsn_parameters() | {"host": statements.connection.info.host}
        os.environ["DBT_ENV_SECRET_PASSWORD"] = statements.connection.info.password or ""
    os.environ.update({f"NEXTSTAY_DBT_{name.upper()}": given.get(name, "") for name in CONNECTION})
    # A team's own dbt variables, such as DBT_TARGET, would be applied to this project too.
    for name in [name for name in os.environ if name.startswith("DBT_") and name not in OUR_DBT_VARIABLES]:
        del os.environ[name]
    project, scratch = str(bundled("dbt_project")), str(home.folder("dbt"))
    places = [
        "--project-dir",
        project,
        "--profiles-dir",
        project,
        "--target-path",
        scratch,
        "--log-path",
        scratch,
    ]
    quiet = ["--log-level-file", "none", "--no-use-colors", "--no-write-json"]
    variables = ["--vars", f"telling_text_bytes: {TELLING_TEXT_BYTES}"]
    outcome: Any = dbtRunner().invoke([*arguments, *variables, *places, *quiet])
    if outcome.exception:
        raise outcome.exception
    return list(outcome.result)


def _as_check(night: Night, test: Any) -> Check:
    if not test.failures:
        return Check(test.node.name)
    query = sql.SQL(SQL["failing_rows"]).format(
        test=sql.SQL(test.node.compiled_code), n=sql.Literal(EXAMPLES)
    )
    return Check(test.node.name, test.failures, night.database.rows(query))
