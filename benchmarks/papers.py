"""The papers' algorithms beside kmodes, Surprise and implicit. Models are fitted on the backtest's past."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import surprise
from implicit.cpu._als import calculate_loss
from implicit.cpu.als import AlternatingLeastSquares
from implicit.nearest_neighbours import CosineRecommender
from kmodes.kprototypes import KPrototypes
from scipy import sparse
from sklearn.metrics import root_mean_squared_error
from threadpoolctl import threadpool_limits

from benchmarks.harness import Comparison, Corpus, timed
from models_ml.arrays import FloatArray, IntArray
from models_ml.backtest import Backtest
from models_ml.clustering.prototypes import Prototypes
from models_ml.clustering.traits import Traits
from models_ml.experiments.holding_out import folds, pairs, rated_stays
from models_ml.factorization.als import START_NOISE, AlsWr, solve
from models_ml.factorization.factors import FactorModel
from models_ml.factorization.nmf import Nmf
from models_ml.history import History
from models_ml.neighbourhood.filtering import ItemKnn, MultiCriteriaKnn, NeighbourModel, UserKnn
from models_ml.ratings import Ratings
from models_ml.threads import thread_pool
from models_ml.top_n import top_n

GUESTS_THAT_SURPRISE_HOLDS = 5000
CONFIDENCE = 40
FOR_RMSE = Nmf(learning_rate=0.0004, penalty=0.2)
"""Chosen on the two quarters before the backtest's. The defaults are Ebadi's, and rank better."""
FACTORS = {"n_factors": 2, "n_epochs": 50, "random_state": 0}


def comparisons(corpus: Corpus) -> Iterator[Comparison]:
    history, backtest = corpus.night.history, corpus.night.backtest
    assert backtest is not None
    # Compiled kernels are loaded once a process, as the peers' extension modules are.
    for model in (UserKnn(), AlsWr(iterations=1)):
        top_n(model.fit(replace(backtest.past)), history, np.arange(1))
    yield clustering(history)
    yield nmf(backtest)
    yield from als_and_top_n(backtest)
    yield from neighbourhoods(backtest.past)
    yield item_lists(backtest)


def clustering(history: History) -> Comparison:
    """kmodes gets only the guests who wrote something, since it cannot place the others."""
    traits, model = Traits.of(history), Prototypes()
    ours = timed(lambda: model.fit(traits).assign(traits))
    writers = traits.sample(len(traits), np.random.default_rng(0))
    table = np.c_[writers.numbers, writers.categories]
    stock = KPrototypes(model.clusters, n_init=1, gamma=model.gamma_, random_state=0)
    peer = timed(lambda: stock.fit(table, categorical=list(range(writers.numbers.shape[1], table.shape[1]))))
    quality: dict[str, float | str] = {"cost": model.cost(writers), "peer's cost": stock.cost_}
    return Comparison("k-prototypes, k=4", ours, peer, "kmodes", quality, peer.seconds)


def nmf(backtest: Backtest) -> Comparison:
    """Against the faster of Surprise's NMF and its SVD, which makes the same passes over the ratings."""
    ours, trainset = (
        timed(lambda: FOR_RMSE.fit(backtest.past)),
        surprise_trainset(backtest.past),
    )
    guests, hotels, truth = (backtest.ratings[name].to_numpy() for name in ("guest", "hotel", "rating"))
    peers = {
        f"Surprise {kind.__name__}": timed(partial(kind(**FACTORS).fit, trainset))
        for kind in (surprise.NMF, surprise.SVD)
    }
    quality: dict[str, float | str] = {"RMSE": backtest.rating_errors(ours.result)["rmse"]}
    for name, peer in peers.items():
        quality[f"RMSE of {name}"] = root_mean_squared_error(truth, _predict(peer.result, guests, hotels)[0])
    fastest = min(peers, key=lambda name: peers[name].seconds)
    stock_seconds = peers["Surprise NMF"].seconds
    return Comparison("NMF, 2 factors, 50 epochs", ours, peers[fastest], fastest, quality, stock_seconds)


def als_and_top_n(backtest: Backtest) -> Iterator[Comparison]:
    """implicit fits visits and ALS-WR fits ratings, so our solver is also timed on implicit's problem."""
    past, visits = backtest.past, sparse.csr_matrix(backtest.past.visited, dtype=np.float32)
    of_ratings, guests = timed(lambda: AlsWr("mrr").fit(past)), np.arange(past.n_guests)
    of_visits = timed(lambda: implicit_als(sparse.csr_array(visits)))
    with threadpool_limits(1, "blas"):
        stock = AlternatingLeastSquares(
            AlsWr.factors, AlsWr.penalty, CONFIDENCE, iterations=AlsWr.iterations, random_state=0
        )
        peer = timed(lambda: stock.fit(visits, show_progress=False))
        peer_lists = timed(lambda: stock.recommend(guests, visits, N=10))
    same_factors = _as_model(stock.user_factors, stock.item_factors)
    quality: dict[str, float | str] = {}
    for whose, model in (("", of_visits.result), ("peer's ", same_factors)):
        quality[f"{whose}loss"] = calculate_loss(
            CONFIDENCE * visits, model.guest_factors_, model.hotel_factors_, AlsWr.penalty
        )
        quality[f"{whose}NDCG@10 in destination"] = backtest.measure(model)["ndcg_destination"]
    yield Comparison(
        "ALS on visits, 20 factors, 20 iterations", of_visits, peer, "implicit", quality, peer.seconds
    )
    yield Comparison("ALS-WR on ratings (no peer has it)", of_ratings)

    lists = timed(lambda: top_n(same_factors, past, guests))
    agreement = np.isclose(lists.result.scores, peer_lists.result[1], rtol=1e-4).all(axis=1).mean()
    quality = {"share of lists with the same scores": agreement}
    yield Comparison("Top ten for every guest", lists, peer_lists, "implicit", quality, peer_lists.seconds)


def implicit_als(visits: sparse.csr_array) -> Any:
    """The loss of Hu, Koren and Volinsky (2008), by ALS-WR's solver.

    Once the fixed side is whitened, the hotels that a guest did not visit act as a plain ridge penalty.
    """
    targets = visits * np.float32(CONFIDENCE / (CONFIDENCE - 1))
    sides = [(targets, 0, 1), (targets.T.tocsr(), 1, 0)]
    rng = np.random.default_rng(0)
    factors = [rng.random((size, AlsWr.factors), np.float32) * START_NOISE for size in visits.shape]
    with thread_pool() as pool:
        for rows, solved, fixed in sides * AlsWr.iterations:
            gram = factors[fixed].T @ factors[fixed] + AlsWr.penalty * np.eye(AlsWr.factors)
            whitening = np.linalg.inv(np.linalg.cholesky(gram)).astype(np.float32)
            penalties = np.full(rows.shape[0], 1 / (CONFIDENCE - 1))
            solve(rows, factors[fixed] @ whitening.T, penalties, factors[solved], pool)
            factors[solved] = factors[solved] @ whitening
    return _as_model(*factors)


def _as_model(guest_factors: FloatArray, hotel_factors: FloatArray) -> Any:
    model = FactorModel()
    model.guest_factors_, model.hotel_factors_ = guest_factors, hotel_factors
    return model


def neighbourhoods(past: History) -> Iterator[Comparison]:
    """Fitting, and predicting a held-out tenth. User-based CF gets only as many guests as Surprise holds."""
    rated = rated_stays(past)
    guests = rated.stays["guest"]
    active = rated.only(guests.isin(guests.value_counts().index[:GUESTS_THAT_SURPRISE_HOLDS]).to_numpy())
    yield _beside_surprise(f"User-based CF, {GUESTS_THAT_SURPRISE_HOLDS:,} guests", UserKnn(), active)
    yield _beside_surprise("Item-based CF", ItemKnn(), rated)
    yield Comparison(
        "Multi-criteria CF, fitting (no peer has it)", timed(lambda: MultiCriteriaKnn().fit(replace(past)))
    )


def item_lists(backtest: Backtest) -> Comparison:
    past, visits = backtest.past, sparse.csr_matrix(backtest.past.visited, dtype=np.float64)
    guests, model, stock = np.arange(past.n_guests), ItemKnn(), CosineRecommender(K=ItemKnn.neighbours)
    ours = timed(lambda: top_n(model.fit(replace(past)), past, guests).hotels)

    def peer_lists() -> IntArray:
        # implicit warns of a conversion that it makes itself.
        with warnings.catch_warnings(action="ignore"):
            stock.fit(visits, show_progress=False)
        return stock.recommend(guests.astype(np.int32), visits, N=10)[0]

    peer, (askers, right) = timed(peer_lists), backtest.queries.to_numpy().T
    quality: dict[str, float | str] = {
        f"{whose}Recall@10": (lists.result[askers] == right[:, None]).any(axis=1).mean()
        for whose, lists in (("", ours), ("peer's ", peer))
    }
    return Comparison("Item-based CF, with a top ten for every guest", ours, peer, "implicit", quality)


def _beside_surprise(stage: str, model: NeighbourModel, rated: History) -> Comparison:
    """The neighbours alone. The NMF behind ours has its own row, and is fitted before the clock starts."""
    is_test = folds(len(rated.stays), 10) == 0
    training, test = rated.only(~is_test), rated.only(is_test)
    options = {"name": "cosine", "user_based": isinstance(model, UserKnn), "min_support": model.min_shared}
    knn, trainset = (
        surprise.KNNBasic(model.neighbours, sim_options=options, verbose=False),
        surprise_trainset(training),
    )
    training.fitted[repr(model.fallback)] = model.fallback.fit(training)
    ours = timed(lambda: model.fit(training).predict(*pairs(test)))
    peer = timed(lambda: _predict(knn.fit(trainset), *pairs(test)))
    votes, answered = peer.result
    quality: dict[str, float | str] = {
        "largest difference where neighbours answer": np.abs(ours.result - votes)[answered].max(),
        "RMSE": root_mean_squared_error(test.stays["rating"], ours.result),
        "peer's RMSE": root_mean_squared_error(test.stays["rating"], votes),
    }
    return Comparison(stage, ours, peer, "Surprise KNNBasic", quality)


def surprise_trainset(history: History) -> surprise.Trainset:
    ratings = Ratings.of(history)
    frame = pd.DataFrame({"guest": ratings.guests, "hotel": ratings.hotels, "rating": ratings.values})
    return surprise.Dataset.load_from_df(frame, surprise.Reader()).build_full_trainset()


def _predict(model: Any, guests: IntArray, hotels: IntArray) -> tuple[FloatArray, Any]:
    """Surprise's predictions, and which of them are its method's own."""
    found = [model.predict(*pair) for pair in zip(guests.tolist(), hotels.tolist(), strict=True)]
    return np.array([one.est for one in found]), ~np.array([one.details["was_impossible"] for one in found])
