"""k-prototypes (Huang 1997): kmodes fits a sample, and every guest then joins the nearest prototype."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from kmodes.kprototypes import KPrototypes
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin
from threadpoolctl import threadpool_limits

from models_ml.arrays import FloatArray, IntArray
from models_ml.clustering.traits import MISSING, Traits, has_stayed
from models_ml.history import History
from models_ml.recommender import Unsupported

GUESTS_PER_CLUSTER = 10
STARTS = 10


@dataclass
class Prototypes:
    """Distance is squared Euclidean plus `gamma` for each category that differs (Ebadi 2016, equation 3).

    What a guest lacks counts for no cluster. Clusters are numbered by size, so one who lacks everything
    joins the largest.
    """

    clusters: int = 4
    sample: int = 4000
    gamma: float | None = None
    seed: int = 0

    def fit(self, traits: Traits) -> Self:
        sample = traits.sample(self.sample, np.random.default_rng(self.seed))
        if len(sample) < self.clusters * GUESTS_PER_CLUSTER:
            raise Unsupported(
                f"{self.clusters} clusters need {self.clusters * GUESTS_PER_CLUSTER} guests with text or "
                f"demographics, and there are {len(sample)}"
            )
        self.gamma_ = self.gamma or default_gamma(sample)
        # kmodes insists on a number. A column of zeros satisfies it and changes no distance.
        numbers = np.c_[sample.numbers, np.zeros(len(sample))]
        # A missing value becomes a category of its own guest alone: never a mode, and equally far from all.
        private = sample.categories.max() + 1 + np.arange(len(sample))[:, None]
        filled = np.where(sample.categories == MISSING, private, sample.categories)
        codes = np.column_stack([np.unique(column, return_inverse=True)[1] for column in filled.T])
        seeds = self._central_guests(sample)
        width = numbers.shape[1]
        fitted = KPrototypes(
            len(seeds),
            init=[numbers[seeds], codes[seeds]],
            n_init=1,
            gamma=self.gamma_,
            random_state=self.seed,
        )
        fitted.fit(np.c_[numbers, codes], categorical=list(range(width, width + codes.shape[1])))

        centroids = fitted.cluster_centroids_
        originals = np.empty_like(codes)
        np.put_along_axis(originals, codes, sample.categories, axis=0)
        modes = np.take_along_axis(originals, centroids[:, width:].astype(int), axis=0)
        self.prototypes_ = Traits(centroids[:, : width - 1], modes)
        sizes = np.bincount(self.assign(sample), minlength=len(centroids))
        self.prototypes_ = self.prototypes_.take(np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)])
        return self

    def assign(self, traits: Traits) -> IntArray:
        return self.distances(traits).argmin(axis=1)

    def cost(self, traits: Traits) -> float:
        """The within-cluster dispersion."""
        return float(self.distances(traits).min(axis=1).sum())

    def distances(self, traits: Traits) -> FloatArray:
        """Guests by clusters."""
        distances = np.empty((len(traits), len(self.prototypes_)))
        for cluster, (means, modes) in enumerate(
            zip(self.prototypes_.numbers, self.prototypes_.categories, strict=True)
        ):
            gaps = traits.numbers - means.astype(traits.numbers.dtype)
            mismatches = ((traits.categories != modes) & (traits.categories != MISSING)).sum(axis=1)
            distances[:, cluster] = (
                np.nan_to_num(np.einsum("gt,gt->g", gaps, gaps)) + self.gamma_ * mismatches
            )
        return distances

    def _central_guests(self, sample: Traits) -> IntArray:
        """Where to start: k-means on one-hot categories is nearly the same problem, and cheap to restart."""
        one_hot = [column[:, None] == np.unique(column[column != MISSING]) for column in sample.categories.T]
        points = np.hstack([sample.numbers, np.sqrt(self.gamma_ / 2) * np.hstack(one_hot)])
        clusters = min(self.clusters, len({point.tobytes() for point in points}))
        with threadpool_limits(1):
            centres = KMeans(clusters, n_init=STARTS, random_state=self.seed).fit(points).cluster_centers_
            return np.unique(pairwise_distances_argmin(centres, points))


def default_gamma(sample: Traits) -> float:
    """Huang's rule, as kmodes has it: half the numbers' mean standard deviation."""
    spread = sample.numbers.std(axis=0)
    return float(spread.mean() / 2) if spread.any() else 1.0


def cluster_guests(history: History, prototypes: Prototypes) -> IntArray:
    """Fit on the guests who have stayed, and place everyone."""
    traits = Traits.of(history)
    return prototypes.fit(traits.take(has_stayed(history))).assign(traits)
