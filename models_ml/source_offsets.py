"""Allow for one source's ratings running higher than another's."""

from dataclasses import replace

import numpy as np

from models_ml.arrays import FloatArray
from models_ml.history import UNKNOWN, History

PENALTY = 5


def source_offsets(history: History) -> FloatArray:
    """How much higher each source rates the same hotels than the source with most named guests' ratings.

    Only hotels that sources share count, so a source that merely has better hotels keeps its level.
    """
    offsets = np.zeros(history.stays["source"].to_numpy().max(initial=0) + 1)
    rated = history.stays.dropna(subset="rating")
    if rated["source"].nunique() < 2:
        return offsets
    cells = rated.groupby(["hotel", "source"])["rating"].agg(["size", "mean"]).unstack(fill_value=0)
    sources, counts, means = cells["size"].columns, cells["size"].to_numpy(), cells["mean"].to_numpy()
    # Least squares for rating = hotel + source, with the hotels eliminated.
    shares = counts / counts.sum(1, keepdims=True)
    gaps = (counts * (means - (shares * means).sum(1, keepdims=True))).sum(0)
    offsets[sources] = np.linalg.solve(np.diag(counts.sum(0) + PENALTY) - counts.T @ shares, gaps)
    named = rated[rated["guest"] != UNKNOWN]
    offsets[sources] -= offsets[np.bincount((named if len(named) else rated)["source"]).argmax()]
    return offsets


def level_sources(history: History) -> History:
    """The history with every rating and criterion moved to one source's level."""
    offsets = source_offsets(history)
    if not offsets.any():
        return history
    shift = offsets[history.stays["source"]]
    stays = history.stays.assign(rating=(history.stays["rating"] - shift).clip(1, 5))
    return replace(history, stays=stays, criteria=history.criteria.sub(shift, axis=0).clip(1, 5))
