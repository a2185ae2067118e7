"""The terms of the score. The priors alone rank by recent popularity, nudged by rating and taste."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import sparse

from models_ml.arrays import BoolArray, FloatArray
from models_ml.groups import membership
from models_ml.history import UNKNOWN
from models_ml.ranker.audience import Audience
from models_ml.ranker.covisits import destination_covisits, hotel_covisits
from models_ml.ranker.evidence import LONG_AGO, Evidence
from models_ml.ranker.hallmarks import Hallmarks
from models_ml.ranker.seasons import anniversaries
from models_ml.ranker.taste import Taste
from models_ml.ranker.term import Feature, Term

Total = Callable[[FloatArray], FloatArray]


def hotel_terms(evidence: Evidence, audience: Audience, taste: Taste, hallmarks: Hallmarks) -> list[Term]:
    """What decides between the hotels of one destination."""
    anyone = np.ones(len(audience.stay_counts))
    price, budget = (
        evidence.relative_price,
        audience.mean(audience.choices, np.nan_to_num(evidence.log_price)),
    )
    age = np.zeros(evidence.history.n_hotels)
    np.maximum.at(age, evidence.hotel, evidence.history.ages)
    # With no dates every age is 0, and a hotel with no stay is unknown rather than new.
    newness = np.exp(-age / 200) * (age > 0)
    newness *= evidence.mean(evidence.history.is_choice.astype(float), np.inf, 0, 1e-9)
    level = [
        Feature("price", price),
        Feature("extremity", price**2),
        Feature("unknown", np.isnan(evidence.log_price)),
        Feature("class", evidence.relative_class),
    ]
    return [
        Term("popularity", anyone, _popularity(evidence, evidence.total)),
        Term("rating", anyone, _rating(evidence)),
        Term("newness", anyone, [Feature("first_stay", newness, 0, 0)]),
        Term("price_and_class", anyone, level),
        *_seasoned(
            "",
            evidence,
            audience,
            evidence.total,
            [Feature("price", price), Feature("rating", evidence.quality)],
        ),
        Term("upmarket", np.maximum(budget, 0), [Feature("fit", price, 0.7, 0)]),
        Term("inexpensive", np.maximum(-budget, 0), [Feature("fit", -price, 0.7, 0)]),
        *taste.hotel_terms(audience),
        *hallmarks.terms(audience),
        *hotel_covisits(evidence, audience),
    ]


def destination_terms(evidence: Evidence, audience: Audience, taste: Taste) -> list[Term]:
    """What decides between destinations."""
    anyone = np.ones(len(audience.stay_counts))

    def total(values: FloatArray) -> FloatArray:
        return evidence.by_destination(evidence.total(values))

    return [
        Term("destination_popularity", anyone, _popularity(evidence, total)),
        Term("season", anyone, [Feature("past_years", _season(evidence, total), 0.7, 0)]),
        *_seasoned("destination_", evidence, audience, total, []),
        _been_there(evidence, audience),
        *taste.destination_terms(audience),
        destination_covisits(evidence, audience),
    ]


def _popularity(evidence: Evidence, total: Total) -> list[Feature]:
    """One level and departures from it, so that floors keep liked stays from counting against a hotel."""
    is_liked, is_named = evidence.history.is_choice, evidence.guest != UNKNOWN
    liked = {days: total(evidence.weights(days) * is_liked) for days in (30, 120, 365, LONG_AGO)}
    named = {days: total(evidence.weights(days) * is_liked * is_named) for days in (120, 365)}
    level = _log_counts(liked[120])
    return [
        Feature("liked", level, 1.1, 0.3),
        *(
            Feature(f"liked_{days}", _log_counts(liked[days]) - level, prior)
            for days, prior in ((30, 0), (365, 0), (LONG_AGO, 0.4))
        ),
        *(Feature(f"named_{days}", _lift(named[days], liked[days], 0.3)) for days in named),
        Feature("liked_share", level - _log_counts(total(evidence.weights(120))), 0, 0),
    ]


def _log_counts(counts: FloatArray) -> FloatArray:
    """Smoothed by less on a quiet site, where a fixed amount would drown the counts."""
    return np.log(counts + 0.3 * np.clip(counts.mean() / 2, 1e-3, 1))


def _rating(evidence: Evidence) -> list[Feature]:
    return [
        Feature("long_run", evidence.quality, 0.2, 0.1),
        *(
            Feature(
                f"mean_{days}", evidence.mean(evidence.rating, days, evidence.quality, 5) - evidence.quality
            )
            for days in (120, 365)
        ),
        Feature("polarity", evidence.lead(evidence.polarity, 365), 0, 0),
        *(Feature(name, lead) for name, lead in evidence.criterion_leads.items()),
        *(Feature(f"praise_{name}", praise, 0.3, 0) for name, praise in evidence.praise.items()),
    ]


def _seasoned(
    prefix: str, evidence: Evidence, audience: Audience, total: Total, traits: list[Feature]
) -> list[Term]:
    """How guests who come back choose differently from first-timers."""
    ages, weights = evidence.history.ages, evidence.weights(730) * (evidence.guest != UNKNOWN)
    first_ages = pd.Series(ages).groupby(evidence.guest).transform("max").to_numpy()
    size = Feature("size", np.log(total(evidence.weights(365)) + 0.3))
    shares = [
        Feature(name, _lift(total(weights * counted), total(weights), 6))
        for name, counted in (("repeat_share", evidence.is_repeat), ("return_share", first_ages > ages + 14))
    ]
    stays = audience.stay_counts
    return [
        Term(f"{prefix}returning_guests", np.sign(stays), [*shares, size, *traits]),
        Term(f"{prefix}frequent_guests", np.log(np.clip(stays, 1, 20)), [shares[0], size]),
    ]


def _lift(part: FloatArray, whole: FloatArray, doubt: float) -> FloatArray:
    """The logarithm of how far each option's share exceeds the usual one."""
    return np.log((part + doubt) / (whole * part.sum() / (whole.sum() + 1e-9) + doubt))


def _season(evidence: Evidence, total: Total) -> FloatArray:
    """The coming three months of the last two years, against the year around them."""
    years, is_in_season = anniversaries(evidence)
    around = evidence.trust * ((years == 1) | (years == 2))
    return _lift(total(around * is_in_season), total(around), 10)


def _been_there(evidence: Evidence, audience: Audience) -> Term:
    places = membership(evidence.destination, evidence.n_destinations).T
    visits = audience.visits @ places
    been = visits.sign()
    repeats = np.flatnonzero(evidence.is_repeat)
    trips = pd.DataFrame(
        {"guest": evidence.guest[repeats], "place": evidence.destination[evidence.hotel[repeats]]}
    )
    sizes = np.bincount(trips["place"], minlength=evidence.n_destinations) + 1.0
    returns = np.bincount(trips["place"], trips.duplicated(), evidence.n_destinations)
    loyalty = np.log((returns + 2) / (sizes**2 / sizes.sum() / 2 + 2))
    place_of_stay = places[evidence.hotel]

    def stays_there(weights: FloatArray | BoolArray) -> sparse.csr_array:
        return (audience.reviews @ sparse.diags_array(weights, dtype=float) @ place_of_stay).sqrt()

    features = [
        Feature("ever", been, 0.5),
        Feature("share", sparse.diags_array(1 / np.maximum(audience.stay_counts, 1)) @ visits, 1),
        Feature("again", (visits - been).sign(), 0.5),
        Feature("lately", stays_there(evidence.history.recency(365))),
        Feature("same_trip", stays_there(evidence.history.recency(7))),
        Feature("same_season", stays_there(anniversaries(evidence)[1])),
        Feature("loyalty", been @ sparse.diags_array(loyalty), 0.3),
        Feature("size", been @ sparse.diags_array(np.log(sizes / sizes.mean()))),
    ]
    return Term("been_there", features, sparse.eye_array(evidence.n_destinations, format="csr"))
