"""One of the papers' recommenders: backtested, refitted on everything, and listed for every named guest."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from models_ml.backtest import Backtest
from models_ml.factorization.als import AlsWr
from models_ml.factorization.factors import FactorModel
from models_ml.factorization.nmf import Nmf
from models_ml.history import UNKNOWN, History
from models_ml.neighbourhood.composite import Composite
from models_ml.neighbourhood.filtering import ASPECTS, WITH_POLARITY, ItemKnn, MultiCriteriaKnn, UserKnn
from models_ml.ratings import RatingModel, in_clusters
from models_ml.recommender import Unsupported
from models_ml.source_offsets import level_sources
from models_ml.threads import thread_pool
from models_ml.top_n import top_n
from nextstay.database import Queries
from nextstay.database.arrays import as_lists, ragged
from nextstay.night import Night
from nextstay.runs.progress import headlines
from nextstay.settings.papers import PapersSettings

SQL = Queries(__file__)
LIST_LENGTH = 10
GUESTS_PER_BLOCK = 256
"""As recs.model_recommendations reads them."""
PLACE = {"hotels": np.int32, "predicted_ratings": np.float32, "fallbacks": np.bool_}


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


def prepared(night: Night, backtest: Backtest | None = None) -> History:
    """The release's history, or the backtest's past, with sources at one level and guests in clusters."""
    clusters = "backtest_clusters" if backtest else "clusters"
    if clusters not in night.shared:
        history = backtest.past if backtest else night.without_withdrawn(night.history)
        stored = night.database.frame(SQL[clusters], release_id=night.release_id).set_index("guest")
        numbers = stored["cluster"].reindex(range(history.n_guests), fill_value=0).to_numpy()
        night.shared[clusters] = in_clusters(level_sources(history), numbers)
    shared: History = night.shared[clusters]
    return shared


def train(night: Night, name: str) -> str:
    model, tested_model = (configure(night.settings.papers)[name] for _ in range(2))
    history = prepared(night)
    places = _list_hotels(model.fit(history), history)
    # Postgres takes in the rows while Python runs the backtest.
    with thread_pool() as pool:
        writing = [pool.submit(_write_lists, night, name, places)]
        if isinstance(model, FactorModel):
            writing.append(pool.submit(_write_factors, night, name, model))
        figures = _backtest(night, tested_model) | _coverage(places)
        with night.model_run(name, pd.json_normalize(asdict(model)).iloc[0].to_dict()) as run:
            run.log_metrics(figures)
            for written in writing:
                written.result()
    return ", ".join(
        [*headlines(figures), f"fell back for {figures['fallback_share_of_places']:.1%} of places"]
    )


def _backtest(night: Night, model: RatingModel) -> dict[str, float]:
    """No figures where the past alone cannot support the model. It may still be listed."""
    figures = {}
    if backtest := night.backtest:
        with suppress(Unsupported):
            figures = backtest.measure(model.fit(prepared(night, backtest)))
            if len(backtest.ratings):
                pairs = backtest.ratings["guest"].to_numpy(), backtest.ratings["hotel"].to_numpy()
                figures["fallback_share_of_backtest"] = model.falls_back(*pairs).mean()
    return figures


def _list_hotels(model: RatingModel, history: History) -> np.ndarray:
    """Guests by places, each a record with the fields of PLACE."""
    hotels = top_n(model, history, np.arange(history.n_guests), LIST_LENGTH).hotels
    is_filled = hotels != UNKNOWN
    if not is_filled.any():
        raise Unsupported("no listed hotel is new to any guest")
    pairs = np.nonzero(is_filled)[0], hotels[is_filled]
    places = np.zeros(hotels.shape, list(PLACE.items()))
    places["hotels"] = hotels
    places["predicted_ratings"][is_filled] = model.predict(*pairs).round(2)
    places["fallbacks"][is_filled] = model.falls_back(*pairs)
    return places


def _coverage(places: np.ndarray) -> dict[str, float]:
    is_filled = places["hotels"] != UNKNOWN
    return {
        "guests_listed": is_filled.any(axis=1).sum(),
        "fallback_share_of_places": places["fallbacks"][is_filled].mean(),
        "fallback_share_of_guests": (places["fallbacks"] == is_filled).all(axis=1).mean(),
    }


def _write_lists(night: Night, name: str, places: np.ndarray) -> None:
    """Each distinct list once, and which of them each guest has."""
    as_bytes = places.view(f"V{places[0].nbytes}").ravel()
    _, firsts, numbers = np.unique(as_bytes, return_index=True, return_inverse=True)
    lists = places[firsts]
    is_filled = lists["hotels"] != UNKNOWN
    columns = {column: ragged(lists[column][is_filled], is_filled.sum(axis=1)) for column in PLACE}
    night.write("model_lists", pa.table({"list": np.arange(len(lists)), **columns}), model=name)
    sizes = np.bincount(np.arange(len(places)) // GUESTS_PER_BLOCK)
    blocks = pa.table({"block": np.arange(len(sizes)), "lists": ragged(numbers, sizes)})
    night.write("guest_model_lists", blocks, model=name)


def _write_factors(night: Night, name: str, model: FactorModel) -> None:
    """For recs.recommend(model => name). The last guest is the stranger, who has no number."""
    for side, factors in (("guest", model.guest_factors_[:-1]), ("hotel", model.hotel_factors_)):
        rows = pa.table({side: np.arange(len(factors)), "factors": as_lists(factors)})
        night.write(f"{side}_factors", rows, model=name)
