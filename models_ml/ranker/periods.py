"""Replay the past: what was known at a moment, and the stays that came next."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from models_ml.backtest import MIN_STAYS_EACH_SIDE, SPAN
from models_ml.bursts import trust
from models_ml.history import UNKNOWN, History
from models_ml.ranker.evidence import Evidence
from models_ml.source_offsets import level_sources

FOLDS = 5


def periods(history: History, quarters: int, seed: int) -> Iterator[tuple[Evidence, pd.DataFrame]]:
    """Each period's evidence, and its later stays at hotels that were known, but new to the guest.

    The stays gain `weight`, `level_rating`, `is_named` and `is_returning`.
    A guest who was not yet known is UNKNOWN.
    """
    stays = history.stays.assign(
        weight=trust(history),
        is_named=history.stays["guest"] != UNKNOWN,
        level_rating=level_sources(history).stays["rating"],
    )
    for past, is_later in _quarters(history, quarters) if _spans_quarters(history) else _folds(history, seed):
        evidence, later = Evidence(past), stays[is_later]
        named = past.stays[past.stays["guest"] != UNKNOWN]
        is_revisit = _pairs(later, history).isin(_pairs(named, history))
        later = later[(evidence.stay_counts[later["hotel"]] > 0) & ~is_revisit]
        is_returning = later["guest"].isin(named["guest"])
        yield (
            evidence,
            later.assign(is_returning=is_returning, guest=later["guest"].where(is_returning, UNKNOWN)),
        )


def _pairs(stays: pd.DataFrame, history: History) -> pd.Series:
    return stays["guest"].astype(np.int64) * history.n_hotels + stays["hotel"]


def _spans_quarters(history: History) -> bool:
    if history.today is None or history.stays["day"].isna().mean() > 0.5:
        return False
    return bool((history.stays["day"] < history.today - SPAN).sum() >= MIN_STAYS_EACH_SIDE)


def _quarters(history: History, quarters: int) -> Iterator[tuple[History, pd.Series]]:
    end, days = history.today, history.stays["day"]
    assert end is not None
    for _ in range(quarters):
        start = end - SPAN
        if (days < start).sum() < MIN_STAYS_EACH_SIDE:
            return
        yield history.before(start.date()), (days >= start) & (days < end)
        end = start


def _folds(history: History, seed: int) -> Iterator[tuple[History, pd.Series]]:
    """Without dates, each random fifth of the stays stands in for the future."""
    folds = pd.Series(
        np.random.default_rng(seed).integers(FOLDS, size=len(history.stays)), history.stays.index
    )
    for fold in range(FOLDS if len(folds) >= 2 * MIN_STAYS_EACH_SIDE else 0):
        kept = (folds != fold).to_numpy()
        text = history.text and history.text.take(kept, np.zeros(kept.sum(), bool))
        yield (
            replace(history, stays=history.stays[kept], criteria=history.criteria[kept], text=text),
            folds == fold,
        )
