"""What guests think of each aspect of each hotel, and the quote that stands for them."""

import numpy as np
import pandas as pd

from models_ml.arrays import FloatArray
from models_ml.history import History

PRIOR_MENTIONS = 5
"""A hotel's figure starts as this many mentions at the mean of all hotels."""
QUOTE_HALF_LIFE = 1500
QUOTE_SPREAD = 0.25
DECIDED = 0.3
"""A mean blurs opinions, so the quote that stands for it is this much more decided."""


def hotel_aspects(history: History, polarity: pd.DataFrame, quotability: FloatArray) -> pd.DataFrame:
    """`hotel`, `aspect`, `rating`, `polarity`, `mentions` and `quote_stay`, wherever one of them is known.

    `polarity` and `quotability` are stays by aspects. `rating` is the mean of the criterion of the same name,
    and a criterion that is no aspect has only that.
    """
    hotel, recency = history.stays["hotel"], history.recency(QUOTE_HALF_LIFE)
    tables = []
    for aspect in dict.fromkeys([*polarity, *history.criteria]):
        table = pd.DataFrame(index=pd.Index([], np.int64))
        if aspect in polarity:
            weights = quotability[:, polarity.columns.get_loc(aspect)] * recency
            table = _opinions(pd.DataFrame({"hotel": hotel, "said": polarity[aspect], "weight": weights}))
        if aspect in history.criteria:
            table = table.join(
                history.criteria[aspect].groupby(hotel).mean().dropna().rename("rating"), how="outer"
            )
        tables.append(table.rename_axis("hotel").reset_index().assign(aspect=aspect))
    columns = ["hotel", "aspect", "rating", "polarity", "mentions", "quote_stay"]
    joined = pd.concat(tables or [pd.DataFrame()], ignore_index=True).reindex(columns=columns)
    return joined.fillna({"mentions": 0}).astype({"aspect": "str", "mentions": int, "quote_stay": "Int64"})


def _opinions(mentions: pd.DataFrame) -> pd.DataFrame:
    mentions = mentions.dropna()
    said, usual = mentions.groupby("hotel")["said"], mentions["said"].mean()
    figure = (said.sum() + PRIOR_MENTIONS * usual) / (said.size() + PRIOR_MENTIONS)
    side = np.sign(mentions["hotel"].map(figure))
    distance = mentions["said"] - (said.transform("mean") + DECIDED * side)
    # A quote that contradicts the figure beside it is the last resort.
    merit = mentions["weight"] * np.exp(-((distance / QUOTE_SPREAD) ** 2) / 2) - (mentions["said"] * side < 0)
    quote = merit.groupby(mentions["hotel"]).idxmax()
    return pd.DataFrame({"polarity": figure, "mentions": said.size(), "quote_stay": quote})
