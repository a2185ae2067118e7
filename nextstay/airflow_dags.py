"""The DAGs, for an existing Airflow: `from nextstay.airflow_dags import nightly, weekly`."""

from runpy import run_path

from nextstay.environment import bundled

nightly = run_path(str(bundled("dags") / "nightly.py"))["DAG"]
weekly = run_path(str(bundled("dags") / "weekly.py"))["DAG"]
