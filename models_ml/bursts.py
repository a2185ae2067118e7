"""Find bursts of praise or abuse from new accounts, and say how far to trust each review."""

import numpy as np
import pandas as pd
from scipy.special import pdtrc

from models_ml.arrays import BoolArray, FloatArray, IntArray
from models_ml.history import LIKED, UNKNOWN, History

DISLIKED = 2.0
NEW_ACCOUNT_DAYS = 30
WINDOWS = (14, 56)
SURROUNDING_DAYS = 365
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
        is_suspect = (is_new & is_strong & ~stays["is_booked"]).to_numpy()
        for window in WINDOWS:
            rows, reviews, expected = _in_bursts(hotels, days, is_suspect, window)
            columns = {"kind": kind, "days": window, "reviews": reviews, "expected": expected}
            found.append(pd.DataFrame(columns, stays.index[rows]).assign(weight=expected / reviews))
    bursts = pd.concat(found).sort_values("weight", kind="stable")
    return bursts[~bursts.index.duplicated()].sort_index()


def trust(history: History) -> FloatArray:
    """Each stay's weight: 1 unless it is in a burst."""
    return find_bursts(history)["weight"].reindex(history.stays.index, fill_value=1.0).to_numpy()


def _in_bursts(
    hotels: IntArray, days: IntArray, is_suspect: BoolArray, window: int
) -> tuple[IntArray, IntArray, FloatArray]:
    """The rows in any window with far too many suspects, and its actual and expected counts."""
    # On this axis each hotel has a stretch of its own, so one search counts its reviews in any span.
    moments = hotels * (days.max(initial=0) + 2 * (SURROUNDING_DAYS + window)) + days
    rows = np.flatnonzero(is_suspect)
    rows = rows[np.argsort(moments[rows], kind="stable")]
    suspects = moments[rows]
    sizes = np.searchsorted(suspects, suspects + window) - np.arange(len(rows))
    firsts = np.flatnonzero((sizes >= MIN_REVIEWS) & (np.diff(suspects, prepend=-1) > 0))

    def inside_and_around(events: IntArray, starts: IntArray) -> tuple[IntArray, IntArray]:
        edges = np.add.outer([-SURROUNDING_DAYS, 0, window, window + SURROUNDING_DAYS], starts)
        before, inside, after = np.diff(np.searchsorted(np.sort(events), edges), axis=0)
        return inside, before + after

    inside, around = inside_and_around(suspects, suspects[firsts])
    site_inside, site_around = inside_and_around(days, days[rows[firsts]])
    others_inside, others_around = inside_and_around(moments[~is_suspect], suspects[firsts])
    # A busy season raises the whole site's reviews; a real rush on one hotel brings other reviews too.
    by_site = (around + 1) * (site_inside - inside + 1) / (site_around - around + 1)
    usual_ratio = len(rows) / (len(days) - len(rows) + 1)
    by_others = others_inside * (around + 10 * usual_ratio) / (others_around + 10)
    expected = np.maximum(by_site, by_others)
    is_burst = (inside >= MIN_EXCESS * expected) & (pdtrc(inside - 1, expected) < MAX_CHANCE)

    reviews, due = np.zeros(len(rows), np.int64), np.zeros(len(rows))
    for burst in np.flatnonzero(is_burst)[np.argsort((inside / expected)[is_burst], kind="stable")]:
        span = slice(firsts[burst], firsts[burst] + inside[burst])
        reviews[span], due[span] = inside[burst], by_site[burst]
    return rows[reviews > 0], reviews[reviews > 0], due[reviews > 0]
