"""Analysing the texts that this release's model has not seen."""

from nextstay.database import Queries
from nextstay.night import Night
from nextstay.steps.text import cache, stored_models, texts

SQL = Queries(__file__)
TEXTS_AT_ONCE = 50_000


def analyse(night: Night, shard: int = 0, shards: int = 1) -> str:
    database, model_id = night.database, stored_models.required(night)["model_id"]
    part = {"release_id": night.release_id, "model_id": model_id, "shard": shard, "shards": shards}
    unseen = database.frame(SQL["unseen"], **part)["record_id"]
    for start in range(0, len(unseen), TEXTS_AT_ONCE):
        reviews = texts.read_texts(database, unseen.iloc[start : start + TEXTS_AT_ONCE])
        analysis = stored_models.load(night, model_id).analyse(reviews)
        cache.store(database, model_id, reviews["text_hash"], analysis, is_learnt=False)
    return f"{len(unseen):,} new texts"
