"""Every named guest's list, from the same stored numbers that recs.recommend uses."""

import numpy as np
import pyarrow as pa

from models_ml.history import UNKNOWN
from models_ml.ranker.reasons import leading_causes
from models_ml.recommender import Unsupported
from models_ml.threads import in_threads
from models_ml.top_n import Candidates, Lists, batches
from nextstay.database.arrays import ragged
from nextstay.night import Night
from nextstay.steps.ranker.tables import STORED_LENGTH, read_scorer

GUESTS_PER_TABLE = 10_000


def list_hotels(night: Night, shard: int, shards: int) -> str:
    history = night.bare_history
    if not history.n_guests:
        raise Unsupported("no review or booking names its guest")
    guests, scorer = read_scorer(night, shard, shards)
    candidates = Candidates(night.without_withdrawn(history))

    def table(start: int) -> pa.Table:
        rows = np.arange(start, min(start + GUESTS_PER_TABLE, len(guests)))
        lists = Lists.empty(len(rows), STORED_LENGTH)
        for batch in batches(len(rows), history.n_hotels):
            best = candidates.best(scorer.score(rows[batch]), guests[rows[batch]], STORED_LENGTH)
            lists.hotels[batch], lists.scores[batch] = best
        is_filled = lists.hotels != UNKNOWN
        owners, hotels = rows[np.nonzero(is_filled)[0]], lists.hotels[is_filled]
        places = {
            "hotels": hotels,
            "scores": lists.scores[is_filled],
            "hotel_causes": leading_causes(scorer, owners, hotels, of_destination=False),
            "destination_causes": leading_causes(scorer, owners, hotels, of_destination=True),
        }
        columns = {name: ragged(values, is_filled.sum(1)) for name, values in places.items()}
        return pa.table({"guest": guests[rows], **columns})

    if len(guests):
        night.write(
            "ranker_lists",
            pa.concat_tables(in_threads(table, range(0, len(guests), GUESTS_PER_TABLE))),
            shard=shard,
        )
    return f"lists for {len(guests):,} guests"
