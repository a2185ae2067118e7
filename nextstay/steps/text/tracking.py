"""The text model's run in MLflow."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from models_ml.history import TextFeatures
from nextstay.night import Night
from nextstay.steps.text import stored_models


def log_model(night: Night, stored: dict[str, Any], text: TextFeatures) -> None:
    """Its quality and topics every night, and the model itself on the night that fitted it."""
    from models_ml.text.tweets import TweetSentiment

    model = stored_models.load(night, stored["model_id"])
    parameters = {name: stored[name] for name in ("model_id", "fitted_release_id", "last_day", "learnt")}
    with night.model_run("text", parameters | {"sentiment": model.sentiment_.source}) as run:
        run.log_metrics(model.quality_ | _later_quality(night, text))
        if isinstance(model.sentiment_, TweetSentiment):
            run.log_metrics({"tweet_accuracy": model.sentiment_.validation_["accuracy"]})
        run.log_dict(
            {f"topic {number}": words for number, words in enumerate(model.topic_words)}, "topics.json"
        )
        if stored["fitted_release_id"] == night.release_id:
            with TemporaryDirectory() as folder:
                file = Path(folder, "text_model.pickle")
                file.write_bytes(stored_models.content(night, stored["model_id"]))
                run.client.log_artifact(run.run_id, str(file))


def _later_quality(night: Night, text: TextFeatures) -> dict[str, float]:
    """On the reviews from the backtest's day on."""
    from models_ml.text.experiment import compare_aspects
    from models_ml.text.model import polarity_quality

    history = night.bare_history
    later = history.stays["day"] >= pd.Timestamp(night.backtest_day)
    polarity, ratings = (
        text.by_stay["polarity"][later].to_numpy(),
        history.stays["rating"][later].to_numpy(),
    )
    figures = {f"later_{name}": value for name, value in polarity_quality(polarity, ratings).items()}
    aspects = compare_aspects(text.aspects[later], polarity, history.criteria[later], ratings)
    return figures | {f"later_{aspect}_r": row["aspect_r"] for aspect, row in aspects.iterrows()}
