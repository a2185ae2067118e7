"""Search for the ranker's parameters on one backtest."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from models_ml.arrays import FloatArray
from models_ml.backtest import Backtest
from models_ml.ranker.model import Ranker
from models_ml.recommender import Unsupported
from models_ml.top_n import batches

GRID = {
    "penalty": (2, 5, 20, 100),
    "ridge": (0.3, 0.7, 2),
    "dimensions": (16, 32, 48),
    "quarters": (4, 6, 10),
}
FEWEST_QUERIES = 30


def search(start: Ranker, backtest: Backtest, fixed: set[str]) -> tuple[Ranker, pd.DataFrame]:
    """Change one parameter at a time, and keep a change that wins by two standard errors.

    The measure is the log chance given to each right hotel, which is far less noisy than NDCG.
    """
    if len(backtest.queries) < FEWEST_QUERIES:
        raise Unsupported("too few returning guests to tune on")
    best, standard = start, log_chances(start, backtest)
    trials = [asdict(start) | {"log_likelihood": standard.mean(), "is_accepted": True}]
    for name in [name for name in GRID if name not in fixed]:
        for value in [value for value in GRID[name] if value != getattr(best, name)]:
            trial = Ranker(**asdict(best) | {name: value})
            chances = log_chances(trial, backtest)
            gains = chances - standard
            is_accepted = gains.mean() > 2 * gains.std() / np.sqrt(len(gains))
            trials.append(asdict(trial) | {"log_likelihood": chances.mean(), "is_accepted": is_accepted})
            if is_accepted:
                best, standard = trial, chances
    return best, pd.DataFrame(trials)


def log_chances(ranker: Ranker, backtest: Backtest) -> FloatArray:
    """Of each query's right hotel, under a copy of `ranker` fitted on the past."""
    fitted = replace(ranker).fit(backtest.past)
    guests, hotels = backtest.queries["guest"].to_numpy(), backtest.queries["hotel"].to_numpy()
    chances = np.zeros(len(guests))
    for batch in batches(len(guests), backtest.past.n_hotels):
        scores = fitted.score(guests[batch])
        chances[batch] = scores[np.arange(len(scores)), hotels[batch]] - logsumexp(scores, 1)
    return chances
