"""k-prototypes (Huang 1997): kmodes fits a sample, and every guest then joins the nearest prototype."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from kmodes.kprototypes import KPrototypes
from sklearn.cluster import KMeans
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
        # A missing value becomes a category of its own guest alone: never a mode, and equally far from all.
        private = sample.categories.max() + 1 + np.arange(len(sample))[:, None]
        filled = np.where(sample.categories == MISSING, private, sample.categories)
        codes = np.column_stack([np.unique(column, return_inverse=True)[1] for column in filled.T])
        categories = np.empty_like(codes)
        np.put_along_axis(categories, codes, sample.categories, axis=0)
        # kmodes insists on a number. A column of zeros satisfies it and changes no distance.
        encoded = Traits(np.c_[sample.numbers, np.zeros(len(sample))], codes)

        start = _centres(encoded, self._rough_clusters(sample))
        # kmodes refuses a start that is nearest to nobody.
        start = start.take(np.unique(_distances(encoded, start, self.gamma_).argmin(axis=1)))
        fitted = self._refine(encoded, start)
        prototypes = Traits(fitted.numbers[:, :-1], np.take_along_axis(categories, fitted.categories, axis=0))
        sizes = np.bincount(_distances(sample, prototypes, self.gamma_).argmin(axis=1))
        self.prototypes_ = prototypes.take(np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)])
        return self

    def assign(self, traits: Traits) -> IntArray:
        return _distances(traits, self.prototypes_, self.gamma_).argmin(axis=1)

    def cost(self, traits: Traits) -> float:
        """The within-cluster dispersion."""
        return float(_distances(traits, self.prototypes_, self.gamma_).min(axis=1).sum())

    def _rough_clusters(self, sample: Traits) -> IntArray:
        """Where to start: k-means on one-hot categories is nearly the same problem, and cheap to restart."""
        blocks = [sample.numbers]
        for column in sample.categories.T:
            is_given = column != MISSING
            one_hot = (column[:, None] == np.unique(column[is_given])) * np.sqrt(self.gamma_ / 2)
            one_hot[~is_given] = one_hot.sum(axis=0) / max(1, is_given.sum())
            blocks.append(one_hot)
        points = np.hstack(blocks).round(6)
        clusters = min(self.clusters, len({point.tobytes() for point in points}))
        with threadpool_limits(1):
            return KMeans(clusters, n_init=STARTS, random_state=self.seed).fit_predict(points)

    def _refine(self, guests: Traits, start: Traits) -> Traits:
        table, width = np.c_[guests.numbers, guests.categories], guests.numbers.shape[1]
        model = KPrototypes(
            len(start),
            init=[start.numbers, start.categories],
            n_init=1,
            gamma=self.gamma_,
            random_state=self.seed,
        )
        centroids = model.fit(table, categorical=list(range(width, table.shape[1]))).cluster_centroids_
        return Traits(centroids[:, :width], centroids[:, width:].astype(int))


def _distances(guests: Traits, prototypes: Traits, gamma: float) -> FloatArray:
    distances = np.empty((len(guests), len(prototypes)))
    for cluster, (means, modes) in enumerate(zip(prototypes.numbers, prototypes.categories, strict=True)):
        gaps = guests.numbers - means.astype(guests.numbers.dtype)
        mismatches = ((guests.categories != modes) & (guests.categories != MISSING)).sum(axis=1)
        distances[:, cluster] = np.nan_to_num(np.einsum("gt,gt->g", gaps, gaps)) + gamma * mismatches
    return distances


def _centres(guests: Traits, clusters: IntArray) -> Traits:
    groups = [guests.take(clusters == cluster) for cluster in np.unique(clusters)]
    means = [group.numbers.mean(axis=0) for group in groups]
    modes = [[np.bincount(column).argmax() for column in group.categories.T] for group in groups]
    return Traits(np.array(means), np.array(modes))


def default_gamma(sample: Traits) -> float:
    """Huang's rule, as kmodes has it: half the numbers' mean standard deviation."""
    spread = sample.numbers.std(axis=0)
    return float(spread.mean() / 2) if spread.any() else 1.0


def cluster_guests(history: History, prototypes: Prototypes) -> IntArray:
    """Fit on the guests who have stayed, and place everyone."""
    traits = Traits.of(history)
    return prototypes.fit(traits.take(has_stayed(history))).assign(traits)
