"""MLflow's server, behind its own password check."""

import os
import sys
from configparser import ConfigParser

from nextstay.home import Home
from nextstay.services import addresses


def command(home: Home, host: str, port: int) -> list[str]:
    return [
        *(sys.executable, "-m", "mlflow", "server", "--app-name", "basic-auth", "--workers", "1"),
        *("--host", host, "--port", str(port), "--uvicorn-opts", "--no-access-log"),
        *("--artifacts-destination", str(home.folder("mlflow"))),
    ]


def environment(home: Home) -> dict[str, str]:
    from nextstay.tracking import Tracker

    return dict(os.environ) | {
        "MLFLOW_BACKEND_STORE_URI": Tracker(home).store_uri,
        "MLFLOW_AUTH_CONFIG_PATH": _write_authentication(home),
        "MLFLOW_FLASK_SERVER_SECRET_KEY": home.secret("mlflow_secret"),
        # Its job runner would add a dozen processes.
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    }


def _write_authentication(home: Home) -> str:
    file, users = home.folder("secrets") / "mlflow_auth.ini", home.folder("secrets") / "mlflow_users.db"
    # Made afresh, so that it always holds the home's password.
    users.unlink(missing_ok=True)
    users.touch(mode=0o600)
    config = ConfigParser(interpolation=None)
    config["mlflow"] = {
        "default_permission": "NO_PERMISSIONS",
        "database_uri": f"sqlite:///{users}",
        "admin_username": addresses.USER,
        "admin_password": home.secret("admin_password"),
    }
    file.touch(mode=0o600)
    with file.open("w") as opened:
        config.write(opened)
    return str(file)
