"""One rating for each stay, made from its criteria (Leal et al. 2017, Rating Analysis)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from models_ml.arrays import FloatArray
from models_ml.history import History
from models_ml.recommender import Unsupported

OVERALL = "overall"


@dataclass(frozen=True)
class Regression:
    coefficients: pd.Series
    intercept: float
    r_squared: float
    reviews: int


def all_ratings(history: History) -> pd.DataFrame:
    """The overall rating and every criterion that anybody rated; rows follow the stays."""
    criteria = history.criteria.drop(columns=OVERALL, errors="ignore")
    ratings = history.stays["rating"].to_frame(OVERALL).join(criteria)
    return ratings.dropna(axis=1, how="all").astype(float)


def most_representative(ratings: pd.DataFrame) -> str:
    """The rating that correlates best with the others, among those given half as often as the commonest."""
    if ratings.empty:
        raise Unsupported("no review has a rating")
    agreement = ratings.corr().mask(np.eye(ratings.shape[1], dtype=bool)).mean().fillna(-1)
    counts = ratings.count()
    return str(agreement[counts >= counts.max() / 2].idxmax())


def regress(ratings: pd.DataFrame, dependent: str) -> Regression:
    """Ordinary least squares of one rating on the others, over the reviews that give them all."""
    complete = ratings.dropna()
    target, others = complete[dependent], complete.drop(columns=dependent)
    if others.empty or len(complete) <= ratings.shape[1] or target.nunique() < 2:
        raise Unsupported("too few reviews rate every criterion")
    design = np.column_stack([np.ones(len(others)), others])
    solution = np.linalg.lstsq(design, target)[0]
    r_squared = 1 - np.var(target - design @ solution) / np.var(target)
    return Regression(pd.Series(solution[1:], others.columns), solution[0], float(r_squared), len(complete))


def mrr(history: History) -> FloatArray:
    """The most representative rating."""
    ratings = all_ratings(history)
    return ratings[most_representative(ratings)].to_numpy()


def nnra(history: History) -> FloatArray:
    """The average of the ratings that the review gives (equation 3)."""
    return _several_ratings(history).mean(axis=1).to_numpy()


def pwra(history: History) -> FloatArray:
    """Their average, weighted by how often the guest rates each criterion (equation 4).

    The printed denominator is a misprint: the weights are normalised over the criteria present.
    """
    ratings = _several_ratings(history)
    given = ratings.notna()
    weights = given.groupby(history.stays["guest"]).transform("sum") * given
    return ((ratings * weights).sum(axis=1) / weights.sum(axis=1)).to_numpy()


def _several_ratings(history: History) -> pd.DataFrame:
    ratings = all_ratings(history)
    if ratings.columns.difference([OVERALL]).empty:
        raise Unsupported("no review rates a criterion")
    return ratings


PROFILES: dict[str, Callable[[History], FloatArray]] = {"mrr": mrr, "nnra": nnra, "pwra": pwra}
