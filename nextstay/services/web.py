"""What uvicorn serves: the web application, pointed at the home."""

from fastapi import FastAPI

from nextstay.database.reader import reader
from nextstay.home import Home
from nextstay.services import addresses
from nextstay.web.app import create_app


def app() -> FastAPI:
    home = Home.locate()
    links = addresses.url(home, "airflow"), addresses.url(home, "mlflow")
    return create_app(reader(home.database).url, home.secret("api_token"), *links)
