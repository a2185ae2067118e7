"""Reading what guests wrote from nextstay_raw, the only place that holds it."""

import pandas as pd

from nextstay.database import Database, Queries
from nextstay.night import Night

SQL = Queries(__file__)


def read_texts(database: Database, record_ids: pd.Series) -> pd.DataFrame:
    """`text_hash`, `text`, `liked_from`, `disliked_from` and `is_stub`, with the index of `record_ids`."""
    # As one literal: Postgres is slow to parse a long list of numbers.
    texts = database.frame(SQL["texts"], record_ids=f"{{{','.join(map(str, record_ids))}}}")
    return record_ids.to_frame("record_id").join(texts.set_index("record_id"), on="record_id", how="inner")


def written(night: Night) -> pd.DataFrame:
    """The rows of `History.stays` that have a text, with its `record_id`."""
    records = night.database.frame(SQL["written"], release_id=night.release_id).set_index("stay")
    return night.bare_history.stays.join(records, how="inner")


def reviews(night: Night, stays: pd.DataFrame | None = None) -> pd.DataFrame:
    """`written(night)`, or the given rows of it, with the columns of `read_texts`."""
    stays = written(night) if stays is None else stays
    return stays.drop(columns="record_id").join(read_texts(night.database, stays["record_id"]), how="inner")
