"""Each text's analysis, kept by the text's hash and the model's version."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from psycopg2 import sql
from scipy import sparse

from models_ml.arrays import FloatArray, IntArray
from models_ml.history import TextFeatures
from nextstay.database import Database, Queries
from nextstay.database.arrays import as_lists
from nextstay.night import Night
from nextstay.steps.text import stored_models

if TYPE_CHECKING:
    from models_ml.text.model import Analysis

SQL = Queries(__file__)
# Numbers that only Python reads are stored as bytes, which Postgres sends far faster than arrays.
REAL, TERM = np.dtype("<f4"), np.dtype("<u2")


def store(
    database: Database,
    model_id: int,
    hashes: pd.Series,
    analysis: "Analysis",
    is_learnt: bool,
    first: str | None = None,
) -> None:
    """`first` is a statement for the same transaction."""
    mentions = analysis.mentions
    columns = {
        "model_id": pa.repeat(model_id, len(hashes)),
        "text_hash": pa.array(hashes, pa.binary()),
        "is_learnt": pa.repeat(is_learnt, len(hashes)),
        "language": pa.array(analysis.language, pa.string()),
        "polarity": pa.array(analysis.polarity, from_pandas=True),
        "aspect_polarities": as_lists(mentions.polarity),
        "quote_starts": as_lists(mentions.quote_start),
        "quote_stops": as_lists(mentions.quote_stop),
        "quotabilities": _pack_rows(mentions.quotability),
        "terms": _pack(analysis.terms.indices.astype(TERM), analysis.terms.indptr),
        "topics": _pack_rows(analysis.topics),
        "vector": _pack_rows(analysis.vectors),
    }
    database.append(
        "nextstay_state.text_analyses", pa.table(columns).filter(~hashes.duplicated().to_numpy()), first
    )
    database.execute(SQL["analyze"])


def features(night: Night) -> TextFeatures | None:
    """None if the release has no text."""
    model = stored_models.described(night)
    if model is None:
        return None
    analyses = Analyses(
        night, model, "language", "polarity", "aspect_polarities", "topics", "vector", "terms"
    )
    return TextFeatures(
        analyses.by_stay,
        analyses.aspects,
        analyses.topics,
        analyses.matrix("vector", model["dimensions"]),
        model["topic_words"],
        analyses.terms,
        model["term_words"],
    )


class Analyses:
    """Some columns of the cache, with rows that follow `History.stays`."""

    def __init__(self, night: Night, model: dict[str, Any], *columns: str) -> None:
        query = sql.SQL(SQL["by_stay"]).format(columns=sql.SQL(", ").join(map(sql.Identifier, columns)))
        table = night.database.table(query, release_id=night.release_id, model_id=model["model_id"])
        self._model, self._stays = model, night.bare_history.stays.index
        self._table = table.take(pc.index_in(pa.array(self._stays, pa.int32()), table["stay"]))

    @property
    def by_stay(self) -> pd.DataFrame:
        return self._table.select(["language", "polarity"]).to_pandas().set_axis(self._stays)

    @property
    def aspects(self) -> pd.DataFrame:
        column = self._table["aspect_polarities"]
        values = self._spread(column, pc.list_flatten(column).to_numpy(), len(self._model["aspects"]), np.nan)
        return pd.DataFrame(values, self._stays, self._model["aspects"])

    @property
    def topics(self) -> FloatArray:
        return self.matrix("topics", len(self._model["topic_words"]))

    def matrix(self, column: str, width: int) -> FloatArray:
        return self._spread(self._table[column], _unpack(self._table[column], REAL)[0], width, 0)

    @property
    def terms(self) -> sparse.csr_array:
        terms, starts = _unpack(self._table["terms"], TERM)
        shape = len(self._stays), len(self._model["term_words"])
        return sparse.csr_array((np.ones(len(terms), np.float32), terms, starts), shape)

    def _spread(self, column: pa.ChunkedArray, values: FloatArray, width: int, missing: float) -> FloatArray:
        is_analysed = column.is_valid().to_numpy()
        matrix = np.full((len(is_analysed), width), missing, np.float32)
        matrix[is_analysed] = values.reshape(is_analysed.sum(), width)
        return matrix


def _pack(values: np.ndarray, starts: IntArray) -> pa.Array:
    buffers = [None, pa.py_buffer(starts.astype(np.int32) * values.itemsize), pa.py_buffer(values)]
    return pa.Array.from_buffers(pa.binary(), len(starts) - 1, buffers)


def _pack_rows(matrix: FloatArray) -> pa.Array:
    return _pack(matrix.astype(REAL).ravel(), np.arange(len(matrix) + 1) * matrix.shape[1])


def _unpack(column: pa.ChunkedArray, dtype: np.dtype) -> tuple[np.ndarray, IntArray]:
    """All the values, and the place among them at which each row starts."""
    _, offsets, data = column.cast(pa.large_binary()).fill_null(b"").combine_chunks().buffers()
    starts = np.frombuffer(offsets, np.int64, len(column) + 1) // dtype.itemsize
    return np.frombuffer(data, dtype, starts[-1]), starts
