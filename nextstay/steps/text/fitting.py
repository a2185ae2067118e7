"""Choosing this release's text model: a stored one that still serves, or else a new one."""

import hashlib
import json
import pickle
from importlib.resources import files
from typing import TYPE_CHECKING

import pandas as pd

from models_ml.recommender import Unsupported
from nextstay.database import Queries
from nextstay.errors import NextstayError
from nextstay.night import Night
from nextstay.settings.text import TextSettings
from nextstay.steps.text import cache, stored_models, texts

if TYPE_CHECKING:
    from models_ml.text.model import TextModel

SQL = Queries(__file__)
MOST_REVIEWS = 250_000
"""A model learns from the newest so many, which bounds its memory. The rest are analysed like new ones."""
STALE_DAYS = 30
MOST_GROWTH = 1.25
LEAST_LEFT = 0.95
"""A model is refitted once less than this share of what it learnt from is still in the data."""


def fit(night: Night) -> str:
    stays, day = texts.written(night), night.backtest_day
    if stays.empty:
        raise Unsupported(stored_models.NO_TEXT)
    past = stays[stays["day"] < pd.Timestamp(day)] if day else stays
    facts = {
        "release_id": night.release_id,
        "recipe": _recipe(night.settings.text),
        "day": day,
        "known": len(past),
    }
    rules = {"stale_days": STALE_DAYS, "most_growth": MOST_GROWTH, "least_left": LEAST_LEFT}
    if stored := night.database.rows(SQL["reusable"], **facts, **rules):
        night.database.execute(SQL["use"], release_id=night.release_id, model_id=stored[0]["model_id"])
        return f"kept the text model of release {stored[0]['fitted_release_id']}; {stored[0]['note']}"

    model = unfitted(night.settings.text)
    newest = past.sort_values("day", kind="stable", na_position="first").tail(MOST_REVIEWS)
    reviews = texts.reviews(night, newest.sort_index())
    analysis = model.fit_analyse(reviews, night.bare_history)
    note, last_day = _note(model), reviews["day"].max()
    model_id = night.database.value(
        SQL["store"],
        **facts,
        last_day=None if pd.isna(last_day) else last_day.date(),
        learnt=reviews["text_hash"].nunique(),
        note=note,
        aspects=list(model.aspects),
        topic_words=json.dumps(model.topic_words),
        term_words=json.dumps(model.terms_.words_),
        dimensions=analysis.vectors.shape[1],
        content=pickle.dumps(model),
    )
    # One transaction, so that no release uses a model whose out-of-fold polarities are missing.
    use = night.database.render(SQL["use"], release_id=night.release_id, model_id=model_id)
    cache.store(night.database, model_id, reviews["text_hash"], analysis, is_learnt=True, first=use)
    return f"learnt from {len(reviews):,} texts; {note}"


def unfitted(settings: TextSettings) -> "TextModel":
    from models_ml.text.aspects import DEFAULT_ASPECTS
    from models_ml.text.lexicon import LexiconSentiment
    from models_ml.text.model import TextModel
    from models_ml.text.tweets import TweetSentiment, read_tweets

    aspects = {name: cues for name, cues in {**DEFAULT_ASPECTS, **settings.aspects}.items() if cues}
    model = TextModel(aspects, settings.topics)
    if settings.sentiment == "lexicon":
        model.given_sentiment = LexiconSentiment()
    elif settings.sentiment == "tweets" and settings.tweets:
        try:
            model.given_sentiment = TweetSentiment().fit(read_tweets(settings.tweets))
        except ValueError as error:
            raise NextstayError(f"text.tweets: {error}") from error
    return model


def _note(model: "TextModel") -> str:
    from models_ml.text.model import MIN_EACH_CLASS

    note = f"polarity from the {model.sentiment_.source}"
    if model.sentiment_.source == "lexicon" and not model.given_sentiment:
        note += f", as fewer than {MIN_EACH_CLASS} English reviews are rated high or fewer than that low"
    return note


def _recipe(settings: TextSettings) -> str:
    """A digest of all that shapes a model but the reviews: settings, tweets, and the models' own code."""
    digest = hashlib.sha256(settings.model_dump_json(exclude={"drop_keywords", "merge_keywords"}).encode())
    if settings.sentiment == "tweets" and settings.tweets and settings.tweets.is_file():
        digest.update(settings.tweets.read_bytes())
    for source in sorted(files("models_ml.text").iterdir(), key=lambda source: source.name):
        if source.is_file():
            digest.update(source.read_bytes())
    return digest.hexdigest()
