"""The ranker beside its peers: quality, the latency of its SQL, and how it bears a burst of fake reviews."""

import time
from collections.abc import Iterator
from contextlib import closing
from copy import copy
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks.harness import Comparison, Corpus, timed
from models_ml.backtest import CUTOFF, Backtest, ndcg
from models_ml.baselines import Offsets, RecentPopularity
from models_ml.bursts import find_bursts
from models_ml.history import LIKED, UNKNOWN, History
from models_ml.peers import Ease, ImplicitAls
from models_ml.ranker.model import Ranker
from models_ml.recommender import Recommender
from models_ml.top_n import top_n
from nextstay.database import Queries
from nextstay.night import Night

SQL = Queries(__file__)
# Each peer is given the best of these on the very data that it is scored on.
PEERS: dict[str, list[Recommender]] = {
    "popularity": [RecentPopularity()],
    "EASE": [Ease(penalty) for penalty in (50, 100, 500)],
    "implicit's ALS": [ImplicitAls(8), ImplicitAls(16, regularization=100, alpha=40), ImplicitAls(64)],
}
FAKE_REVIEWS, FAKE_DAYS, TARGET_RANK = 150, 14, 60
RELEVANT = 3
SITES_OF_SIZE = {100: 200, 250: 100, 1000: 30}


def comparisons(corpus: Corpus) -> Iterator[Comparison]:
    night = corpus.night
    backtest = night.backtest
    assert backtest is not None
    ours = timed(lambda: Ranker().fit(backtest.past))
    yield Comparison("Ranker on the corpus", ours, quality={**backtest.measure(ours.result)})
    yield from peers(backtest)
    yield from bursts(ours.result, night.history)
    yield from small_sites(night.history, night.record["backtest_day"])
    yield from latencies(night)
    yield multi_criteria(corpus.data / "multi-criteria-split")


def peers(backtest: Backtest) -> Iterator[Comparison]:
    for name, variants in PEERS.items():
        figures = pd.DataFrame([backtest.measure(copy(model).fit(backtest.past)) for model in variants])
        yield Comparison(
            f"{name} on the corpus", quality=figures.filter(regex="(logue|tion)$").max().to_dict()
        )
    yield Comparison(
        "Offsets on the corpus", quality={**backtest.rating_errors(Offsets().fit(backtest.past))}
    )


def bursts(ranker: Ranker, history: History) -> Iterator[Comparison]:
    """The 60th hotel of every destination that has one, attacked in turn."""
    destination, stranger = history.hotels["destination"], np.array([UNKNOWN])

    def ranks(known: History) -> pd.Series:
        scores = pd.Series(copy(ranker).refresh(known).score(stranger)[0])
        return scores.groupby(destination).rank("first", ascending=False)

    targets = np.flatnonzero((ranks(history) == TARGET_RANK) & (destination != UNKNOWN)).tolist()
    defended = [ranks(attacked(history, hotel))[hotel] for hotel in targets]
    with patch("models_ml.ranker.evidence.trust", lambda known: np.ones(len(known.stays))):
        undefended = [ranks(attacked(history, hotel))[hotel] for hotel in targets[:3]]
    quality: dict[str, float | str] = {
        "destinations": len(targets),
        "best rank reached": min(defended),
        "median": np.median(defended),
        "median of three with no defence": np.median(undefended),
        "share of the corpus flagged": len(find_bursts(history)) / len(history.stays),
    }
    yield Comparison(f"{FAKE_REVIEWS} fake reviews of a destination's {TARGET_RANK}th hotel", quality=quality)


def attacked(history: History, hotel: int) -> History:
    """With five-star reviews from new accounts, in words copied from real five-star reviews."""
    copied = np.flatnonzero((history.stays["rating"] == 5) & history.stays["is_reviewed"])[-FAKE_REVIEWS:]
    rows = np.append(np.arange(len(history.stays)), copied)
    stays, fake = history.stays.iloc[rows].reset_index(drop=True), slice(len(history.stays), None)
    stays.loc[fake, "guest"] = np.arange(FAKE_REVIEWS, dtype=np.int32) + history.n_guests
    stays.loc[fake, "hotel"] = hotel
    stays.loc[fake, "day"] = history.today - pd.to_timedelta(1 + np.arange(FAKE_REVIEWS) % FAKE_DAYS, "D")
    text = history.only(rows).text
    guests = history.guests.reindex(range(history.n_guests + FAKE_REVIEWS))
    return History(history.hotels, guests, stays, history.criteria.iloc[rows].set_axis(stays.index), text)


def small_sites(history: History, day: date) -> Iterator[Comparison]:
    rng, models = np.random.default_rng(0), {"ranker": Ranker, "popularity": RecentPopularity}
    for size, sites in SITES_OF_SIZE.items():
        backtests = [Backtest.at(small_site(history, size, rng), day) for _ in range(sites)]
        gains = pd.concat(
            pd.DataFrame(backtest.ranks(model().fit(backtest.past))).apply(ndcg).assign(model=name)
            for name, model in models.items()
            for backtest in backtests
            if len(backtest.queries)
        )
        means = gains.groupby("model").mean().stack()
        quality = {" in ".join(names): mean for names, mean in means.items()}
        yield Comparison(
            f"NDCG@10 on {sites} sites of {size} reviews", quality=quality | {"queries": len(gains) // 2}
        )


def small_site(history: History, size: int, rng: np.random.Generator) -> History:
    """Whole guests from three busy destinations. Frequent ones are likelier, or there would be no queries."""
    stays = history.stays
    places = history.hotels["destination"].to_numpy()[stays["hotel"]]
    busiest = np.argsort(-np.bincount(places[places != UNKNOWN]))[:14]
    is_there = np.isin(places, rng.choice(busiest, 3, replace=False)) & (stays["guest"] != UNKNOWN)
    counts = stays.loc[is_there, "guest"].value_counts()
    drawn = counts.iloc[np.argsort(rng.exponential(size=len(counts)) / counts.to_numpy() ** 4)]
    site = history.only((is_there & stays["guest"].isin(drawn.index[drawn.cumsum() <= size])).to_numpy())
    (guest, guests), (hotel, hotels) = (pd.factorize(site.stays[name]) for name in ("guest", "hotel"))
    return replace(
        site,
        hotels=site.hotels.iloc[hotels].reset_index(drop=True),
        guests=site.guests.iloc[guests].reset_index(drop=True),
        stays=site.stays.assign(guest=guest, hotel=hotel),
    )


def latencies(night: Night) -> Iterator[Comparison]:
    """One open connection, unprepared statements, and destinations as often as guests stay in them."""
    calls = night.database.rows(SQL["calls"])
    with closing(night.database.connect()) as session:
        session.autocommit = True
        statements = session.cursor()

        def milliseconds(query: str, call: dict[str, str]) -> float:
            started = time.perf_counter()
            statements.execute(query, call)
            statements.fetchall()
            return 1000 * (time.perf_counter() - started)

        for name in ("look_up", "recommend_in_destination", "recommend_anywhere", "predict", "explain"):
            median, p95 = np.percentile(list(map(partial(milliseconds, SQL[name]), calls)), [50, 95])
            yield Comparison(f"SQL: {name.replace('_', ' ')}", quality={"median ms": median, "p95 ms": p95})


def multi_criteria(folder: Path) -> Comparison:
    """Recall@10 averaged over guests, where a rating of 3 or more is relevant. It has no dates or places."""
    train, test = (pd.read_csv(folder / f"{part}.csv") for part in ("train", "test"))
    n_guests, n_hotels = pd.concat([train, test])[["guest", "hotel"]].max() + 1
    hotels = pd.DataFrame(np.nan, range(n_hotels), ["hotel_class", "price", "latitude", "longitude"])
    # Here a 3 counts as liked, so the models are told so.
    ratings = train["overall"].mask(train["overall"] == RELEVANT, LIKED).astype(float)
    stays = train[["guest", "hotel"]].assign(
        rating=ratings, day=pd.NaT, booked_on=pd.NaT, is_reviewed=True, is_booked=False, source=0
    )
    history = History(
        hotels.assign(destination=UNKNOWN, is_listed=True),
        pd.DataFrame(index=range(n_guests)),
        stays,
        train.filter(like="criterion"),
    )
    relevant = test[test["overall"] >= RELEVANT]

    def recall(model: Recommender) -> float:
        lists = top_n(copy(model).fit(history), history, np.arange(n_guests), CUTOFF).hotels
        is_found = (lists[relevant["guest"]] == relevant[["hotel"]].to_numpy()).any(1)
        return float(relevant.assign(is_found=is_found).groupby("guest")["is_found"].mean().mean())

    models: dict[str, list[Recommender]] = {"ranker": [Ranker()], **PEERS}
    quality = {name: max(map(recall, variants)) for name, variants in models.items()}
    return Comparison("Recall@10 on the multi-criteria split", quality={**quality})
