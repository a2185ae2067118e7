"""Which cause to give as the reason for each place in a list."""

import numpy as np

from models_ml.arrays import IntArray
from models_ml.history import UNKNOWN
from models_ml.ranker.scorer import Scorer
from models_ml.ranker.term import pairwise
from models_ml.ranker.wording import MIN_CONTRIBUTION


def leading_causes(scorer: Scorer, guests: IntArray, hotels: IntArray, of_destination: bool) -> IntArray:
    """For each pair, the largest cause that has a `claim`, or UNKNOWN. Ties go to the lower number."""
    level = scorer.destinations if of_destination else scorer.hotels
    options = scorer.destination[hotels] if of_destination else hotels
    causes = scorer.causes
    is_wanted = (causes["claim"].notna() & (causes["is_of_destination"] == of_destination)).to_numpy()

    seeds = scorer.seeds[guests].tocoo()
    kept = is_wanted[seeds.col]
    rows, numbers = seeds.row[kept], seeds.col[kept]
    candidates = (
        [(rows, numbers, seeds.data[kept] * level.links[numbers, options[rows]])] if len(rows) else []
    )
    for number, start, stop in causes.loc[is_wanted & (causes["stop"] > 0), ["start", "stop"]].itertuples():
        left, right = level.guests[guests, start:stop].astype(float), level.options[:, start:stop]
        pairs = np.arange(len(guests))
        candidates.append(
            (pairs, np.full(len(pairs), number), pairwise(left, right, pairs, options).astype(np.float32))
        )
    rows, numbers, contributions = map(np.concatenate, zip(*candidates, strict=True))

    best, leading = np.full(len(guests), MIN_CONTRIBUTION, np.float32), np.full(len(guests), len(causes))
    np.maximum.at(best, rows, contributions)
    is_best = contributions == best[rows]
    np.minimum.at(leading, rows[is_best], numbers[is_best])
    return np.where(leading < len(causes), leading, UNKNOWN)
