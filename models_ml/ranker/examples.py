"""Turn a period's later stays into choices among hotels and among destinations."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import sparse

from models_ml.arrays import BoolArray, FloatArray, IntArray
from models_ml.history import LIKED, UNKNOWN
from models_ml.ranker.audience import Audience
from models_ml.ranker.choice import Choices, fit_weights
from models_ml.ranker.evidence import Evidence
from models_ml.ranker.term import Term

MAX_RIVALS = 300
MAX_PAIRS = 250_000
MIN_NAMED_SHARE = 0.2
FEW_CHOICES = 300


class Examples(NamedTuple):
    """One period's choices. `bounds` has each feature's prior and floor, in the order of their columns."""

    choices: Choices
    bounds: dict[str, tuple[float, float]]

    @classmethod
    def of(
        cls, terms: list[Term], guests: IntArray, options: IntArray, chosen: FloatArray, sets: IntArray
    ) -> Self:
        """From pairs of a guest and an option, in order of their set."""
        columns = [column for term in terms for column in term.columns(guests, options).values()]
        bounds = {key: (each.prior, each.floor) for term in terms for key, each in term.features.items()}
        sizes = np.bincount(sets)
        return cls(Choices(np.array(columns).T, chosen, sizes[sizes > 0]), bounds)


def fit_examples(by_period: Iterable[Examples | None], penalty: float) -> dict[str, float]:
    """Each feature's weight. A feature that a period lacks, such as a newer criterion, is 0 there."""
    batches = [examples for examples in by_period if examples]
    if not batches:
        return {}
    bounds = {key: bound for examples in batches for key, bound in examples.bounds.items()}
    keys, aligned = pd.Index(bounds), []
    for choices, names in batches:
        features = np.zeros((len(choices.chosen), len(keys)), np.float32)
        features[:, keys.get_indexer(list(names))] = choices.features
        aligned.append(choices._replace(features=features))
    prior, floor = np.array(list(bounds.values()), float).T
    # A handful of choices cannot judge this many features, so a small site keeps close to the priors.
    penalty *= 1 + FEW_CHOICES / (1 + sum(choices.chosen.sum() for choices in aligned))
    return dict(zip(keys, fit_weights(aligned, prior, floor, penalty).tolist(), strict=True))


def is_learnt_from(is_named: BoolArray) -> BoolArray:
    """Lists are for people whom the site can name, unless it names hardly anyone."""
    return is_named | (is_named.sum() < MIN_NAMED_SHARE * len(is_named))


class Lesson:
    """The liked stays of one period: a sample of returning guests one by one, and all strangers as one."""

    def __init__(self, evidence: Evidence, later: pd.DataFrame, rng: np.random.Generator) -> None:
        self.evidence, self.rng = evidence, rng
        liked = later[~(later["rating"] < LIKED)]
        liked = liked[is_learnt_from(liked["is_named"].to_numpy())]
        self.strangers, returning = liked[~liked["is_returning"]], liked[liked["is_returning"]]
        returning = returning.sample(frac=1, random_state=rng)
        # One busy account must not set the weights for everyone.
        returning = returning[returning.groupby("guest").cumcount() < 10]
        rivals = np.bincount(evidence.destination)[evidence.destination[returning["hotel"]]]
        pairs = np.minimum(np.maximum(rivals, evidence.n_destinations), MAX_RIVALS)
        self.returning = returning[np.cumsum(pairs) <= MAX_PAIRS]
        self.audience = Audience.of_guests(evidence, np.append(self.returning["guest"], UNKNOWN))

    def of_hotels(self, terms: list[Term]) -> Examples:
        hotels = np.arange(self.evidence.history.n_hotels)
        return self._examples(terms, hotels, self.evidence.destination, self.audience.visits)

    def of_destinations(self, terms: list[Term]) -> Examples:
        everywhere = np.zeros(self.evidence.n_destinations, int)
        return self._examples(terms, self.evidence.destination, everywhere, None)

    def _examples(
        self, terms: list[Term], option_of: IntArray, groups: IntArray, barred: sparse.csr_array | None
    ) -> Examples:
        """`option_of` gives each hotel's option, and an option competes with the known ones of its group."""
        known = self.rng.permutation(np.unique(option_of[self.evidence.stay_counts > 0]))
        known = known[np.argsort(groups[known], kind="stable")]
        picks = option_of[self.returning["hotel"]]
        guests, options = self._with_rivals(picks, known, groups)
        if barred is not None and len(guests):
            is_new = barred[guests, options] == 0
            guests, options = guests[is_new], options[is_new]
        chosen = (options == picks[guests]) * self.returning["weight"].to_numpy()[guests]
        counts = np.bincount(option_of[self.strangers["hotel"]], self.strangers["weight"], len(groups))
        return Examples.of(
            terms,
            np.append(guests, np.full(len(known), len(picks))),
            np.append(options, known),
            np.append(chosen, counts[known]),
            np.append(guests, len(picks) + groups[known]),
        )

    def _with_rivals(self, picks: IntArray, known: IntArray, groups: IntArray) -> tuple[IntArray, IntArray]:
        """Each pick and a uniform sample of its group, which leaves the weights unbiased (McFadden 1978)."""
        starts, ends = np.searchsorted(groups[known], [groups[picks], groups[picks] + 1])
        sizes = np.minimum(ends - starts, MAX_RIVALS) + 1
        guests = np.repeat(np.arange(len(picks)), sizes)
        places = np.arange(len(guests)) - (np.cumsum(sizes) - sizes)[guests]
        turns = self.rng.integers(len(known), size=len(picks))
        rivals = known[starts[guests] + (turns[guests] + places) % (ends - starts)[guests]]
        kept = (places == 0) | (rivals != picks[guests])
        return guests[kept], np.where(places == 0, picks[guests], rivals)[kept]
