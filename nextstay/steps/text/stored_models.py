"""The fitted text models, kept in Postgres so that any machine can load them."""

import pickle
from typing import TYPE_CHECKING, Any

from models_ml.recommender import Unsupported
from nextstay.database import Database, Queries
from nextstay.night import Night

if TYPE_CHECKING:
    from models_ml.text.model import TextModel

SQL = Queries(__file__)
NO_TEXT = "no review has a text"


def described(night: Night) -> dict[str, Any] | None:
    """The row of the model that this release uses, without the model itself."""
    rows = night.database.rows(SQL["described"], release_id=night.release_id)
    return rows[0] if rows else None


def required(night: Night) -> dict[str, Any]:
    if row := described(night):
        return row
    raise Unsupported(NO_TEXT)


def content(night: Night, model_id: int) -> bytes:
    return night.database.table(SQL["content"], model_id=model_id)["content"][0].as_py()


def load(night: Night, model_id: int) -> "TextModel":
    key = f"text model {model_id}"
    if key not in night.shared:
        night.shared[key] = pickle.loads(content(night, model_id))
    return night.shared[key]


def prune(database: Database) -> None:
    """Drop the models that no kept release uses, and the analyses that none needs."""
    database.execute(SQL["prune"])
