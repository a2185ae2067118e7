"""What the rating model knows of each hotel and each guest."""

from collections.abc import Iterator

import numpy as np
from scipy.special import softmax

from models_ml.arrays import FloatArray
from models_ml.groups import group_totals, membership
from models_ml.history import UNKNOWN
from models_ml.ranker.audience import Audience
from models_ml.ranker.evidence import LONG_AGO, Evidence
from models_ml.ranker.examples import is_learnt_from
from models_ml.ranker.seasons import rating_swings
from models_ml.ranker.term import Feature

STARS = np.arange(1.0, 6.0)
HIGHER = STARS - 4
MORE_EXTREME = (STARS - 3) ** 2 / 2
WORD_DIMENSIONS = 16


def star_shares(ratings: FloatArray) -> FloatArray:
    """Ratings by stars. A rating between two stars is shared between them, and NaN goes to none."""
    return np.nan_to_num(np.maximum(1 - np.abs(ratings[:, None] - STARS), 0)).astype(np.float32)


class RatingFeatures:
    """Each feature has a row of five stars for every hotel, or for every guest of the audience."""

    def __init__(self, evidence: Evidence, audience: Audience) -> None:
        self.evidence, self.audience = evidence, audience
        self.shares = star_shares(evidence.rating)
        self.quality = evidence.quality - evidence.overall_rating
        usual = evidence.weights(365) @ self.shares + np.array([1, 1, 2, 4, 4]) / 4
        self.usual = usual = usual / usual.sum()
        variance = max(usual @ STARS**2 - (usual @ STARS) ** 2, 0.5)
        tilt = np.outer(evidence.presumed_rating - usual @ STARS, HIGHER) / variance
        self.long_run = self._histogram(evidence.weights(LONG_AGO), softmax(np.log(usual) + tilt, 1))

    def _histogram(self, weights: FloatArray, prior: FloatArray) -> FloatArray:
        counts = membership(self.evidence.hotel, len(prior), weights) @ self.shares + 10 * prior
        return counts / counts.sum(1, keepdims=True)

    def of_hotels(self) -> Iterator[Feature]:
        evidence, every = self.evidence, (len(self.quality), 1)
        year = evidence.weights(365)
        yield Feature("long_run", np.log(self.long_run), 0.5)
        yield Feature("year", np.log(self._histogram(year, self.long_run)), 0.5)
        yield Feature("lately", np.log(self._histogram(evidence.weights(90), self.long_run)))
        yield Feature("named", np.log(self._histogram(year * (evidence.guest != UNKNOWN), self.long_run)))
        yield Feature("usual", np.tile(np.log(self.usual), every))
        yield from (Feature(f"is_{star:.0f}", np.tile(star == STARS, every)) for star in STARS)
        counted = ~np.isnan(evidence.rating) & is_learnt_from(evidence.guest != UNKNOWN)
        recent, doubt = counted * evidence.weights(120), 50 * self.usual
        mood = (recent @ self.shares + doubt) / (evidence.total(recent) @ self.long_run + doubt)
        yield Feature("mood", np.tile(np.log(mood), every), 0.5)
        for name, swing in rating_swings(evidence, counted).items():
            yield Feature(f"season_{name}", np.outer(swing, HIGHER), 0.55)
        # Traits only tell hotels apart. Left uncentred, their drift over the years would move every rating.
        shares = evidence.total(recent) / (recent.sum() + 1e-9)
        yield from (each._replace(values=each.values - shares @ each.values) for each in self._traits())

    def _traits(self) -> Iterator[Feature]:
        evidence, year = self.evidence, self.evidence.weights(365)
        # Some hotels draw generous guests. Their other ratings show by how much.
        others = group_totals(np.column_stack([evidence.surprise, np.ones(len(year))]), evidence.guest + 1)
        generosity = (others[:, 0] - evidence.surprise) / (others[:, 1] + 3) * evidence.is_repeat
        return _shifts(
            quality=self.quality,
            quality_squared=self.quality**2,
            recent=evidence.mean(evidence.rating, 180, evidence.quality, 5) - evidence.quality,
            destination=evidence.typical(self.quality)[evidence.destination],
            polarity=evidence.lead(evidence.polarity, 365),
            generosity=5 * evidence.lead(generosity, 730),
            # Anonymous and foreign reviews sit at another level than those of the guests whom we predict.
            main_language=3 * evidence.lead(evidence.is_in_main_language.astype(float), 365),
            named=3 * evidence.lead((evidence.guest != UNKNOWN).astype(float), 240),
            price=np.nan_to_num(evidence.log_price),
            relative_price=evidence.relative_price,
            size=np.log(evidence.total(year) + 1) / 3 - 1,
            **{f"criterion_{name}": lead for name, lead in evidence.criterion_leads.items()},
            **_numbered("hotel_words", evidence.words.hotels),
        )

    def on_return(self) -> Iterator[Feature]:
        """What a hotel adds for a guest with an earlier stay."""
        price = np.nan_to_num(self.evidence.log_price)
        return _shifts(returning=np.ones(len(price)), returning_quality=self.quality, returning_price=price)

    def of_guests(self) -> Iterator[Feature]:
        evidence, reviews, stays = self.evidence, self.audience.reviews, self.audience.stay_counts

        def mean(values: FloatArray) -> FloatArray:
            return reviews @ np.nan_to_num(values) / (stays + 2)

        is_rated = ~np.isnan(evidence.rating)
        doubt = reviews @ is_rated + 4
        excess = reviews @ (self.shares - self.long_run[evidence.hotel] * is_rated[:, None])
        lean = reviews @ evidence.surprise / doubt
        yield Feature("habit", excess / doubt[:, None])
        yield Feature("lean", np.outer(lean, HIGHER), 0.8)
        written = np.unique(reviews.indices)
        words = reviews[:, written] @ evidence.own_words(written, WORD_DIMENSIONS)
        yield from _shifts(
            lean=lean,
            stays=np.log(np.clip(stays, 1, 20)),
            warmth=mean(evidence.polarity - evidence.mean(evidence.polarity, LONG_AGO, 0, 1)[evidence.hotel]),
            criteria=mean(evidence.criteria.mean(axis=1).to_numpy(float) - evidence.rating),
            past_quality=mean(self.quality[evidence.hotel]),
            past_price=mean(evidence.log_price[evidence.hotel]),
            **_numbered("guest_words", 3 * words / (stays + 1)[:, None]),
        )


def _numbered(name: str, words: FloatArray) -> dict[str, FloatArray]:
    return {f"{name}_{number}": column for number, column in enumerate(words.T[:WORD_DIMENSIONS])}


def _shifts(**traits: FloatArray) -> Iterator[Feature]:
    """Each trait may move the ratings up, and may spread them out."""
    for name, values in traits.items():
        yield Feature(f"{name}_higher", np.outer(values, HIGHER))
        yield Feature(f"{name}_spread", np.outer(values, MORE_EXTREME))
