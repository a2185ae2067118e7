"""Training one model by its name."""

import logging
import pkgutil
import sys
from dataclasses import asdict, is_dataclass
from typing import Any

from models_ml.baselines import Offsets, RecentPopularity
from models_ml.recommender import Recommender, Unsupported
from models_ml.source_offsets import level_sources
from nextstay.night import Night
from nextstay.runs.progress import headlines
from nextstay.runs.request import RANKER

log = logging.getLogger(__name__)
BASELINES = {"popularity": RecentPopularity, "offsets": Offsets}


def train(night: Night, name: str) -> str | None:
    if name in BASELINES:
        return _backtest(night, name, BASELINES[name]())
    if name in night.settings.own_models:
        return _backtest_own(night, name)
    if name == RANKER:
        from nextstay.steps import ranker

        return ranker.train(night)
    from nextstay.steps import papers

    return papers.train(night, name)


def list_hotels(night: Night, shard: int, shards: int) -> str | None:
    if RANKER not in night.record["models"]:
        raise Unsupported("this experiment leaves out the ranker")
    from nextstay.steps import ranker

    return ranker.list_hotels(night, shard, shards)


def _backtest(night: Night, name: str, model: Any) -> str:
    backtest = night.backtest
    if backtest is None:
        raise Unsupported("too little dated history for a backtest")
    parameters = asdict(model) if is_dataclass(model) and not isinstance(model, type) else {}
    model.fit(level_sources(backtest.past))
    with night.model_run(name, parameters) as run:
        run.log_metrics(backtest.measure(model))
        run.log_metrics({"queries": len(backtest.queries), "ratings": len(backtest.ratings)})
    return ", ".join(headlines(run.metrics))


def _backtest_own(night: Night, name: str) -> str:
    """A user's model is only compared, so its faults do not keep the release back."""
    path = night.settings.own_models[name]
    if str(night.home.path) not in sys.path:
        sys.path.append(str(night.home.path))
    try:
        model = pkgutil.resolve_name(path)()
        if not isinstance(model, Recommender):
            raise Unsupported(f"{path} needs the methods fit(history) and score(guests)")
        return _backtest(night, name, model)
    except Unsupported:
        raise
    except Exception as error:
        log.exception("%s failed", path)
        raise Unsupported(f"{path} failed with {error!r}") from error
