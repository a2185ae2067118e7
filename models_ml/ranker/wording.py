"""The terms in a traveller's words."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from models_ml.history import UNKNOWN
from models_ml.ranker.evidence import Evidence
from models_ml.ranker.scorer import Scorer

MIN_CONTRIBUTION = 0.1
"""A term that adds less than this to the score is no reason."""


class Wording(NamedTuple):
    """`about` says what a term measures. `claim` is true whenever the term is positive."""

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
    "kindred": Wording("what it has in common with {}", "known for the same things as {}, which you chose"),
    "your_words": Wording(
        "words of yours that its guests often use", "guests often mention “{}”, which you wrote about"
    ),
    "covisits": Wording("the guests it shares with {}", "shares guests with {}, which you chose"),
    "poor_stay_covisits": Wording("the guests it shares with {}, which you chose and rated low"),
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


def destination_names(evidence: Evidence) -> pd.Series:
    """By number. The last, for hotels with no destination, has none."""
    names = evidence.history.hotels["destination_name"].groupby(evidence.destination).first()
    return names.reindex(range(evidence.n_destinations))


def describe_causes(evidence: Evidence, scorer: Scorer, words: Sequence[str | None]) -> pd.DataFrame:
    """The scorer's causes, with `about` and `claim`. `words` has None for a word that may not be shown."""
    hotels, destinations = evidence.history.hotels["name"].tolist(), destination_names(evidence).tolist()
    described = []
    for factor, seed, is_of_destination in scorer.causes[["factor", "seed", "is_of_destination"]].to_numpy():
        about, claim = WORDING[factor]
        names = words if factor == "your_words" else destinations if is_of_destination else hotels
        subject = "" if seed == UNKNOWN else names[seed]
        if pd.isna(subject):
            subject, claim = "an unnamed place", None
        described.append(Wording(about.format(subject), claim and claim.format(subject)))
    return scorer.causes.join(pd.DataFrame(described))
