"""Each experiment, given a release's data and the home's settings."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from models_ml.clustering.gap import best_k, gap_curve
from models_ml.clustering.traits import Traits, has_stayed
from models_ml.experiments import ebadi, leal
from models_ml.experiments.holding_out import FREQUENT
from models_ml.factorization.profiles import all_ratings
from models_ml.history import UNKNOWN
from models_ml.neighbourhood.metrics import METRICS
from models_ml.recommender import Unsupported
from models_ml.text.experiment import compare_sentiment
from models_ml.text.tweets import read_tweets
from nextstay.errors import NextstayError
from nextstay.night import Night
from nextstay.steps import papers, text

MODULES = ("user_cf", "item_cf", "multi_criteria_polarity", "multi_criteria_aspects", "composite")
COMPONENTS = range(1, 11)
ITERATIONS = (1, 2, 3, 5, 8, 12, 16, 20, 24, 30, 40, 50)
FAST_LEARNING_RATE = 0.01


class Experiments:
    def __init__(self, night: Night, tweets: Path | None, splits: int) -> None:
        tweets = tweets or night.home.settings.text.tweets
        try:
            self.tweets = read_tweets(tweets) if tweets else None
        except ValueError as error:
            raise NextstayError(str(error)) from error
        self.night, self.splits, self.settings = night, splits, night.home.settings.papers
        self.history, self.models = papers.prepared(night), papers.configure(self.settings)

    def by_name(self) -> dict[str, Callable[[], Any]]:
        history, als = self.history, self.models["als_pwra"]
        return {
            "sentiment": self.sentiment,
            "gap": self.gap,
            "nmf": self.nmf,
            "modules": lambda: ebadi.leave_one_out(history, self.models["nmf"], self.modules()),
            "regression": self.regression,
            "convergence": lambda: leal.convergence(history, als),
            "profiles": lambda: leal.compare_profiles(history, als, self.splits),
        }

    def facts(self) -> dict[str, Any]:
        """What a reader needs to know of the data and the settings to judge the figures."""
        reviews = self.history.stays[self.history.stays["is_reviewed"]]
        per_guest = reviews.loc[reviews["guest"] != UNKNOWN, "guest"].value_counts()
        return {
            "release_id": self.night.release_id,
            "reviews": len(reviews),
            "hotels": reviews["hotel"].nunique(),
            "guests": len(per_guest),
            "reviews_per_guest": per_guest.sum() / max(1, len(per_guest)),
            "frequent": FREQUENT,
            "frequent_guests": (per_guest >= FREQUENT).sum(),
            "clusters": self.history.guests["cluster"].nunique(),
            "tweets": 0 if self.tweets is None else len(self.tweets),
            "day": self.night.backtest_day,
            "splits": self.splits,
            "settings": self.settings,
        }

    def sentiment(self) -> pd.DataFrame:
        day = self.night.backtest_day
        if day is None:
            raise Unsupported("there is too little dated history to test on later reviews")
        return compare_sentiment(text.reviews(self.night), self.tweets, day)

    def gap(self) -> dict[str, Any]:
        traits = Traits.of(self.history).take(has_stayed(self.history))
        curve = gap_curve(traits, self.settings.most_clusters)
        return {"curve": curve, "k": best_k(curve)}

    def nmf(self) -> dict[str, Any]:
        usual = self.models["nmf"]
        rates = {
            f"rate {rate:g}": replace(usual, learning_rate=rate)
            for rate in (usual.learning_rate, FAST_LEARNING_RATE)
        }
        grids = {"components": sorted({*COMPONENTS, usual.components}), "iterations": ITERATIONS}
        curves = {
            parameter: pd.concat(
                {rate: ebadi.nmf_curve(self.history, nmf, parameter, values) for rate, nmf in rates.items()},
                axis=1,
            )
            for parameter, values in grids.items()
        }
        named = self.history.stays[self.history.stays["guest"] != UNKNOWN]
        return curves | {"rates": list(rates), "trivial": named["rating"].std(ddof=0)}

    def modules(self) -> dict[str, Any]:
        """Ebadi's modules, and user-based CF under each choice that he made or left open."""
        user_cf = self.models["user_cf"]
        variants = {f"user_cf_{metric}": replace(user_cf, metric=metric) for metric in METRICS}
        variants["user_cf_one_shared"] = replace(user_cf, min_shared=1)
        return {name: self.models[name] for name in MODULES} | variants

    def regression(self) -> dict[str, Any]:
        dependent, fitted = leal.regression(self.history)
        return {"dependent": dependent, "fitted": fitted, "correlations": all_ratings(self.history).corr()}
