"""Leal et al. 2017: the regression, the convergence of ALS-WR, and the three profiles on random splits."""

from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from models_ml.arrays import BoolArray, FloatArray, IntArray
from models_ml.backtest import CUTOFF, Backtest
from models_ml.experiments.holding_out import folds, is_frequent, is_positive, pairs, rated_stays, share
from models_ml.factorization.als import AlsWr
from models_ml.factorization.profiles import (
    OVERALL,
    PROFILES,
    Regression,
    all_ratings,
    most_representative,
    regress,
)
from models_ml.history import UNKNOWN, History
from models_ml.recommender import Unsupported

CRITERIA = ["value", "service", "rooms", "cleanliness", "location", "sleep_quality"]
RATING_RANGE = 4


def regression(history: History) -> tuple[str, Regression]:
    """The most representative rating, and its OLS on the paper's criteria or, lacking those, on all."""
    ratings = all_ratings(history)
    dependent = most_representative(ratings)
    if len(ratings.columns.intersection(CRITERIA)) > 1:
        ratings = ratings.loc[:, ratings.columns.isin([dependent, OVERALL, *CRITERIA])]
    return dependent, regress(ratings, dependent)


def errors(guests: IntArray, truth: FloatArray, predicted: FloatArray) -> dict[str, float]:
    """Equations 6 and 7: each guest's error, averaged over guests. Divided by the range of the scale."""
    misses = pd.Series(np.abs(predicted - truth) / RATING_RANGE)
    return {
        "NRMSE": np.sqrt((misses**2).groupby(guests).mean()).mean(),
        "NMAE": misses.groupby(guests).mean().mean(),
    }


def decisions(truth: FloatArray, predicted: FloatArray, is_in_top: BoolArray) -> dict[str, float]:
    """Equations 8 to 10. Recall@10 is the share of the true positives that are in the top ten."""
    relevant, recommended = is_positive(truth), is_positive(predicted)
    return {
        "Precision": share(relevant[recommended]),
        "Recall": share(recommended[relevant]),
        "Recall@10": share(is_in_top[relevant & recommended]),
    }


def convergence(history: History, als: AlsWr) -> pd.DataFrame:
    """NRMSE on both parts of one split, and that of the mean rating, by `profile` and `iterations`."""
    rated = rated_stays(history)
    is_test, (guests, hotels) = _test_quarter(rated, 0), pairs(rated)
    training, table = rated.only(~is_test), {}
    for (profile, truth), iterations in product(_profiles(rated), range(1, als.iterations + 1)):
        predicted = replace(als, profile=profile, iterations=iterations).fit(training).predict(guests, hotels)
        table[profile, iterations] = {
            part: errors(guests[rows], truth[rows], predicted[rows])["NRMSE"]
            for part, rows in (("training", ~is_test), ("test", is_test))
        } | {"trivial": errors(guests, truth, np.full(len(truth), np.nanmean(truth)))["NRMSE"]}
    return pd.DataFrame.from_dict(table, "index").rename_axis(["profile", "iterations"])


def compare_profiles(history: History, als: AlsWr, splits: int) -> pd.DataFrame:
    """Test figures, averaged over 75/25 splits, by `profile`, `truth`, `scope` and `predictor`.

    The truth is the profile itself, as in the paper, or the overall rating. The scope is all guests or the
    frequent ones. The trivial predictor is the hotel's smoothed mean.
    """
    rated = rated_stays(history)
    overall, frequent, rows = rated.stays["rating"].to_numpy(), is_frequent(pairs(rated)[0]), []
    for seed, (profile, own) in product(range(splits), _profiles(rated)):
        is_test = _test_quarter(rated, seed)
        training, test = rated.only(~is_test), rated.only(is_test)
        guests, hotels = pairs(test)
        truths = {"profile": own[is_test], "overall": overall[is_test]}
        scopes = {"all": np.ones(len(guests), bool), "frequent": frequent[is_test]}
        fitted = replace(als, profile=profile).fit(training)
        for predictor, model in (("ours", fitted), ("trivial", _for_strangers(fitted))):
            predicted = model.predict(guests, hotels)
            is_in_top = Backtest(training, test.stays, test.stays).ranks(model)["destination"] < CUTOFF
            for (truth, values), (scope, kept) in product(truths.items(), scopes.items()):
                kept = kept & ~np.isnan(values)
                if kept.any():
                    rows.append(
                        {"profile": profile, "truth": truth, "scope": scope, "predictor": predictor}
                        | errors(guests[kept], values[kept], predicted[kept])
                        | decisions(values[kept], predicted[kept], is_in_top[kept])
                    )
    return pd.DataFrame(rows).groupby(["profile", "truth", "scope", "predictor"]).mean()


def _profiles(rated: History) -> Iterator[tuple[str, FloatArray]]:
    for name, profile in PROFILES.items():
        with suppress(Unsupported):
            yield name, profile(rated)


def _test_quarter(rated: History, seed: int) -> BoolArray:
    return folds(len(rated.stays), 4, seed) == 0


def _for_strangers(model: AlsWr) -> AlsWr:
    impersonal = copy(model)
    impersonal.guest_factors_ = np.broadcast_to(model.guest_factors_[UNKNOWN], model.guest_factors_.shape)
    return impersonal
