"""Replay the past: what was known at a moment, and the stays that came next."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from models_ml.arrays import BoolArray
from models_ml.backtest import MIN_STAYS_EACH_SIDE, SPAN
from models_ml.bursts import trust
from models_ml.history import UNKNOWN, History
from models_ml.ranker.evidence import Evidence
from models_ml.source_offsets import level_sources

FOLDS = 5
Cut = tuple[Callable[[], History], BoolArray]


@dataclass(frozen=True)
class Period:
    """`known` cuts the history when it is called, so that only the periods in use take up memory."""

    known: Callable[[], History]
    later: pd.DataFrame

    def replay(self) -> tuple[Evidence, pd.DataFrame]:
        """The evidence, and the later stays at hotels that were known, but new to the guest.

        They gain `is_returning`, and a guest who was not yet known is UNKNOWN.
        """
        past, later = self.known(), self.later
        evidence, named = Evidence(past), past.stays[past.stays["guest"] != UNKNOWN]
        is_revisit = _pairs(later, past).isin(_pairs(named, past))
        later = later[(evidence.stay_counts[later["hotel"]] > 0) & ~is_revisit]
        is_returning = later["guest"].isin(named["guest"])
        guests = later["guest"].where(is_returning, UNKNOWN)
        return evidence, later.assign(is_returning=is_returning, guest=guests)


def periods(history: History, quarters: int, seed: int) -> list[Period]:
    """Their later stays gain `weight`, `level_rating` and `is_named`."""
    stays = history.stays.assign(
        weight=trust(history),
        is_named=history.stays["guest"] != UNKNOWN,
        level_rating=level_sources(history).stays["rating"],
    )
    cuts = _quarters(history, quarters) if _spans_quarters(history) else _folds(history, seed)
    return [Period(known, stays[is_later]) for known, is_later in cuts]


def _pairs(stays: pd.DataFrame, history: History) -> pd.Series:
    return stays["guest"].astype(np.int64) * history.n_hotels + stays["hotel"]


def _spans_quarters(history: History) -> bool:
    if history.today is None or history.stays["day"].isna().mean() > 0.5:
        return False
    return bool((history.stays["day"] < history.today - SPAN).sum() >= MIN_STAYS_EACH_SIDE)


def _quarters(history: History, quarters: int) -> Iterator[Cut]:
    end, days = history.today, history.stays["day"]
    assert end is not None
    for _ in range(quarters):
        start = end - SPAN
        if (days < start).sum() < MIN_STAYS_EACH_SIDE:
            return
        yield partial(history.before, start.date()), days.between(start, end, "left").to_numpy()
        end = start


def _folds(history: History, seed: int) -> Iterator[Cut]:
    """Without dates, each random fifth of the stays stands in for the future."""
    folds = np.random.default_rng(seed).integers(FOLDS, size=len(history.stays))
    for fold in range(FOLDS if len(folds) >= 2 * MIN_STAYS_EACH_SIDE else 0):
        yield partial(history.only, folds != fold), folds == fold
