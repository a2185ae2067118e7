"""Measures of similarity, each written as sums over shared ratings so that one can be taken out again."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from models_ml.arrays import FloatArray


@dataclass(frozen=True)
class Metric:
    """`parts` of two ratings are summed; `finish` takes the number of shared ratings, then those sums."""

    parts: Callable[[FloatArray, FloatArray], list[FloatArray]]
    finish: Callable[..., FloatArray]

    def terms(self, own: FloatArray, other: FloatArray) -> FloatArray:
        """Shared ratings by terms by criteria. A criterion that either side left out adds nothing."""
        is_shared = ~np.isnan(own + other)
        return np.stack([is_shared, *self.parts(*np.where(is_shared, [own, other], 0))], axis=1)

    def similarity(self, sums: FloatArray, min_shared: int) -> FloatArray:
        """The mean over the criteria with enough shared ratings (Adomavicius and Kwon 2007), else 0."""
        counts = sums[:, 0] >= min_shared
        with np.errstate(divide="ignore", invalid="ignore"):
            # Taking a term out of a sum can leave it a rounding error below zero.
            by_criterion = self.finish(*sums.clip(0).swapaxes(0, 1))
        return np.where(counts, by_criterion, 0).sum(axis=1) / counts.sum(axis=1).clip(1)


METRICS = {
    "cosine": Metric(lambda x, y: [x * y, x * x, y * y], lambda n, xy, xx, yy: xy / np.sqrt(xx * yy)),
    # Distances are means, or the guests with most in common would be the farthest apart.
    "euclidean": Metric(lambda x, y: [(x - y) ** 2], lambda n, total: 1 / (1 + np.sqrt(total / n))),
    "manhattan": Metric(lambda x, y: [np.abs(x - y)], lambda n, total: 1 / (1 + total / n)),
}
