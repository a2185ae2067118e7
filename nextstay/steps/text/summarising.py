"""From each text's analysis to the release's tables: polarities, aspects and keywords."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pyarrow as pa

from models_ml.history import TextFeatures
from models_ml.recommender import Unsupported
from nextstay.database import Queries
from nextstay.night import Night
from nextstay.steps.text import stored_models
from nextstay.steps.text.cache import Analyses
from nextstay.steps.text.tracking import log_model

SQL = Queries(__file__)


def summarise(night: Night) -> str:
    from models_ml.text.hotel_aspects import hotel_aspects

    history, stored = night.bare_history, stored_models.described(night)
    if stored is None:
        # Sub-ratings still describe the hotels.
        unsaid = pd.DataFrame(index=history.stays.index)
        night.write("hotel_aspects", hotel_aspects(history, unsaid, unsaid.to_numpy()))
        raise Unsupported(stored_models.NO_TEXT)

    with ThreadPoolExecutor(1) as postgres:
        quoting = postgres.submit(Analyses, night, stored, "quotabilities")
        keys = {"release_id": night.release_id, "model_id": stored["model_id"]}
        copying = postgres.submit(night.database.execute, SQL["polarities"], **keys)
        text = night.history.text
        assert text is not None
        quotability = quoting.result().matrix("quotabilities", len(stored["aspects"]))
        night.write("hotel_aspects", hotel_aspects(history, text.aspects, quotability))
        _write_keywords(night, stored["model_id"], text)
        log_model(night, stored, text)
        copying.result()
    judged = text.by_stay["polarity"].notna().sum()
    return f"polarity for {judged:,} of {history.stays['is_reviewed'].sum():,} reviews"


def _write_keywords(night: Night, model_id: int, text: TextFeatures) -> None:
    from models_ml.text.keywords import Keywords

    history, settings, model = night.bare_history, night.settings.text, stored_models.load(night, model_id)
    stays, hotels = history.stays, history.hotels
    keywords = Keywords(settings.drop_keywords, settings.merge_keywords)
    keywords.fit(
        text.term_words, model.topics_.term_chances_, text.terms, text.topics, stays["hotel"].to_numpy()
    )
    names = hotels["name"] + " " + hotels["destination_name"].fillna("")
    lists = {
        "guest": keywords.of_guests(stays["guest"].to_numpy(), history.n_guests),
        "hotel": keywords.of_hotels(names, hotels["destination"].to_numpy()),
    }
    for owner, words_of in lists.items():
        table = pa.table({owner: np.arange(len(words_of)), "keywords": words_of})
        night.write(f"{owner}_keywords", table.filter(words_of.value_lengths().to_numpy() > 0))
