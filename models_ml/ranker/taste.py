"""Learn which words, and which past hotels, lead to which next choice."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from models_ml.arrays import FloatArray, IntArray
from models_ml.groups import group_totals
from models_ml.ranker.audience import DOUBT, Audience, taste_weights
from models_ml.ranker.evidence import Evidence
from models_ml.ranker.term import Feature, Term

MAX_STAYS = 100_000
DAMPING = 0.2
PRIOR_PAIRS = 1000
PRIOR_LOYALTY = 0.2
"""Until real pairs say otherwise, a guest's next hotel keeps this much of the last one's traits."""


class Fit(NamedTuple):
    """`clues` maps what is known of a guest to the few dimensions in which `options` has a row for each."""

    clues: FloatArray
    options: FloatArray


@dataclass
class Taste:
    """Ridge canonical correlation between a guest's other stays and the traits of one that they chose.

    Its bilinear form approximates the log odds of that choice, in a few dimensions.
    """

    evidence: Evidence
    dimensions: int
    ridge: float

    def __post_init__(self) -> None:
        evidence = self.evidence
        # Each trait is scaled to how much it matters beside the words, whose length is 1.
        traits = np.column_stack(
            [
                evidence.words.hotels,
                0.7 * evidence.relative_price,
                0.3 * evidence.relative_class,
                0.4 * evidence.quality,
                0.1 * np.log(evidence.total(evidence.weights(365) * evidence.history.is_choice) + 0.3),
                *(0.7 * lead for lead in evidence.criterion_leads.values()),
            ]
        )
        self.hotels = (traits - evidence.typical(traits)[evidence.destination]).astype(np.float32)
        places = np.column_stack(
            [evidence.words.destinations, 0.5 * evidence.typical(np.nan_to_num(evidence.log_price))]
        )
        usual = np.average(places[evidence.destination], 0, evidence.stay_counts + 1)
        self.destinations = (places - usual).astype(np.float32)
        self.surroundings = np.hstack([self.hotels, 0.5 * self.destinations[evidence.destination]])
        self.to_hotels = self._learn(self.hotels, evidence.hotel, self.dimensions)
        chosen = evidence.destination[evidence.hotel]
        self.to_destinations = self._learn(self.destinations, chosen, self.dimensions // 2)

    def hotel_terms(self, audience: Audience) -> list[Term]:
        return self._terms("", audience, *self.to_hotels)

    def destination_terms(self, audience: Audience) -> list[Term]:
        return self._terms("destination_", audience, *self.to_destinations)

    def _terms(self, prefix: str, audience: Audience, by_hotels: Fit, by_words: Fit) -> list[Term]:
        stays = np.unique(audience.written.indices)
        words = audience.mean(audience.written[:, stays], self._voice(stays) @ by_words.clues)
        hotels = audience.mean(audience.choices, self.surroundings @ by_hotels.clues)
        return [
            Term(f"{prefix}your_reviews", words, [Feature("fit", by_words.options, 0.5, 0)]),
            Term(f"{prefix}your_hotels", hotels, [Feature("fit", by_hotels.options, 0.8, 0)]),
        ]

    def _learn(self, traits: FloatArray, chosen: IntArray, rank: int) -> tuple[Fit, Fit]:
        """How the options' traits follow from a guest's hotels, and from their words."""
        clues, targets, weights = self._pairs(traits, chosen)
        covariance = _covariance(clues, weights)
        left, right = (
            _whitening(covariance, self.ridge),
            _whitening(_covariance(targets, weights), self.ridge),
        )
        form = left @ left.T @ ((clues.T * weights) @ targets) @ right

        def reduced(part: slice, rank: int) -> Fit:
            """The strongest axes of this part of the form. Weak ones are mostly noise, and are damped."""
            variances, axes = np.linalg.eigh(form[part].T @ covariance[part, part] @ form[part])
            variances, axes = variances[::-1][:rank].clip(0), axes[:, ::-1][:, :rank]
            damping = (variances / (variances[0] + 1e-12)) ** DAMPING
            return Fit((form[part] @ axes * damping).astype(np.float32), traits @ (right @ axes))

        width = self.surroundings.shape[1]
        return reduced(slice(width), rank), reduced(slice(width, None), (rank + 1) // 2)

    def _voice(self, stays: IntArray) -> FloatArray:
        generosity = self.evidence.surprise[stays].astype(np.float32)
        return np.column_stack([0.7 * self.evidence.own_words(stays), 0.15 * generosity])

    def _clues(self, stays: IntArray) -> FloatArray:
        return np.hstack([self.surroundings[self.evidence.hotel[stays]], self._voice(stays)])

    def _pairs(self, traits: FloatArray, chosen: IntArray) -> tuple[FloatArray, FloatArray, FloatArray]:
        """For stays of repeat guests: the mean of their stays elsewhere, the chosen traits, and a weight."""
        evidence = self.evidence
        repeats = np.flatnonzero(evidence.is_repeat & (evidence.trust == 1))
        repeats = repeats[np.argsort(evidence.history.ages[repeats], kind="stable")[:MAX_STAYS]]
        guests = pd.factorize(evidence.guest[repeats])[0]
        visits = pd.factorize(guests * len(traits) + chosen[repeats])[0]
        weights = taste_weights(evidence)[repeats].astype(np.float32)
        weighted = np.column_stack([self._clues(repeats) * weights[:, None], weights])
        elsewhere = group_totals(weighted, guests) - group_totals(weighted, visits)
        weights *= (elsewhere[:, -1] > 1e-4) / np.sqrt(group_totals(np.ones_like(weights), guests))

        sample = np.linspace(0, len(chosen) - 1, 4 * PRIOR_PAIRS).astype(int)
        clues = np.vstack(
            [elsewhere[:, :-1] / (elsewhere[:, -1:] + DOUBT), self._clues(sample) / (1 + DOUBT)]
        )
        targets = np.vstack([traits[chosen[repeats]], PRIOR_LOYALTY * traits[chosen[sample]]])
        weights = np.append(weights, evidence.trust[sample].astype(np.float32) / 4)
        return clues, targets, weights / weights.sum()


def _covariance(rows: FloatArray, weights: FloatArray) -> FloatArray:
    scaled = rows * np.sqrt(weights)[:, None]
    return (scaled.T @ scaled).astype(float)


def _whitening(covariance: FloatArray, ridge: float) -> FloatArray:
    variances, axes = np.linalg.eigh(covariance)
    return axes / np.sqrt(np.maximum(variances, 0) + ridge * max(variances.mean(), 2e-3))
