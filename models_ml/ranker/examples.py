"""Turn a period's later stays into choices among hotels and among destinations."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import sparse

from models_ml.arrays import FloatArray, IntArray
from models_ml.history import LIKED, UNKNOWN
from models_ml.ranker.audience import Audience
from models_ml.ranker.choice import Choices, fit_weights
from models_ml.ranker.evidence import Evidence
from models_ml.ranker.term import Term

MAX_RIVALS = 300
MAX_PAIRS = 250_000
MIN_NAMED_SHARE = 0.2


@dataclass
class Examples:
    """Choices from several periods. A feature that a period lacks, such as a newer criterion, is 0 there."""

    batches: list[tuple[list[str], Choices]] = field(default_factory=list)
    bounds: dict[str, tuple[float, float]] = field(default_factory=dict)

    def add(
        self, terms: list[Term], guests: IntArray, options: IntArray, chosen: FloatArray, sets: IntArray
    ) -> None:
        """Pairs of a guest and an option, in order of their set."""
        columns = {key: column for term in terms for key, column in term.columns(guests, options).items()}
        self.bounds |= {
            key: (each.prior, each.floor) for term in terms for key, each in term.features.items()
        }
        sizes = np.bincount(sets)
        self.batches.append(
            (list(columns), Choices(np.array(list(columns.values())).T, chosen, sizes[sizes > 0]))
        )

    def fit(self, penalty: float) -> dict[str, float]:
        if not self.batches:
            return {}
        keys, aligned = pd.Index(self.bounds), []
        for names, choices in self.batches:
            features = np.zeros((len(choices.chosen), len(keys)), np.float32)
            features[:, keys.get_indexer(names)] = choices.features
            aligned.append(choices._replace(features=features))
        prior, floor = np.array(list(self.bounds.values()), float).T
        return dict(zip(keys, fit_weights(aligned, prior, floor, penalty).tolist(), strict=True))


class Lesson:
    """The liked stays of one period: a sample of returning guests one by one, and all strangers as one."""

    def __init__(self, evidence: Evidence, later: pd.DataFrame, rng: np.random.Generator) -> None:
        self.evidence, self.rng = evidence, rng
        liked = later[~(later["rating"] < LIKED)]
        # Lists are for people whom the site can name, unless it names hardly anyone.
        if liked["is_named"].sum() >= MIN_NAMED_SHARE * len(liked):
            liked = liked[liked["is_named"]]
        self.strangers, returning = liked[~liked["is_returning"]], liked[liked["is_returning"]]
        returning = returning.sample(frac=1, random_state=rng)
        # One busy account must not set the weights for everyone.
        returning = returning[returning.groupby("guest").cumcount() < 10]
        rivals = np.bincount(evidence.destination)[evidence.destination[returning["hotel"]]]
        pairs = np.minimum(np.maximum(rivals, evidence.n_destinations), MAX_RIVALS)
        self.returning = returning[np.cumsum(pairs) <= MAX_PAIRS]
        self.audience = Audience.of_guests(evidence, np.append(self.returning["guest"], UNKNOWN))

    def teach_hotels(self, examples: Examples, terms: list[Term]) -> None:
        hotels = np.arange(self.evidence.history.n_hotels)
        self._teach(examples, terms, hotels, self.evidence.destination, self.audience.visits)

    def teach_destinations(self, examples: Examples, terms: list[Term]) -> None:
        everywhere = np.zeros(self.evidence.n_destinations, int)
        self._teach(examples, terms, self.evidence.destination, everywhere, None)

    def _teach(
        self,
        examples: Examples,
        terms: list[Term],
        option_of: IntArray,
        groups: IntArray,
        barred: sparse.csr_array | None,
    ) -> None:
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
        examples.add(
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
