"""Clustering guests each night, and choosing the number of clusters each week."""

from contextlib import suppress

import numpy as np
import pandas as pd

from models_ml.clustering.description import describe
from models_ml.clustering.gap import best_k, gap_curve
from models_ml.clustering.prototypes import Prototypes, cluster_guests
from models_ml.clustering.traits import Traits, has_stayed
from models_ml.clustering.value_tiers import value_tiers
from models_ml.recommender import Unsupported
from models_ml.source_offsets import level_sources
from models_ml.text.keywords import Keywords
from nextstay.database.facts import recall, remember
from nextstay.night import Night

TUNED_CLUSTERS = "guest_clusters"


def assign(night: Night) -> str:
    """Store each hotel's value tier and each guest's cluster: today's, and that on the backtest's day."""
    history = night.history
    with suppress(Unsupported):
        tiers = value_tiers(level_sources(history))
        night.write("hotel_tiers", tiers.rename_axis("hotel").reset_index())

    k = night.settings.papers.clusters or recall(night.database, TUNED_CLUSTERS) or Prototypes.clusters
    prototypes = Prototypes(k)
    clusters = cluster_guests(history, prototypes)
    text = night.settings.text
    descriptions = describe(history, clusters, Keywords(text.drop_keywords, text.merge_keywords).shown)
    guests = pd.DataFrame({"guest": np.arange(history.n_guests), "cluster": clusters})
    night.write("guest_clusters", guests)
    night.write("clusters", descriptions)
    if night.backtest:
        with suppress(Unsupported):
            earlier = cluster_guests(night.backtest.past, Prototypes(k))
            night.write("backtest_clusters", guests.assign(cluster=earlier)[earlier > 0])
    with night.model_run("clusters", {"clusters": k, "gamma": prototypes.gamma_}) as run:
        run.log_metrics({f"guests_in_{cluster}": size for cluster, size in enumerate(np.bincount(clusters))})
    return f"{len(descriptions)} clusters of {history.n_guests:,} guests"


def tune(night: Night) -> str:
    """Find the number of clusters for later nights, from the past only: their backtests will use it."""
    history = night.backtest.past if night.backtest else night.history
    curve = gap_curve(Traits.of(history).take(has_stayed(history)), night.settings.papers.most_clusters)
    k = best_k(curve)
    with night.tracker.run("gap statistic", release_id=str(night.release_id)) as run:
        run.log_metrics({f"gap_{clusters}": gap for clusters, gap in curve["gap"].items()})
        run.log_params({"clusters": k})
    if k is None:
        return f"the gap is still rising at {len(curve)} clusters, so their number stays as it is"
    remember(night.database, TUNED_CLUSTERS, k)
    return f"the gap statistic chooses {k} clusters"
