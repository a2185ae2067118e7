"""The ranker's rows in a release: written after training, and read back by whichever machine makes lists."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from models_ml.arrays import FloatArray, IntArray
from models_ml.bursts import find_bursts
from models_ml.history import UNKNOWN
from models_ml.ranker.audience import Audience
from models_ml.ranker.evidence import Evidence
from models_ml.ranker.hotel_facts import describe_hotels, strengths
from models_ml.ranker.model import Ranker
from models_ml.ranker.scorer import Level, Scorer
from models_ml.ranker.wording import describe_causes, destination_names
from models_ml.similar_hotels import Similarity
from models_ml.text.keywords import Keywords
from nextstay.database import Queries
from nextstay.database.arrays import as_lists, ragged
from nextstay.night import Night

SQL = Queries(__file__)
STORED_LENGTH = 12
"""Lists show ten. The spares step in when a hotel is withdrawn."""


def boosts(night: Night) -> tuple[FloatArray, list[str]]:
    """Each hotel's boost, and the ids in the settings that name no hotel of this release."""
    given = night.settings.ranker.boosts
    values = np.zeros(night.bare_history.n_hotels, np.float32)
    rows = night.database.rows(SQL["hotel_numbers"], release_id=night.release_id, hotel_ids=list(given))
    for row in rows:
        values[row["hotel"]] = given[row["hotel_id"]]
    return values, sorted(given.keys() - {row["hotel_id"] for row in rows})


def write_scorer(night: Night, ranker: Ranker, scorer: Scorer) -> None:
    evidence = ranker.evidence_
    hotels, guests = (
        np.arange(len(scorer.destination)),
        np.append(np.arange(len(evidence.history.guests)), UNKNOWN),
    )
    is_rated = not np.isnan(evidence.rating).all()

    targets, weights = _sparse_lists(_either_links(scorer))
    text, settings = evidence.history.text, night.settings.text
    shown = Keywords(settings.drop_keywords, settings.merge_keywords).shown(text.term_words if text else [])
    causes = pa.Table.from_pandas(
        describe_causes(evidence, scorer, shown).drop(columns="seed").reset_index(names="cause")
    )
    night.write("ranker_causes", causes.append_column("targets", targets).append_column("weights", weights))

    profiles = {"guest": guests, "odds": as_lists(ranker.odds_.guests), **_profiles(scorer)}
    night.write("ranker_guests", pa.table(profiles))
    admirers = ranker.scorer(Audience.of_admirers(evidence))
    night.write("ranker_admirers", pa.table({"hotel": hotels, **_profiles(admirers)}))

    odds = np.column_stack([ranker.odds_.hotels, ranker.odds_.liked_fours])
    columns = {
        "hotel": hotels,
        "destination": scorer.destination,
        "vector": as_lists(scorer.hotels.options),
        "boost": scorer.boosts,
        "odds": as_lists(odds) if is_rated else pa.nulls(len(hotels)),
    }
    words = describe_hotels(evidence, scorer, ranker.weights_)
    night.write("ranker_hotels", pa.table(columns | {name: pa.array(words[name]) for name in words}))
    names = destination_names(evidence)
    places = {
        "destination": names.index,
        "name": pa.array(names),
        "vector": as_lists(scorer.destinations.options),
    }
    night.write("ranker_destinations", pa.table(places))
    night.write("hotel_strengths", strengths(evidence))


def read_scorer(night: Night, shard: int, shards: int) -> tuple[IntArray, Scorer]:
    """The guests of one shard, and a scorer whose rows are those guests."""
    causes, guests, hotels, places = (
        night.database.table(SQL[name], release_id=night.release_id, shard=shard, shards=shards)
        for name in ("causes", "guests", "hotels", "destinations")
    )
    frame = causes.drop_columns(["targets", "weights"]).to_pandas()

    def level(column: str, options: pa.Table, is_of_destination: bool) -> Level:
        links = _sparse_matrix(causes["targets"], causes["weights"], max(len(hotels), len(places)))
        links = sparse.diags_array(frame["is_of_destination"] == is_of_destination, dtype=np.float32) @ links
        vectors = _matrix(options["vector"], len(options["vector"][0]))
        return Level(
            _matrix(guests[column], vectors.shape[1]), vectors, links[:, : len(options)].sorted_indices()
        )

    return guests["guest"].to_numpy(), Scorer(
        frame,
        _sparse_matrix(guests["seeds"], guests["seed_weights"], len(frame)),
        level("vector", hotels, False),
        level("destination_vector", places, True),
        hotels["destination"].to_numpy(),
        hotels["boost"].to_numpy(),
    )


def write_similar_hotels(night: Night, evidence: Evidence) -> None:
    similarity = Similarity(evidence)
    nearest = similarity.nearest(STORED_LENGTH)
    is_filled = nearest.hotels != UNKNOWN
    columns = {
        "hotel": np.arange(len(is_filled)),
        "traits": as_lists(similarity.traits),
        "hotels": ragged(nearest.hotels[is_filled], is_filled.sum(1)),
        "similarities": ragged(nearest.scores[is_filled], is_filled.sum(1)),
    }
    night.write("hotel_neighbours", pa.table(columns))


def write_flags(night: Night) -> int:
    bursts = find_bursts(night.history)
    night.write("flags", bursts.reset_index(names="stay"))
    return len(bursts)


def _profiles(scorer: Scorer) -> dict[str, pa.ListArray]:
    seeds, weights = _sparse_lists(scorer.seeds)
    vectors = {"vector": scorer.hotels.guests, "destination_vector": scorer.destinations.guests}
    return {name: as_lists(matrix) for name, matrix in vectors.items()} | {
        "seeds": seeds,
        "seed_weights": weights,
    }


def _either_links(scorer: Scorer) -> sparse.csr_array:
    """A cause links to hotels or to destinations, never both, so one column of numbers serves."""
    levels = scorer.hotels.links.copy(), scorer.destinations.links.copy()
    for links in levels:
        links.resize(len(scorer.causes), max(each.shape[1] for each in levels))
    return levels[0] + levels[1]


def _sparse_lists(matrix: sparse.csr_array) -> tuple[pa.ListArray, pa.ListArray]:
    return ragged(matrix.indices, np.diff(matrix.indptr)), ragged(matrix.data, np.diff(matrix.indptr))


def _sparse_matrix(columns: pa.ChunkedArray, values: pa.ChunkedArray, width: int) -> sparse.csr_array:
    starts = np.append(0, np.cumsum(pc.list_value_length(columns).to_numpy()))
    cells = pc.list_flatten(values).to_numpy(), pc.list_flatten(columns).to_numpy(), starts
    return sparse.csr_array(cells, (len(columns), width), copy=True)


def _matrix(rows: pa.ChunkedArray, width: int) -> FloatArray:
    return pc.list_flatten(rows).to_numpy().reshape(len(rows), width)
