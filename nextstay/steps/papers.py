"""One of the papers' recommenders: backtested, refitted on everything, and listed for every named guest."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from models_ml.arrays import IntArray
from models_ml.factorization.als import AlsWr
from models_ml.factorization.factors import FactorModel
from models_ml.factorization.nmf import Nmf
from models_ml.history import UNKNOWN, History
from models_ml.neighbourhood.composite import Composite
from models_ml.neighbourhood.filtering import ASPECTS, WITH_POLARITY, ItemKnn, MultiCriteriaKnn, UserKnn
from models_ml.ratings import RatingModel, in_clusters
from models_ml.recommender import Unsupported
from models_ml.source_offsets import level_sources
from models_ml.top_n import top_n
from nextstay.database import Queries
from nextstay.night import Night, as_lists
from nextstay.settings.papers import PapersSettings

SQL = Queries(__file__)
LIST_LENGTH = 10


def configure(settings: PapersSettings) -> dict[str, Any]:
    """Every model by its name, unfitted."""
    nmf, als = settings.nmf.model_dump(), settings.als.model_dump()
    cf = settings.cf.model_dump() | {"fallback": Nmf(**nmf)}
    return {
        "nmf": Nmf(**nmf),
        "user_cf": UserKnn(**cf),
        "item_cf": ItemKnn(**cf),
        "multi_criteria_polarity": MultiCriteriaKnn(**cf, criteria=WITH_POLARITY),
        "multi_criteria_aspects": MultiCriteriaKnn(**cf, criteria=ASPECTS),
        "composite": Composite(settings.composite_shares, UserKnn(**cf)),
        "als_mrr": AlsWr("mrr", **als),
        "als_nnra": AlsWr("nnra", **als),
        "als_pwra": AlsWr("pwra", **als),
    }


def prepared(night: Night, history: History, clusters: str = "clusters") -> History:
    """The history as the models take it: sources at one level, and guests in the named set of clusters."""
    stored = night.database.frame(SQL[clusters], release_id=night.release_id).set_index("guest")["cluster"]
    return in_clusters(
        level_sources(history), stored.reindex(range(history.n_guests), fill_value=0).to_numpy()
    )


def train(night: Night, name: str) -> str:
    model = configure(night.settings.papers)[name]
    figures = _backtest(night, model)
    history = prepared(night, night.history)
    model.fit(history)
    parameters = pd.json_normalize(asdict(model)).iloc[0].to_dict()
    with night.model_run(name, parameters) as run:
        figures |= _write_lists(night, name, model, history)
        if isinstance(model, FactorModel):
            _write_factors(night, name, model)
        run.log_metrics(figures)
    tested = (
        f"NDCG@10 in destination {figures['ndcg_destination']:.3f}, " if "ndcg_destination" in figures else ""
    )
    return f"{tested}fell back for {figures['fallback_share_of_places']:.1%} of places"


def _backtest(night: Night, model: RatingModel) -> dict[str, float]:
    """No figures where the past alone cannot support the model. It may still be listed."""
    figures = {}
    if backtest := night.backtest:
        with suppress(Unsupported):
            figures = backtest.measure(model.fit(prepared(night, backtest.past, "backtest_clusters")))
            if len(backtest.ratings):
                pairs = backtest.ratings["guest"].to_numpy(), backtest.ratings["hotel"].to_numpy()
                figures["fallback_share_of_backtest"] = model.falls_back(*pairs).mean()
    return figures


def _write_lists(night: Night, name: str, model: RatingModel, history: History) -> dict[str, float]:
    guests = np.arange(history.n_guests)
    lists = top_n(model, history, guests, LIST_LENGTH).hotels
    is_filled = lists != UNKNOWN
    owners, hotels = np.nonzero(is_filled)[0], lists[is_filled]
    if not len(hotels):
        raise Unsupported("no listed hotel is new to any guest")
    is_fallback = model.falls_back(owners, hotels)
    starts: IntArray = np.r_[0, is_filled.sum(axis=1).cumsum()]
    places = {"hotels": hotels, "predicted_ratings": model.predict(owners, hotels), "fallbacks": is_fallback}
    columns = {column: pa.ListArray.from_arrays(starts, values) for column, values in places.items()}
    night.write("model_lists", pa.table({"guest": guests, **columns}), model=name)
    return {
        "guests_listed": is_filled.any(axis=1).sum(),
        "fallback_share_of_places": is_fallback.mean(),
        "fallback_share_of_guests": 1 - len(np.unique(owners[~is_fallback])) / len(guests),
    }


def _write_factors(night: Night, name: str, model: FactorModel) -> None:
    """For recs.recommend(model => name). The last guest is the stranger, who has no number."""
    for side, factors in (("guest", model.guest_factors_[:-1]), ("hotel", model.hotel_factors_)):
        rows = pa.table({side: np.arange(len(factors)), "factors": as_lists(factors)})
        night.write(f"{side}_factors", rows, model=name)
