"""A made-up site whose guests keep to one of two styles of hotel, and say so in their words."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from models_ml.history import History, TextFeatures

FIRST_DAY = pd.Timestamp("2022-01-01")
DAYS = 730


def site(stays=3000, guests=900, hotels=60, seed=0):
    """Guests and hotels have the style `number % 2`. Hotels have the destination `number % 3`.

    Some reviews name the hotel's chain, `number % 20`.
    """
    rng = np.random.default_rng(seed)
    numbers = np.arange(hotels)
    fame, merit = rng.normal(0, 0.6, hotels), rng.normal(3.9, 0.5, hotels)
    who = rng.integers(guests, size=stays)
    where = (fame + 2 * (who[:, None] % 2 == numbers % 2) + rng.gumbel(size=(stays, hotels))).argmax(1)
    ratings = (merit[where] + rng.normal(0, 0.4, guests)[who] + rng.normal(0, 0.7, stays)).round().clip(1, 5)
    frame = pd.DataFrame({"guest": who, "hotel": where, "rating": ratings}).assign(
        day=FIRST_DAY + pd.to_timedelta(rng.integers(DAYS, size=stays), "D"),
        booked_on=pd.Series(pd.NaT, range(stays)),
        is_reviewed=True,
        is_booked=False,
        source=0,
        trip_type=None,
    )
    vectors = rng.normal(0, 0.5, (stays, 4)) + np.outer(who % 2, [1, 0, 0, 0])
    polarity = (ratings - 3) / 2
    text = TextFeatures(
        pd.DataFrame({"language": "en", "polarity": polarity}),
        pd.DataFrame({"rooms": np.where(rng.random(stays) < 0.5, polarity, np.nan)}),
        np.zeros((stays, 0), np.float32),
        vectors.astype(np.float32),
        [],
        sparse.csr_array(
            (rng.random((stays, 1)) < 0.3) & (where[:, None] % 20 == np.arange(20)), dtype=np.float32
        ),
        [f"chain{number}" for number in range(20)],
    )
    catalogue = pd.DataFrame({"name": numbers.astype(str), "destination": numbers % 3}).assign(
        destination_name=[f"Town {number % 3}" for number in numbers],
        price=(100 * np.exp(0.6 * (merit - 3.9) + rng.normal(0, 0.1, hotels))).round(),
        hotel_class=np.nan,
        latitude=np.nan,
        longitude=np.nan,
        is_listed=True,
    )
    return History(
        catalogue, pd.DataFrame(index=range(guests)), frame, pd.DataFrame({"value": ratings}), text
    )


def with_newcomers(history, hotel, reviews, rating, days=14, **columns):
    """The history, without text, plus reviews from new accounts over its last days."""
    added = (
        history.stays.head(1)
        .sample(reviews, replace=True)
        .assign(
            guest=history.n_guests + np.arange(reviews),
            hotel=hotel,
            rating=rating,
            day=history.today - pd.to_timedelta(1 + np.arange(reviews) % days, "D"),
            **columns,
        )
    )
    stays = pd.concat([history.stays, added], ignore_index=True)
    guests = history.guests.reindex(range(history.n_guests + reviews))
    return replace(
        history, guests=guests, stays=stays, criteria=history.criteria.reindex(stays.index), text=None
    )
