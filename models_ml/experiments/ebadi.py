"""Ebadi 2016, 4.2.4 and 5: NMF's error curves, and each module's errors and decisions."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from models_ml.arrays import FloatArray
from models_ml.experiments.holding_out import folds, is_frequent, is_positive, pairs, rated_stays, share
from models_ml.factorization.nmf import Nmf
from models_ml.history import History
from models_ml.neighbourhood.composite import Composite
from models_ml.neighbourhood.filtering import NeighbourModel
from models_ml.recommender import Unsupported

FOLDS = 10


def figures(truth: FloatArray, predicted: FloatArray) -> dict[str, float]:
    """Equations 14 and 15, and the decision measures of 4.2.4."""
    errors, positive = predicted - truth, is_positive(truth)
    is_right = is_positive(predicted) == positive
    sensitivity, specificity = share(is_right[positive]), share(is_right[~positive])
    return {
        "MAE": np.abs(errors).mean(),
        "MSE": np.mean(errors**2),
        "RMSE": np.sqrt(np.mean(errors**2)),
        "accuracy": share(is_right),
        "sensitivity": sensitivity,
        "specificity": specificity,
        "informedness": sensitivity + specificity - 1,
    }


def trivial_figures(truth: FloatArray) -> dict[str, float]:
    """The errors of always answering the mean, and the decisions of always answering the majority class."""
    majority = 5.0 if share(is_positive(truth)) >= 0.5 else 1.0
    by_mean = figures(truth, np.full(len(truth), truth.mean()))
    return figures(truth, np.full(len(truth), majority)) | {
        name: by_mean[name] for name in ("MAE", "MSE", "RMSE")
    }


def nmf_curve(history: History, nmf: Nmf, parameter: str, values: Sequence[int]) -> pd.DataFrame:
    """RMSE on the training ratings and on a held-out tenth, at each value of a parameter."""
    rated = rated_stays(history)
    held_out = folds(len(rated.stays), FOLDS) == 0
    training, (guests, hotels) = rated.only(~held_out), pairs(rated)
    truth = rated.stays["rating"].to_numpy()
    rows = []
    for value in values:
        predicted = replace(nmf, **{parameter: value}).fit(training).predict(guests, hotels)
        rows.append([figures(truth[part], predicted[part])["RMSE"] for part in (~held_out, held_out)])
    return pd.DataFrame(rows, pd.Index(values, name=parameter), ["training", "held out"])


def cross_validated(rated: History, nmf: Nmf) -> FloatArray:
    """Each rating as NMF predicts it from the other folds. To leave one out would take a refit each."""
    parts, (guests, hotels) = folds(len(rated.stays), FOLDS), pairs(rated)
    predicted = np.empty(len(parts))
    for fold in range(FOLDS):
        own = parts == fold
        predicted[own] = replace(nmf).fit(rated.only(~own)).predict(guests[own], hotels[own])
    return predicted


def leave_one_out(
    history: History, nmf: Nmf, models: Mapping[str, NeighbourModel | Composite]
) -> pd.DataFrame:
    """Figures by `module`, `scope` and `predictor` (ours or trivial), with the number of `ratings` in scope.

    The scopes are all ratings, those that neighbours could predict, and those of frequent guests. A module
    that the data cannot support is left out.
    """
    rated = rated_stays(history)
    truth, fallback = rated.stays["rating"].to_numpy(), cross_validated(rated, nmf)
    everything, frequent = np.ones(len(truth), bool), is_frequent(pairs(rated)[0])
    outcomes = {"nmf": (fallback, ~everything)}
    for name, model in models.items():
        with suppress(Unsupported):
            model.fit(history)
            parts = model.parts_ if isinstance(model, Composite) else [model]
            votes = np.array([part.leave_one_out() for part in parts])
            filled = list(np.where(np.isnan(votes), fallback, votes))
            predicted = model.blend(filled) if isinstance(model, Composite) else filled[0]
            outcomes[name] = predicted, ~np.isnan(votes).all(axis=0)
    table = {}
    for name, (predicted, answered) in outcomes.items():
        for scope, rows in {"all": everything, "answered": answered, "frequent": frequent}.items():
            if size := rows.sum():
                table[name, scope, "ours"] = {"ratings": size} | figures(truth[rows], predicted[rows])
                table[name, scope, "trivial"] = {"ratings": size} | trivial_figures(truth[rows])
    return pd.DataFrame.from_dict(table, "index").rename_axis(["module", "scope", "predictor"]).sort_index()
