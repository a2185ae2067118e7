"""Softmax regression over sets of options (McFadden's conditional logit), pulled toward prior weights."""

from typing import NamedTuple

import numpy as np
from scipy import linalg, optimize, sparse

from models_ml.arrays import FloatArray, IntArray

MAX_STEPS = 30
TOLERANCE = 0.05


class Choices(NamedTuple):
    """features: options by features, one set after another. chosen: how often each option was taken."""

    features: FloatArray
    chosen: FloatArray
    set_sizes: IntArray


def log_softmax(scores: FloatArray, set_sizes: IntArray) -> FloatArray:
    """Each option's log chance within its set."""
    starts = np.cumsum(set_sizes) - set_sizes
    scores = scores - np.repeat(np.maximum.reduceat(scores, starts), set_sizes)
    return scores - np.repeat(np.log(np.add.reduceat(np.exp(scores), starts)), set_sizes)


def fit_weights(batches: list[Choices], prior: FloatArray, floor: FloatArray, penalty: float) -> FloatArray:
    """The likeliest weights no lower than `floor`, by Newton's method. With no choices, the prior."""
    batches = [batch for batch in batches if len(batch.set_sizes)]

    def loss(weights: FloatArray) -> float:
        fit = sum(batch.chosen @ _log_chances(batch, weights) for batch in batches)
        return float(penalty / 2 * np.sum((weights - prior) ** 2) - fit)

    weights, current = prior, loss(prior)
    for _ in range(MAX_STEPS):
        gradient, hessian = penalty * (weights - prior), penalty * np.eye(len(prior))
        for batch in batches:
            slope, curvature = _derivatives(batch, weights)
            gradient, hessian = gradient + slope, hessian + curvature
        root = linalg.cholesky(hessian)
        target = linalg.solve_triangular(root, -gradient, trans="T")
        step = optimize.lsq_linear(root, target, (floor - weights, np.inf), "bvls").x
        while -gradient @ step > TOLERANCE and (reached := loss(weights + step)) >= current:
            step = step / 2
        if -gradient @ step <= TOLERANCE:
            break
        weights, current = np.maximum(weights + step, floor), reached
    return weights


def _log_chances(batch: Choices, weights: FloatArray) -> FloatArray:
    return log_softmax((batch.features @ weights.astype(np.float32)).astype(float), batch.set_sizes)


def _derivatives(batch: Choices, weights: FloatArray) -> tuple[FloatArray, FloatArray]:
    features, chosen, set_sizes = batch
    edges = np.append(0, np.cumsum(set_sizes))
    chances = np.exp(_log_chances(batch, weights)).astype(np.float32)
    expected = (chances * np.repeat(np.add.reduceat(chosen, edges[:-1]), set_sizes)).astype(np.float32)
    # Centring each set first keeps single precision accurate, and the curvature positive.
    centred = np.repeat(sparse.csr_array((chances, np.arange(len(chances)), edges)) @ features, set_sizes, 0)
    np.subtract(features, centred, out=centred)
    slope = -chosen.astype(np.float32) @ centred
    centred *= np.sqrt(expected)[:, None]
    return slope, centred.T @ centred
