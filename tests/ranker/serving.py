"""Serving a night without running the whole DAG."""

import pandas as pd

from nextstay.steps import ranker


def serve(night, shards=1):
    """Run the ranker's steps, and point `recs` at the night."""
    note = ranker.train(night)
    for shard in range(shards):
        if night.bare_history.n_guests:
            ranker.list_hotels(night, shard, shards)
    night.database.execute("update nextstay_state.pointer set release_id = %(id)s", id=night.release_id)
    return note


def recommend(database, guest_id=None, **arguments):
    """The rows of recs.recommend, as a frame."""
    named = "".join(f", {name} => %({name})s" for name in arguments)
    return pd.DataFrame(
        database.rows(f"select * from recs.recommend(%(id)s{named})", id=guest_id, **arguments)
    )
