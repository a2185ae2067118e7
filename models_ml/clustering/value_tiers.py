"""Hotels clustered by the crowd's rating of value for money, which Leal et al. 2017 leave as future work."""

import numpy as np
import pandas as pd
from scipy.cluster.vq import kmeans2

from models_ml.history import History
from models_ml.recommender import Unsupported

TIERS = ("poor value", "fair value", "good value")
LOWEST_MEANS = (3.0, 4.0)
"""Of fair and of good value. Where every hotel is good value, the lowest cluster is no poor one."""
FEWEST_RATINGS = 3
PRIOR_RATINGS = 5
ITERATIONS = 100


def value_tiers(history: History) -> pd.Series:
    """The tier of each hotel that has enough ratings, by k-means on its smoothed mean."""
    if "value" not in history.criteria:
        raise Unsupported("no review rates value")
    values = history.criteria["value"].astype(float)
    by_hotel = values.groupby(history.stays["hotel"]).agg(["sum", "count"])
    by_hotel = by_hotel[by_hotel["count"] >= FEWEST_RATINGS]
    means = (by_hotel["sum"] + PRIOR_RATINGS * values.mean()) / (by_hotel["count"] + PRIOR_RATINGS)
    if means.nunique() < len(TIERS):
        raise Unsupported("too few hotels have ratings of value")
    start = np.quantile(means.unique(), (np.arange(len(TIERS)) + 0.5) / len(TIERS), method="nearest")
    centres, clusters = kmeans2(means.to_numpy()[:, None], start[:, None], ITERATIONS, minit="matrix")
    tiers = np.digitize(centres.ravel(), LOWEST_MEANS)[clusters]
    return pd.Series(np.take(TIERS, tiers), means.index, name="value_tier")
