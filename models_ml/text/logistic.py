"""Logistic regression for every fold of a cross-validation in one pass over the data."""

import math

import numba
import numpy as np
from scipy import sparse

from models_ml.arrays import FloatArray, IntArray


def fit_folds(
    features: sparse.csr_array, targets: FloatArray, costs: FloatArray, epochs: int = 6, seed: int = 0
) -> FloatArray:
    """Weights, as features by models; the last row is the intercept, which is penalised like the others.

    Each model minimises `|w|² / 2 + sum(cost * log loss)` by dual coordinate ascent (Shalev-Shwartz and Zhang
    2013). `targets` are probabilities. `costs` is rows by models, and 0 holds a row out of a model.
    """
    weights = np.zeros((features.shape[1] + 1, costs.shape[1]), np.float32)
    duals = np.zeros(costs.shape)
    rows, columns = features.indptr.astype(np.int64), np.asarray(features.indices, np.int32)
    values, targets, costs = np.asarray(features.data, np.float32), targets.astype(float), costs.astype(float)
    rng = np.random.default_rng(seed)
    for _ in range(epochs):
        order = rng.permutation(len(targets))
        _ascend(rows, columns, values, targets, costs, order, duals, weights, np.zeros_like(weights[0]))
    return weights


@numba.njit(cache=True, nogil=True, fastmath=True)
def _ascend(
    rows: IntArray,
    columns: IntArray,
    values: FloatArray,
    targets: FloatArray,
    costs: FloatArray,
    order: IntArray,
    duals: FloatArray,
    weights: FloatArray,
    scratch: FloatArray,
) -> None:
    intercept, n_models = len(weights) - 1, len(scratch)
    for row in order:
        norm = 1.0
        for model in range(n_models):
            scratch[model] = weights[intercept, model]
        for at in range(rows[row], rows[row + 1]):
            column, value = columns[at], values[at]
            norm += value * value
            for model in range(n_models):
                scratch[model] += value * weights[column, model]
        for model in range(n_models):
            # The step solves dual = cost * (target - p), at the margin to which the step itself leads.
            # Newton's method cannot overshoot when it starts at the inflection, a margin of 0.
            cost, margin = costs[row, model], 0.0
            reach = scratch[model] + norm * (cost * targets[row] - duals[row, model])
            for _ in range(6):
                chance = 0.5 + 0.5 * math.tanh(margin / 2)
                margin -= (margin + norm * cost * chance - reach) / (1 + norm * cost * chance * (1 - chance))
            step = (margin - scratch[model]) / norm if cost else 0.0
            duals[row, model] += step
            scratch[model] = step
            weights[intercept, model] += step
        for at in range(rows[row], rows[row + 1]):
            column, value = columns[at], values[at]
            for model in range(n_models):
                weights[column, model] += value * scratch[model]
