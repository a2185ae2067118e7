"""How many clusters: the gap statistic (Tibshirani, Walther and Hastie 2001; Ebadi 2016, equations 4-8)."""

import numpy as np
import pandas as pd

from models_ml.clustering.prototypes import GUESTS_PER_CLUSTER, Prototypes, default_gamma
from models_ml.clustering.traits import MISSING, Traits
from models_ml.recommender import Unsupported

REFERENCES = 10
SAMPLE = 1000


def gap_curve(traits: Traits, most: int, references: int = REFERENCES, seed: int = 0) -> pd.DataFrame:
    """For each k from 1: `gap`, its simulation `error`, and the `margin` by which it holds against k + 1."""
    rng = np.random.default_rng(seed)
    sample = traits.sample(SAMPLE, rng)
    ks = pd.RangeIndex(1, min(most, len(sample) // GUESTS_PER_CLUSTER) + 1, name="clusters")
    if len(ks) < 2:
        raise Unsupported("too few guests have text or demographics to compare numbers of clusters")
    gamma = default_gamma(sample)

    def log_dispersions(guests: Traits) -> np.ndarray:
        costs = [Prototypes(k, gamma=gamma, seed=seed).fit(guests).cost(guests) for k in ks]
        # Guests who are all alike have no dispersion to take the logarithm of.
        return np.log(np.maximum(costs, gamma / 2))

    expected = np.array([log_dispersions(_shapeless(sample, rng)) for _ in range(references)])
    gap = pd.Series(expected.mean(axis=0) - log_dispersions(sample), ks)
    # Ebadi's equation 7 misplaces the root; this is Tibshirani's.
    error = pd.Series(expected.std(axis=0) * np.sqrt(1 + 1 / references), ks)
    return pd.DataFrame({"gap": gap, "error": error, "margin": gap - (gap - error).shift(-1)})


def best_k(curve: pd.DataFrame) -> int | None:
    """The smallest k that the next does not beat; None if the gap is still rising at the end."""
    holding = curve.index[curve["margin"] >= 0]
    return int(holding[0]) if len(holding) else None


def _shapeless(sample: Traits, rng: np.random.Generator) -> Traits:
    """Guests drawn uniformly from each trait's range, who lack what the real ones lack."""
    numbers = rng.uniform(sample.numbers.min(axis=0), sample.numbers.max(axis=0), sample.numbers.shape)
    categories = sample.categories.copy()
    for column in categories.T:
        given = column != MISSING
        column[given] = rng.choice(np.unique(column[given]), given.sum())
    return Traits(numbers, categories)
