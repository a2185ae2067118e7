"""The terms in a traveller's words, and each hotel's figures."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from models_ml.history import UNKNOWN
from models_ml.ranker.evidence import Evidence
from models_ml.ranker.scorer import Scorer

MIN_CONTRIBUTION = 0.1
"""A term that adds less than this to the score is no reason."""


class Wording(NamedTuple):
    """`about` says what a term measures. `claim` is true of a guest and hotel whenever the term is positive."""

    about: str
    claim: str | None = None


WORDING = {
    "popularity": Wording("how often it has been chosen, lately above all"),
    "rating": Wording("its ratings, and the tone of its reviews"),
    "newness": Wording("how lately it had its first stay"),
    "price_and_class": Wording("its price and class, beside others in the destination"),
    "returning_guests": Wording("its appeal to guests who come back to the site"),
    "frequent_guests": Wording("its appeal to guests with many stays"),
    "upmarket": Wording("its price, if you chose dear hotels", "upmarket, like the hotels you chose"),
    "inexpensive": Wording("its price, if you chose cheap hotels", "inexpensive, like the hotels you chose"),
    "your_reviews": Wording("how it suits what you wrote", "suits guests whose reviews read like yours"),
    "your_hotels": Wording(
        "how it compares with the hotels you chose", "in the style of the hotels you chose"
    ),
    "covisits": Wording("the guests it shares with {}", "shares guests with {}, which you chose"),
    "destination_popularity": Wording("how often the destination has been chosen"),
    "season": Wording("how busy the destination is in the coming months"),
    "destination_returning_guests": Wording("the destination's appeal to guests who come back to the site"),
    "destination_frequent_guests": Wording("the destination's appeal to guests with many stays"),
    "been_there": Wording("how often guests return to {}", "you have chosen {} before"),
    "destination_your_reviews": Wording(
        "how the destination suits what you wrote", "travellers like you come here"
    ),
    "destination_your_hotels": Wording(
        "how the destination suits the hotels you chose", "the place fits your past trips"
    ),
    "destination_covisits": Wording("the guests it shares with {}", "visitors to {} also come here"),
}
PRAISED_AS = {"noise": "quiet"}


def destination_names(evidence: Evidence) -> pd.Series:
    """By number. The last, for hotels with no destination, has none."""
    names = evidence.history.hotels["destination_name"].groupby(evidence.destination).first()
    return names.reindex(range(evidence.n_destinations))


def describe_causes(evidence: Evidence, scorer: Scorer) -> pd.DataFrame:
    """The scorer's causes, with `about` and `claim`."""
    names = {False: evidence.history.hotels["name"].tolist(), True: destination_names(evidence).tolist()}
    described = []
    for factor, seed, is_of_destination in scorer.causes[["factor", "seed", "is_of_destination"]].to_numpy():
        about, claim = WORDING[factor]
        subject = "" if seed == UNKNOWN else names[is_of_destination][seed]
        if pd.isna(subject):
            subject, claim = "an unnamed place", None
        described.append(Wording(about.format(subject), claim and claim.format(subject)))
    return scorer.causes.join(pd.DataFrame(described))


def describe_hotels(evidence: Evidence, scorer: Scorer) -> pd.DataFrame:
    """`figures` for any list, `merit` for the hotel's own largest term, and `details` by cause."""
    history, hotels = evidence.history, evidence.history.hotels
    lately = evidence.total((history.ages <= 365) & history.is_choice & (evidence.trust == 1)).astype(int)
    verb = "liked" if history.stays["rating"].notna().mean() > 0.9 else "chosen"
    period = " in the past year" if history.today else ""
    prices = [_price_and_class(*pair) for pair in hotels[["price", "hotel_class"]].to_numpy(float)]
    reviews = history.stays[history.stays["is_reviewed"]].groupby("hotel")["rating"].agg(["size", "mean"])
    reviews = reviews.reindex(hotels.index, fill_value=0)
    figures = [
        _figures(int(size), mean, price)
        for (size, mean), price in zip(reviews.to_numpy(), prices, strict=True)
    ]
    details = {
        "popularity": [f"{verb} by {_counted(count, 'guest')}{period}" for count in lately],
        "rating": figures,
        "price_and_class": prices,
    }
    rated = reviews["mean"].where(reviews["size"] > 0)
    is_above_most = rated > rated.groupby(evidence.destination).transform("median")
    has_history = evidence.total(history.ages > 365) > 0
    merits = {
        "popularity": pd.Series(details["popularity"]).where(lately > 1),
        "rating": pd.Series("rated above most in the area", hotels.index).where(is_above_most),
        "newness": pd.Series("a newcomer", hotels.index).where(~has_history),
    }
    # These terms are the same for every guest, so the hotel's side is their whole contribution.
    dense = (
        scorer.causes[~scorer.causes["is_of_destination"]]
        .drop_duplicates("factor")
        .set_index("factor")["start"]
    )
    merit, best = pd.Series(None, hotels.index, "str"), np.full(len(hotels), MIN_CONTRIBUTION)
    for factor, claims in merits.items():
        contributions = scorer.hotels.options[:, dense[factor]] * claims.notna().to_numpy()
        merit, best = merit.mask(contributions > best, claims), np.maximum(best, contributions)
    by_cause = pd.DataFrame(details).reindex(
        columns=scorer.causes["factor"][: dense[list(details)].max() + 1]
    )
    by_cause = by_cause.astype(object).where(by_cause.notna(), None)
    return pd.DataFrame({"figures": figures, "merit": merit, "details": by_cause.to_numpy().tolist()})


def strengths(evidence: Evidence) -> pd.DataFrame:
    """For each `priority` and `hotel`: `strength` in standard deviations, and a `claim` if it is a strong point."""
    criteria = {name: values.to_numpy(float) for name, values in evidence.criteria.items()}
    frames = [pd.DataFrame(columns=["priority", "hotel", "strength", "claim"])]
    for name in sorted(criteria | evidence.aspects):
        leads = [evidence.lead(signals[name]) for signals in (criteria, evidence.aspects) if name in signals]
        strength = np.mean([lead / (lead.std() + 1e-9) for lead in leads], 0)
        claims = pd.Series(f"strong on {_label(name)}, a priority of yours", range(len(strength)))
        if name in criteria:
            means = evidence.history.criteria[name].groupby(evidence.hotel).mean()
            claims += (
                means.dropna().map(" (rated {:.1f})".format).astype(str).reindex(claims.index, fill_value="")
            )
        columns = {"priority": name, "hotel": claims.index, "strength": strength.clip(-3, 3)}
        frames.append(pd.DataFrame(columns).assign(claim=claims.where(strength > 0.25)))
    return pd.concat(frames[1:] or frames)


def _label(name: str) -> str:
    return PRAISED_AS.get(name, name.replace("_", " "))


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _figures(reviews: int, mean: float, price: str | None) -> str:
    if not reviews:
        return "; ".join(filter(None, ["no reviews yet", price]))
    return _counted(reviews, "review") if np.isnan(mean) else f"{mean:.1f} from {_counted(reviews, 'review')}"


def _price_and_class(price: float, stars: float) -> str | None:
    parts = [f"{stars:g}-star"] * bool(stars > 0) + [f"about {price:,.0f} a night"] * bool(price > 0)
    return ", ".join(parts) or None
