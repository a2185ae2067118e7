"""What past years say of the coming three months."""

import numpy as np
import pandas as pd

from models_ml.arrays import BoolArray, FloatArray
from models_ml.groups import group_totals
from models_ml.ranker.evidence import LONG_AGO, Evidence

YEAR = 365.25


def anniversaries(evidence: Evidence) -> tuple[FloatArray, BoolArray]:
    """Each stay's nearest anniversary, and whether that falls in the coming three months."""
    years = _years_to_mid_quarter(evidence)
    nearest = np.round(years)
    return nearest, (nearest > 0) & (np.abs(years - nearest) < 1 / 8)


def rating_swings(evidence: Evidence, counted: BoolArray) -> dict[str, FloatArray]:
    """How far the season moves each hotel's ratings: with the site, for its quality, and for its place.

    Each is the height of a yearly wave through the `counted` ratings, fitted to what the ones before it left.
    """
    hotel, ages = evidence.hotel, evidence.history.ages
    hotel_years = pd.factorize((ages // YEAR) * evidence.history.n_hotels + hotel)[0]
    sums, counts = group_totals(np.column_stack([evidence.surprise * counted, counted]), hotel_years).T
    left = evidence.surprise - sums / (counts + 3)
    weights, wave = counted * evidence.weights(LONG_AGO), np.cos(2 * np.pi * _years_to_mid_quarter(evidence))
    site, everywhere = np.zeros_like(evidence.destination), np.ones(evidence.history.n_hotels)
    swings: dict[str, FloatArray] = {}
    for name, groups, sizes, doubt in (
        ("site", site, everywhere, 1000),
        ("quality", site, evidence.quality - evidence.overall_rating, 500),
        ("destination", evidence.destination, everywhere, 600),
    ):
        shape = wave * sizes[hotel]
        fit, spread = (np.bincount(groups, evidence.total(weights * shape * each)) for each in (left, shape))
        swings[name] = sizes * (fit / (spread + doubt))[groups]
        left = left - wave * swings[name][hotel]
    return swings


def _years_to_mid_quarter(evidence: Evidence) -> FloatArray:
    return evidence.history.ages / YEAR + 1 / 8
