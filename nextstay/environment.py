"""The variables that the libraries read, set before any of them is imported."""

import gc
import os
from pathlib import Path

from nextstay.home import Home

NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
    "GX_ANALYTICS_ENABLED": "false",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
    "SCARF_NO_ANALYTICS": "true",
}


def bundled(folder: str) -> Path:
    """`dags`, `dbt_project` or `expectations`: inside the wheel, or at the top of a checkout."""
    package = Path(__file__).parent
    packed = package / "bundled" / folder
    return packed if packed.exists() else package.parent / folder


def enter(home: Home) -> None:
    """Point this process and its children at the home. Nothing is created yet."""
    if home.is_demo:
        # These point at the user's real database, Airflow, MLflow and webhook.
        for name in [
            name for name in os.environ if name.startswith("NEXTSTAY_") and name != "NEXTSTAY_RUNNER"
        ]:
            del os.environ[name]
    os.environ.update(NO_TELEMETRY, NEXTSTAY_HOME=str(home.path))
    if home.outside_url:
        os.environ["NEXTSTAY_DATABASE_URL"] = home.outside_url
    # Compiled kernels would otherwise be written into the installed package.
    os.environ.setdefault("NUMBA_CACHE_DIR", str(home.path / "cache" / "numba"))
    os.environ.setdefault("MPLCONFIGDIR", str(home.path / "cache" / "matplotlib"))
    # The big libraries make millions of lasting objects, which the default would scan again and again.
    gc.set_threshold(200_000, 20, 100)
