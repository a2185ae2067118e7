"""Fit the ranker once, test it, and serve the same weights on all that is known."""

from copy import copy
from dataclasses import asdict, replace

from models_ml.backtest import Backtest, backtest_day
from models_ml.list_measures import ListMeasures
from models_ml.ranker.model import Ranker
from models_ml.ranker.tuning import search
from models_ml.recommender import Unsupported
from models_ml.threads import thread_pool
from nextstay.database.facts import recall, remember
from nextstay.night import Night
from nextstay.runs.progress import headlines
from nextstay.runs.request import RANKER
from nextstay.steps.ranker import tables
from nextstay.steps.ranker.earlier_text import history_to_test_from

TUNED = "ranker_parameters"


def configured(night: Night) -> Ranker:
    """Unfitted. The settings win over the tuned values."""
    return Ranker(**(recall(night.database, TUNED) or {}) | _chosen(night))


def train(night: Night) -> str:
    ranker, backtest = configured(night), night.backtest
    boosts, unknown = tables.boosts(night)
    with thread_pool() as pool, night.model_run(RANKER, asdict(ranker)) as run:
        ranker.learn(backtest.past if backtest else night.history)
        run.log_dict(ranker.weights_, "weights.json")
        # The backtest's copy sees only the past, while this one moves on to all the data.
        testing = pool.submit(_measure, copy(ranker), backtest)
        ranker.refresh(night.history)
        writing = pool.submit(tables.write_scorer, night, ranker, replace(ranker.scorer_, boosts=boosts))
        tables.write_similar_hotels(night, ranker.evidence_)
        run.log_metrics(testing.result() | {"flagged_reviews": tables.write_flags(night)})
        writing.result()
    notes = [*headlines(run.metrics), f"{run.metrics['flagged_reviews']:,.0f} reviews flagged"]
    if unknown:
        notes.append(f"boosts name no known hotel: {', '.join(unknown)}")
    return ", ".join(notes)


def tune(night: Night) -> str:
    """Try nearby parameters on the quarter before the backtest's, which must stay unseen."""
    end = night.backtest_day
    if end is None or (day := backtest_day(night.bare_history.before(end))) is None:
        raise Unsupported("too little dated history to tune on")
    backtest = Backtest.at(history_to_test_from(night, day).before(end), day)
    with night.tracker.run("tune ranker") as run:
        best, trials = search(configured(night), backtest, fixed=set(_chosen(night)))
        tuned = {name: value for name, value in asdict(best).items() if name not in _chosen(night)}
        run.log_params(tuned)
        run.log_text(trials.to_csv(index=False), "trials.csv")
        run.log_metrics({"log_likelihood": trials.loc[trials["is_accepted"], "log_likelihood"].iloc[-1]})
    remember(night.database, TUNED, tuned)
    return f"{len(trials)} trials: " + ", ".join(f"{name} {value:g}" for name, value in tuned.items())


def _measure(ranker: Ranker, backtest: Backtest | None) -> dict[str, float]:
    if backtest is None:
        return {}
    ranker, measures = ranker.refresh(backtest.past), ListMeasures(backtest.past)
    return backtest.measure(ranker) | measures.measure(measures.lists(ranker))


def _chosen(night: Night) -> dict[str, float]:
    return night.settings.ranker.model_dump(exclude={"boosts"}, exclude_none=True)
