"""The text steps on a real database."""

import json

import numpy as np
import pandas as pd
import pytest

from models_ml.recommender import Unsupported
from nextstay.errors import NextstayError
from nextstay.night import Night
from nextstay.settings import Settings
from nextstay.steps import text
from tests.homes import add_csv, start_night


def run_text(night, shards=1):
    """The steps' messages. Afterwards `recs` shows this release."""
    messages = [text.fit(night), *(text.analyse(night, shard, shards) for shard in range(shards))]
    messages.append(text.summarise(night))
    show(night)
    return messages


def show(night):
    night.database.execute("update nextstay_state.pointer set release_id = %(id)s", id=night.release_id)


def next_night(night, settings=None, days_on=0):
    """A second release of the same stays."""
    night.database.execute(
        """
        update nextstay_state.runs set status = 'published';
        insert into nextstay_state.runs
            (airflow_run_id, runner, settings, models, is_for_publishing, backtest_day, criteria)
        select 'next', runner, settings || %(settings)s, models, true, backtest_day + %(days)s, criteria
        from nextstay_state.runs where release_id = %(id)s;
        """,
        id=night.release_id,
        settings=json.dumps({"text": settings or {}}),
        days=days_on,
    )
    later = Night(night.home, night.database.value("select max(release_id) from nextstay_state.runs"))
    for table in ("hotels", "guests", "stays"):
        night.database.execute(
            f"create temp table copied as select * from nextstay_releases.{table} where release_id = %(id)s;"
            f"update copied set release_id = %(later)s; insert into nextstay_releases.{table} table copied",
            id=night.release_id,
            later=later.release_id,
        )
    return later


@pytest.fixture(scope="module")
def analysed(new_night):
    night = new_night()
    run_text(night)
    return night


@pytest.fixture
def own_analysed(new_home, analysed):
    return Night(new_home(like=analysed.home), analysed.release_id)


def test_the_model_learns_only_from_before_the_backtests_day(analysed):
    learnt = analysed.database.value(
        "select max(reviewed_on) from (select min(reviewed_on) as reviewed_on from nextstay_releases.stays "
        "inner join nextstay_state.text_analyses using (text_hash) where is_learnt "
        "group by text_hash) as texts"
    )
    assert learnt == analysed.backtest_day - pd.Timedelta(days=1)


def test_every_quote_is_part_of_its_review(analysed):
    for view, key in (("review_aspects", "review_id"), ("hotel_aspects", "quote_review_id")):
        rows = analysed.database.frame(
            f"select quote, text from recs.{view} as a inner join recs.reviews as r on a.{key} = r.review_id"
        )
        assert len(rows) > 500
        assert all(quote in review and quote[0].isupper() for quote, review in rows.itertuples(index=False))


def test_hotels_aspects_and_months_add_up_to_their_reviews(analysed):
    frame = analysed.database.frame
    mentions = frame(
        "select hotel_id, aspect from recs.review_aspects inner join recs.reviews using (review_id)"
    )
    aspects = frame("select * from recs.hotel_aspects where mentions > 0").set_index(["hotel_id", "aspect"])
    assert aspects["mentions"].to_dict() == mentions.value_counts().to_dict()
    assert aspects["polarity"].corr(aspects["rating"]) > 0.7

    reviews = frame("select hotel_id, reviewed_on, polarity from recs.reviews")
    expected = reviews.groupby(["hotel_id", reviews["reviewed_on"].dt.to_period("M")])["polarity"].mean()
    months = frame('select polarity from recs.hotel_months order by hotel_id collate "C", month')
    assert months["polarity"].to_numpy() == pytest.approx(expected.to_numpy(), abs=1e-5)


def test_keywords_tell_a_resort_from_a_business_hotel(analysed):
    hotels = analysed.database.frame("select hotel_name, keywords from recs.hotels where review_count > 20")
    at_sea = hotels["keywords"].map(lambda words: bool({"beach", "playground"} & set(words)))
    assert at_sea[hotels["hotel_name"].str.endswith("Resort")].mean() > 0.8
    assert at_sea[hotels["hotel_name"].str.endswith("Suites")].mean() < 0.2


def test_features_follow_the_stays_whatever_their_numbers(own_analysed):
    own_analysed.database.execute("delete from nextstay_releases.stays where stay % 7 = 0")
    stays, features = own_analysed.bare_history.stays, text.features(own_analysed)
    stored = own_analysed.database.frame("select stay, polarity from nextstay_releases.review_polarities")
    expected = stored.set_index("stay")["polarity"].reindex(stays.index)
    pd.testing.assert_series_equal(features.by_stay["polarity"], expected)
    assert (features.vectors.any(1) == stays["is_reviewed"]).all()
    assert features.aspects[~stays["is_reviewed"]].isna().all(axis=None)


def test_shards_and_retries_change_nothing(analysed, night):
    run_text(night, shards=3)
    assert run_text(Night(night.home, night.release_id))[1] == "0 new texts"
    for view in ("review_aspects", "hotel_aspects", "hotels", "guests"):
        query = f"select * from recs.{view} order by 1, 2, 3"
        assert night.database.rows(query) == analysed.database.rows(query)


def test_mlflow_gets_the_model_its_quality_and_its_topics(new_night):
    night = new_night()
    run_text(night)
    (run_id,) = night.tracker.children(night.mlflow_run.run_id)
    metrics = night.tracker.client.get_run(run_id).data.metrics
    assert min(metrics["accuracy"], metrics["later_balanced_accuracy"]) > 0.8
    assert -1 < metrics["coherence"] < 1
    assert {file.path for file in night.tracker.client.list_artifacts(run_id)} == {
        "text_model.pickle",
        "topics.json",
    }


@pytest.mark.parametrize(
    ("change", "is_kept"),
    [
        ({"days_on": 29, "settings": {"drop_keywords": ["beach"]}}, True),
        ({"days_on": 30}, False),
        ({"days_on": -1}, False),
        ({"settings": {"topics": 5}}, False),
    ],
)
def test_a_model_is_kept_until_the_day_or_its_settings_move(own_analysed, change, is_kept):
    assert text.fit(next_night(own_analysed, **change)).startswith("kept") == is_kept


@pytest.mark.parametrize(
    "change",
    [
        "update nextstay_state.text_models set known = known / 1.3",
        "delete from nextstay_releases.stays where release_id = 2 and stay % 10 = 0",
    ],
)
def test_a_model_is_refitted_when_the_data_has_grown_or_been_taken_back(own_analysed, change):
    later = next_night(own_analysed)
    later.database.execute(change)
    assert text.fit(later).startswith("learnt")


def test_a_later_night_analyses_only_new_texts(own_analysed):
    own_analysed.database.execute("update nextstay_state.runs set status = 'published'")
    add_csv(
        own_analysed.home, "hotel_id,date,rating,liked,disliked\nH1,2026-07-01,3,The pool 😀,The breakfast\n"
    )
    later = start_night(own_analysed.home)
    assert run_text(later)[:2] == [
        "kept the text model of release 1; polarity from the reviews",
        "1 new texts",
    ]
    said = later.database.rows(
        "select quote, a.polarity > 0 as is_praise from recs.review_aspects as a "
        "inner join recs.reviews using (review_id) where reviewed_on = '2026-07-01'"
    )
    assert {row["quote"]: row["is_praise"] for row in said} == {"The pool": True, "The breakfast": False}


def test_no_text_emoji_alone_and_a_megabyte_pass_through(own_analysed):
    own_analysed.database.execute("update nextstay_state.runs set status = 'published'")
    reviews = ["", "😀👍", "A dirty and awful room. " * 45_000]
    rows = "".join(f"H1,2026-07-01,{rating},{review}\n" for rating, review in enumerate(reviews, 1))
    add_csv(own_analysed.home, f"hotel_id,date,rating,text\n{rows}")
    run_text(start_night(own_analysed.home))
    judged = own_analysed.database.rows(
        "select language, polarity < 0 as is_negative from recs.reviews "
        "where reviewed_on = '2026-07-01' order by rating"
    )
    assert [tuple(row.values()) for row in judged] == [(None, None), (None, None), ("en", True)]


def test_pruning_drops_only_the_model_that_no_release_uses(own_analysed):
    database = own_analysed.database
    run_text(next_night(own_analysed, {"sentiment": "lexicon"}))
    before = database.value("select count(*) from recs.review_aspects")
    models = "select array_agg(distinct model_id) from nextstay_state.text_analyses"
    text.prune(database)
    assert database.value(models) == [1, 2]
    database.execute("delete from nextstay_releases.text_versions where release_id = 1")
    text.prune(database)
    assert database.value(models) == [2]
    assert database.value("select count(*) from recs.review_aspects") == before


def test_tweets_teach_polarity_when_the_settings_say_so(own_analysed, tmp_path):
    tweets = tmp_path / "tweets.csv"
    settings = {"sentiment": "tweets", "tweets": str(tweets)}
    later = next_night(own_analysed, settings)
    with pytest.raises(NextstayError, match=r"text\.tweets: .* is not a readable CSV file"):
        text.fit(later)
    # These tweeters like what guests do not.
    rows = [
        f"{label},1,,,,{word} {'so ' * n}"
        for label, word in ((4, "rude"), (0, "friendly"))
        for n in range(20)
    ]
    tweets.write_text("\n".join(rows))
    assert run_text(later)[0].endswith("polarity from the tweets")
    assert (
        later.database.value("select avg(polarity) from recs.review_aspects where quote like '% rude%'") > 0
    )


def night_with(night, **columns):
    """The made-up night, with columns of every review replaced by SQL expressions."""
    changes = ", ".join(f"{name} = {value}" for name, value in ({"title": "null"} | columns).items())
    night.database.execute(
        f"update nextstay_raw.reviews set {changes};"
        "update nextstay_raw.reviews set text_hash = md5(text)::uuid;"
        "update nextstay_releases.stays set text_hash = reviews.text_hash, rating = reviews.rating "
        "from nextstay_raw.reviews where stays.record_id = reviews.record_id"
    )
    return night


@pytest.mark.parametrize(
    ("review", "language"), [("😀👍", None), ("La chambre était très propre et le personnel aimable", "fr")]
)
def test_a_corpus_with_no_english_keeps_its_ratings_and_gets_no_polarity(night, review, language):
    run_text(night_with(night, text=f"'{review}'"))
    rows = night.database.rows("select distinct language, polarity, rating > 0 as is_rated from recs.reviews")
    assert rows == [{"language": language, "polarity": None, "is_rated": True}]
    assert text.features(night).topics.shape == (len(night.bare_history.stays), 0)


def test_only_five_star_ratings_fall_back_on_the_lexicon_and_say_so(night):
    assert "polarity from the lexicon, as fewer than 100" in run_text(night_with(night, rating=5))[0]
    assert np.ptp(text.features(night).by_stay["polarity"].dropna()) > 1


def test_without_text_hotels_still_have_months_and_sub_ratings(night):
    night_with(night, text="null")
    for step in (text.fit, text.analyse, text.summarise):
        with pytest.raises(Unsupported, match="no review has a text"):
            step(night)
    show(night)
    assert text.features(night) is None
    assert night.database.value("select sum(review_count) from recs.hotel_months") == 4000
    assert night.database.value("select count(distinct aspect) from recs.hotel_aspects where rating > 0") == 5


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"sentiment": "tweets"}, "needs tweets"),
        ({"tweets": "tweets.csv"}, "absolute path"),
        ({"aspects": {"pets": ["a very small dog"]}}, "one word or two"),
    ],
)
def test_faulty_settings_are_named(settings, problem):
    with pytest.raises(NextstayError, match=problem):
        Settings.parse({"text": settings}, "nextstay.toml")
