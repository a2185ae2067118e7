"""Find bursts of praise or abuse from new accounts, and say how far to trust each review."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import pdtrc

from models_ml.arrays import BoolArray, FloatArray, IntArray
from models_ml.history import DISLIKED, LIKED, UNKNOWN, History

NEW_ACCOUNT_DAYS = 30
WINDOWS = (14, 56)
YEAR = 365
YOUNG_DAYS = 90
MIN_REVIEWS = 10
MIN_EXCESS = 4
MAX_CHANCE = 1e-7


def find_bursts(history: History) -> pd.DataFrame:
    """One row for each suspected review, indexed like `history.stays`.

    `kind` is praise or abuse. The review's burst has `reviews` in `days`, where `expected` were due.
    `weight` makes the burst count for no more than that.
    """
    stays = history.stays[history.stays["day"].notna() & history.stays["is_reviewed"]]
    first_day = history.stays.groupby("guest")["day"].transform("min")[stays.index]
    is_new = (stays["guest"] == UNKNOWN) | ((stays["day"] - first_day).dt.days <= NEW_ACCOUNT_DAYS)
    tone = stays["rating"]
    if history.text is not None:
        tone = tone.fillna(3 + 2 * history.text.by_stay["polarity"].set_axis(history.stays.index))
    days = (stays["day"] - stays["day"].min()).dt.days.to_numpy(np.int64)
    hotels = stays["hotel"].to_numpy(np.int64)
    found = []
    for kind, is_strong in (("praise", tone >= LIKED), ("abuse", tone <= DISLIKED)):
        timeline = _Timeline(hotels, days, (is_new & is_strong & ~stays["is_booked"]).to_numpy())
        for window in WINDOWS:
            rows, reviews, expected = timeline.bursts(window)
            columns = {"kind": kind, "days": window, "reviews": reviews, "expected": expected}
            found.append(pd.DataFrame(columns, stays.index[rows]).assign(weight=expected / reviews))
    bursts = pd.concat(found).sort_values("weight", kind="stable")
    return bursts[~bursts.index.duplicated()].sort_index()


def trust(history: History) -> FloatArray:
    """Each stay's weight: 1 unless it is in a burst."""
    return find_bursts(history)["weight"].reindex(history.stays.index, fill_value=1.0).to_numpy()


class _Timeline:
    """The reviews on an axis where each hotel has a stretch of its own, so one search counts any span."""

    def __init__(self, hotels: IntArray, days: IntArray, is_suspect: BoolArray) -> None:
        self.hotels, self.days = hotels, days
        self.moments = hotels * (days.max(initial=0) + 4 * YEAR) + days
        rows = np.flatnonzero(is_suspect)
        self.rows = rows[np.argsort(self.moments[rows], kind="stable")]
        self.suspects, self.others = self.moments[self.rows], np.sort(self.moments[~is_suspect])

    @cached_property
    def _traffic(self) -> IntArray:
        return np.sort(self.days)

    @cached_property
    def _first_days(self) -> IntArray:
        """For each review, the day of its hotel's first."""
        return pd.Series(self.days).groupby(self.hotels).transform("min").to_numpy()

    def bursts(self, window: int) -> tuple[IntArray, IntArray, FloatArray]:
        """The rows in any window with far too many suspects, and its actual and usual counts."""
        sizes = np.searchsorted(self.suspects, self.suspects + window) - np.arange(len(self.rows))
        firsts = np.flatnonzero((sizes >= MIN_REVIEWS) & (np.diff(self.suspects, prepend=-1) > 0))
        reviews, due = np.zeros(len(self.rows), np.int64), np.zeros(len(self.rows))
        if len(firsts):
            inside = sizes[firsts]
            usual, likely = self._expected(self.rows[firsts], window, sizes)
            is_burst = (inside >= MIN_EXCESS * likely) & (pdtrc(inside - 1, likely) < MAX_CHANCE)
            for burst in np.flatnonzero(is_burst)[np.argsort((inside / likely)[is_burst], kind="stable")]:
                span = slice(firsts[burst], firsts[burst] + inside[burst])
                reviews[span], due[span] = inside[burst], usual[burst]
        return self.rows[reviews > 0], reviews[reviews > 0], due[reviews > 0]

    def _expected(self, rows: IntArray, window: int, sizes: IntArray) -> tuple[FloatArray, FloatArray]:
        """For the window from each of these rows: the usual count, and the most with an innocent cause."""
        starts, days = self.moments[rows], self.days[rows]
        edges = np.array([-YEAR, 0, window, window + YEAR])[:, None]
        inside, around = _inside_and_around(self.suspects, starts + edges)

        def by_traffic(spans: IntArray) -> FloatArray:
            site_inside, site_around = _inside_and_around(self._traffic, spans)
            return (around + 1) * (site_inside - inside + 1) / (site_around - around + 1)

        # Before its first review a hotel may have been closed or not collected, rather than quiet.
        # With no past to speak of, it can only be set against the others at their busiest.
        first = self._first_days[rows]
        busy = pd.Series(sizes).groupby(self.hotels[self.rows]).max().quantile(0.95, interpolation="lower")
        by_past = np.where(days - first < YOUNG_DAYS, busy, by_traffic(np.maximum(days + edges, first)))

        # A real rush brings other reviews too, and a hotel's season comes every year.
        others_inside, others_around = _inside_and_around(self.others, starts + edges)
        usual_ratio = len(self.suspects) / (len(self.others) + 1)
        by_others = others_inside * (around + 10 * usual_ratio) / (others_around + 10)
        last_year = starts - YEAR + np.array([-window // 2, window + window // 2])[:, None]
        by_season = np.diff(np.searchsorted(self.suspects, last_year), axis=0)[0] / 2
        return by_traffic(days + edges), np.max([by_past, by_others, by_season], axis=0)


def _inside_and_around(events: IntArray, edges: IntArray) -> tuple[IntArray, IntArray]:
    before, inside, after = np.diff(np.searchsorted(events, edges), axis=0)
    return inside, before + after
