"""The application on a loopback port, reading a home through its read-only role."""

import socket
import threading
from contextlib import contextmanager

import httpx
import uvicorn

from nextstay.database.reader import reader_url
from nextstay.web.app import create_app

TOKEN = "open-sesame"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
# Only ever compared with the pages' links.
AIRFLOW, MLFLOW = "http://airflow.example", "http://mlflow.example"


@contextmanager
def serving(home):
    """Gives a client that carries the token."""
    app = create_app(reader_url(home.database), TOKEN, AIRFLOW, MLFLOW)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        try:
            with httpx.Client(base_url=address, headers=BEARER, timeout=60) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()
