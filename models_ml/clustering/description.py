"""What sets each cluster of guests apart, in words."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from models_ml.arrays import IntArray
from models_ml.clustering.traits import demographics, interests
from models_ml.history import History

Shown = Callable[[list[str]], Sequence[str | None]]
"""Words as users may see them, with None for any that they may not."""

TOPICS = 2
WORDS_PER_TOPIC = 3
FEWEST_TO_NAME = 10
"""A demographic is named only if this many share it, so that it points to nobody."""


def describe(history: History, clusters: IntArray, shown: Shown = list) -> pd.DataFrame:
    """One row for each `cluster`: `guest_count`, `mean_rating`, `keywords` and a `description`."""
    stays, guests = history.stays, demographics(history)
    shares = pd.DataFrame(interests(history))
    excess = shares.groupby(clusters).mean() - shares.mean()
    ratings = stays["rating"].groupby(stays["guest"].map(pd.Series(clusters))).mean()
    topic_words = (
        [list(filter(None, shown(words))) for words in history.text.topic_words] if history.text else []
    )
    rows = []
    for cluster, size in zip(*np.unique(clusters, return_counts=True), strict=True):
        leading = excess.loc[cluster].dropna().nlargest(TOPICS)
        topics, keywords = [], list[str]()
        for topic in leading.index[leading > 0]:
            topics.append([word for word in topic_words[topic] if word not in keywords][:WORDS_PER_TOPIC])
            keywords += topics[-1]
        clauses = [f"{size / len(clusters):.0%} of guests"]
        if topics:
            clauses.append("write more than others about " + ", and about ".join(map(", ".join, topics)))
        for trait, values in guests[clusters == cluster].items():
            counts = values.value_counts()
            if counts.max() >= FEWEST_TO_NAME:
                clauses.append(
                    f"{trait} {counts.idxmax()} for {counts.max() / counts.sum():.0%} of those known"
                )
        rows.append((cluster, size, ratings.get(cluster, np.nan), keywords, "; ".join(clauses)))
    return pd.DataFrame(rows, columns=["cluster", "guest_count", "mean_rating", "keywords", "description"])
