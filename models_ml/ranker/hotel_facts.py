"""What a reason may say of a hotel, whoever the guest is."""

import numpy as np
import pandas as pd

from models_ml.arrays import BoolArray, IntArray
from models_ml.history import LIKED, UNKNOWN
from models_ml.phrases import counted
from models_ml.ranker.evidence import LONG_AGO, Evidence
from models_ml.ranker.scorer import Scorer
from models_ml.ranker.term import Weights
from models_ml.ranker.wording import MIN_CONTRIBUTION

MOST_MERITS = 2
PRAISED_AS = {"noise": "quiet"}


def describe_hotels(evidence: Evidence, scorer: Scorer, weights: Weights) -> pd.DataFrame:
    """Each hotel's `figures`, the `merit` that its own largest terms give it, and `details` by cause."""
    history, hotels = evidence.history, evidence.history.hotels
    is_recent = history.ages <= 365
    verb, choosers = _choosers(evidence, is_recent)
    period = " in the past year" if history.today else ""
    popularity = pd.Series([f"{verb} by {counted(count, 'guest')}{period}" for count in choosers])
    prices = [_price_and_class(*pair) for pair in hotels[["price", "hotel_class"]].to_numpy(float)]
    reviews = history.stays[history.stays["is_reviewed"]].groupby("hotel")["rating"].agg(["size", "mean"])
    reviews = reviews.reindex(hotels.index).fillna({"size": 0})
    figures = list(map(_figures, reviews["size"].astype(int), reviews["mean"], prices))
    is_above_most = reviews["mean"] > reviews["mean"].groupby(evidence.destination).transform("median")

    claims = {
        "popularity": popularity.where(choosers > 1),
        "rating": _praise(evidence, weights).fillna(
            is_above_most.map({True: "rated above most in the area"})
        ),
        "newness": pd.Series(evidence.total(~is_recent) == 0).map({True: "a newcomer"}),
    }
    details = pd.DataFrame({"popularity": popularity, "rating": figures, "price_and_class": prices})
    factors = scorer.causes["factor"]
    details = details.reindex(columns=factors[: factors[factors.isin(details.columns)].index.max() + 1])
    by_cause = details.to_numpy(object, na_value=None).tolist()
    return pd.DataFrame({"figures": figures, "merit": _merits(scorer, claims), "details": by_cause})


def _choosers(evidence: Evidence, is_recent: BoolArray) -> tuple[str, IntArray]:
    """How many people lately "liked" each hotel or, where many stays are not rated, have "chosen" it."""
    history = evidence.history
    ratings, days = history.stays["rating"], history.stays["day"]
    verb, is_for = (
        ("liked", ratings >= LIKED) if ratings.notna().mean() > 0.9 else ("chosen", history.is_choice)
    )
    is_past = days < history.today if history.today else True
    stays = history.stays[is_for & is_recent & is_past & (evidence.trust == 1)]
    is_again = stays.duplicated(["guest", "hotel"]) & (stays["guest"] != UNKNOWN)
    return verb, np.bincount(stays.loc[~is_again, "hotel"], minlength=history.n_hotels)


def _merits(scorer: Scorer, claims: dict[str, pd.Series]) -> list[str | None]:
    """The claims of the largest terms. These are alike for every guest, so the hotel's side is the whole."""
    texts = pd.DataFrame(claims)
    columns = scorer.causes.set_index("factor").loc[list(claims), "start"]
    contributions = scorer.hotels.options[:, columns] * texts.notna().to_numpy()
    largest = np.argsort(-contributions, 1, kind="stable")[:, :MOST_MERITS]
    return [
        "; ".join(row[order[sizes[order] >= MIN_CONTRIBUTION]]) or None
        for row, order, sizes in zip(texts.to_numpy(), largest, contributions, strict=True)
    ]


def _praise(evidence: Evidence, weights: Weights) -> pd.Series:
    """Of the aspects that raise a hotel's score and are clearly praised, the one that stands out most."""
    best = np.full(evidence.history.n_hotels, 0.05)
    claims = pd.Series(None, range(len(best)), object)
    for name, lead in evidence.praise.items():
        is_warm = evidence.mean(evidence.aspects[name], LONG_AGO, 0, 3) > 0.3
        wins = is_warm & (lead > best) & (weights.get(f"rating.praise_{name}", 0) > 0)
        claims[wins], best[wins] = f"guests praise the {_label(name)}", lead[wins]
    return claims


def strengths(evidence: Evidence) -> pd.DataFrame:
    """By `priority` and `hotel`: `strength` in standard deviations, and a `claim` for a strong point."""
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


def _figures(reviews: int, mean: float, price: str | None) -> str:
    if not reviews:
        return "; ".join(filter(None, ["no reviews yet", price]))
    return counted(reviews, "review") if np.isnan(mean) else f"{mean:.1f} from {counted(reviews, 'review')}"


def _price_and_class(price: float, stars: float) -> str | None:
    parts = [f"{stars:g}-star"] * bool(stars > 0) + [f"about {price:,.0f} a night"] * bool(price > 0)
    return ", ".join(parts) or None
