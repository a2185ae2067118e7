"""Reviews for the text models, without a database."""

import numpy as np
import pandas as pd

from models_ml.history import History
from nextstay.made_up import MadeUp


def reviews_of(texts, ratings=np.nan, guests=-1, hotels=0, criteria=None, **columns):
    """The two arguments of `TextModel.fit_analyse`."""
    reviews = pd.DataFrame({"text": pd.Series(texts, dtype="str")})
    reviews = reviews.assign(rating=ratings, guest=guests, hotel=hotels, day=pd.NaT, **columns)
    reviews = reviews.astype({"rating": float, "day": "datetime64[us]"})
    places = pd.DataFrame({"destination": np.zeros(np.max(hotels) + 1, int)})
    criteria = pd.DataFrame(criteria, reviews.index)
    return reviews, History(places, pd.DataFrame(), reviews, criteria)


def made_up_reviews():
    table = MadeUp().tables()["reviews"]
    criteria = table.filter(like="criterion:").rename(columns=lambda name: name.removeprefix("criterion:"))
    guests, hotels = (pd.factorize(table[key])[0] for key in ("guest_id", "hotel_id"))
    reviews, history = reviews_of(table["text"], table["rating"], guests, hotels, criteria)
    return reviews.assign(day=pd.to_datetime(table["date"])), history
