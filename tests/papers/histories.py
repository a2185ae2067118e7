"""Small made-up histories."""

import numpy as np
import pandas as pd
from scipy import sparse

from models_ml.history import UNKNOWN, History, TextFeatures
from models_ml.neighbourhood.filtering import ASPECTS

TOPIC_WORDS = [["beach", "pool"], ["museum", "metro"], ["ski", "sauna"]]


def history_of(stays, n_guests=None, n_hotels=None, **criteria):
    """From (guest, hotel, rating) rows, one a day."""
    stays = pd.DataFrame(stays, columns=["guest", "hotel", "rating"]).astype(
        {"guest": "int32", "hotel": "int32", "rating": float}
    )
    nothing = pd.Series(index=stays.index, dtype="str")
    stays = stays.assign(
        day=pd.Timestamp("2020-01-01") + pd.to_timedelta(stays.index, "D"),
        booked_on=pd.to_datetime(nothing),
        is_reviewed=True,
        is_booked=False,
        source=0,
        trip_type=nothing,
    )
    numbers = np.arange(n_hotels or stays["hotel"].max() + 1)
    hotels = pd.DataFrame({"name": numbers.astype(str), "destination": numbers % 3, "is_listed": True})
    hotels[["hotel_class", "price", "latitude", "longitude"]] = np.nan
    guests = pd.DataFrame(
        index=range(n_guests or stays["guest"].max() + 1), columns=["country", "gender"], dtype="str"
    )
    return History(hotels, guests.assign(age=np.nan), stays, pd.DataFrame(criteria, stays.index, dtype=float))


def from_matrix(matrix, **criteria):
    """From guests by hotels, with 0 where there is no rating."""
    matrix = np.asarray(matrix)
    given = np.nonzero(matrix)
    criteria = {name: np.asarray(values, float)[given] for name, values in criteria.items()}
    return history_of(np.c_[*given, matrix[given]], *matrix.shape, **criteria)


def random_history(guests=60, hotels=30, stays=600, seed=0):
    """With criteria, text and anonymous reviews. The last guest and the last hotel have no stay."""
    rng = np.random.default_rng(seed)
    who, where = np.divmod(rng.choice((guests - 1) * (hotels - 1), stays, replace=False), hotels - 1)
    felt = 3.6 + rng.normal(0, 0.8, hotels)[where] + rng.normal(0, 0.3, guests)[who]

    def stars():
        return (felt + rng.normal(0, 0.6, stays)).round().clip(1, 5)

    criteria = {name: np.where(rng.random(stays) < 0.2, np.nan, stars()) for name in ASPECTS}
    rows = np.c_[np.where(rng.random(stays) < 0.1, UNKNOWN, who), where, stars()]
    history = history_of(rows, guests, hotels, **criteria)
    history.hotels["price"] = rng.integers(50, 300, hotels).astype(float)
    topics = (0.8 * np.eye(3)[who % 3] + 0.2 * rng.dirichlet(np.ones(3), stays)).astype(np.float32)
    text = TextFeatures(
        pd.DataFrame({"language": "en", "polarity": (stars() - 3) / 2}),
        pd.DataFrame({"rooms": (stars() - 3) / 2}),
        topics,
        topics / np.linalg.norm(topics, axis=1, keepdims=True),
        TOPIC_WORDS,
        sparse.csr_array((stays, 0)),
        [],
    )
    return History(history.hotels, history.guests, history.stays, history.criteria, text)


def every_pair(history):
    return np.divmod(np.arange(history.n_guests * history.n_hotels), history.n_hotels)
