"""Text features for a backtest that starts before the stored text model stopped learning."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from models_ml.groups import membership
from models_ml.history import History, TextFeatures
from nextstay.night import Night
from nextstay.steps.text import texts
from nextstay.steps.text.fitting import MOST_REVIEWS, unfitted


def history_to_test_from(night: Night, day: date) -> History:
    """The release's history, with text features that learnt nothing from `day` on."""
    if night.backtest_day is not None and day >= night.backtest_day:
        return night.history
    return replace(night.bare_history, text=_features_before(night, day))


def _features_before(night: Night, day: date) -> TextFeatures | None:
    """From a fresh model that learns only from before `day`. Reviews from after that day stay blank."""
    stays = texts.written(night)
    stays = stays[stays["day"] <= pd.Timestamp(day)].sort_values("day", kind="stable")
    is_learnt = stays.index.isin(stays.index[stays["day"] < pd.Timestamp(day)][-MOST_REVIEWS:])
    if not is_learnt.any():
        return None
    model, learnt = unfitted(night.settings.text), texts.reviews(night, stays[is_learnt].sort_index())
    analysis, index = model.fit_analyse(learnt, night.bare_history), learnt.index
    if not is_learnt.all():
        others = texts.reviews(night, stays[~is_learnt])
        analysis, index = analysis.join([analysis, model.analyse(others)]), index.append(others.index)

    rows = night.bare_history.stays.index

    def spread(values: np.ndarray | dict, **columns: list[str]) -> pd.DataFrame:
        return pd.DataFrame(values, index, **columns).reindex(rows)

    return TextFeatures(
        spread({"language": analysis.language.to_numpy(), "polarity": analysis.polarity}),
        spread(analysis.mentions.polarity, columns=list(model.aspects)),
        spread(analysis.topics).to_numpy(np.float32, na_value=0),
        spread(analysis.vectors).to_numpy(np.float32, na_value=0),
        model.topic_words,
        membership(rows.get_indexer(index), len(rows)).tocsr() @ analysis.terms.sign(),
        model.terms_.words_,
    )
