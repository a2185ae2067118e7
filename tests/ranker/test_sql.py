"""The functions and views of `recs`, as the read-only role calls them."""

import re

import numpy as np
import pandas as pd
import psycopg2
import pytest

from models_ml.history import UNKNOWN
from nextstay.steps.ranker.training import configured
from tests.ranker.serving import recommend

GUEST = "own:G00001"


@pytest.fixture(scope="module")
def ranker(served):
    return configured(served).fit(served.backtest.past).refresh(served.history)


@pytest.fixture(scope="module")
def hotels(served, recs):
    """By id, in the order of their numbers."""
    return (
        recs.frame("select * from recs.hotels").set_index("hotel_id").loc[served.history.hotels["hotel_id"]]
    )


def number(served, guest_id):
    found = served.database.value(
        "select guest from nextstay_releases.guests where guest_id = %(id)s", id=guest_id
    )
    return UNKNOWN if found is None else found


def whole_list(recs, guest_id, **arguments):
    return recommend(recs, guest_id, n=1000, include_visited=True, **arguments).set_index("hotel_id")


@pytest.mark.parametrize("guest_id", [GUEST, "own:G00002", "own:G00077", "nobody", None])
def test_sql_and_python_agree_on_scores_and_ratings(served, recs, ranker, hotels, guest_id):
    guest, numbers = number(served, guest_id), np.arange(len(hotels))
    pairs = np.full(len(hotels), guest), numbers
    boosts = hotels.index.map({"own:H7": 0.5, "own:H8": -1}).fillna(0)
    listed = whole_list(recs, guest_id).loc[hotels.index]
    predicted = (
        recs.frame("select hotel_id, predict.* from recs.hotels, recs.predict(%(id)s, hotel_id)", id=guest_id)
        .set_index("hotel_id")
        .loc[hotels.index]
    )

    assert listed["score"].tolist() == pytest.approx(
        list(ranker.score(np.array([guest]))[0] + boosts), abs=1e-4
    )
    for answers in (listed, predicted):
        assert answers["expected_rating"].tolist() == pytest.approx(ranker.predict(*pairs), abs=1e-4)
        assert answers["confidence"].tolist() == pytest.approx(ranker.predict_confidence(*pairs), abs=1e-4)
    assert predicted["likely_rating"].tolist() == ranker.predict_median(*pairs).tolist()


def test_recommend_equals_the_nightly_table_for_every_guest(recs):
    columns = "guest_id, rank, hotel_id, destination, score, expected_rating, confidence, reason"
    nightly = recs.frame(f"select {columns} from recs.recommendations order by 1, 2")
    live = recs.frame(f"select {columns} from recs.guests, recs.recommend(guest_id) order by 1, 2")
    assert len(nightly) == 12_000
    pd.testing.assert_frame_equal(live, nightly, check_exact=True)


def test_explain_splits_the_score_into_the_models_own_terms(served, recs, ranker, hotels):
    scorer, guest = ranker.scorer_, number(served, GUEST)
    for hotel_id, score in whole_list(recs, GUEST)["score"][::7].items():
        rows = recs.frame("select * from recs.explain(%(guest)s, %(hotel)s)", guest=GUEST, hotel=hotel_id)
        terms, hotel = rows.set_index("factor")["contribution"], hotels.index.get_loc(hotel_id)
        # The competition is whatever is left, so check it against its own definition.
        leads = scorer.hotels.scores(np.array([guest]), scorer.seeds[[guest]])[:, 0]
        rivalry = np.log(np.exp(leads[scorer.destination == scorer.destination[hotel]]).sum())

        assert terms.sum() == pytest.approx(score, abs=1e-5)
        assert terms["competition"] == pytest.approx(-rivalry, abs=1e-4)
        assert rows["detail"].notna().all()


def admirers(recs, hotel_id):
    return recs.value(
        """
        select count(distinct coalesce(guest_id, review_id)) from recs.reviews
        where hotel_id = %(id)s and rating >= 4 and review_id not in (select review_id from recs.flags)
            and reviewed_on > (select max(reviewed_on) - 365 from recs.reviews)
        """,
        id=hotel_id,
    )


def test_a_boost_is_a_term_of_its_own_and_is_owned_up_to(served, recs):
    assert recs.value("select contribution from recs.explain(null, 'own:H7') where factor = 'boost'") == 0.5
    reasons = whole_list(recs, None)["reason"]
    assert reasons.index[reasons.str.startswith("Promoted")].tolist() == ["own:H7"]
    assert "boosts name no known hotel: own:nowhere" in served.shared["note"]


def test_a_reason_gives_the_largest_personal_term_and_real_figures(recs, hotels):
    personal = 0
    for row in recs.rows("select * from recs.recommendations where guest_id < 'own:G00012' and rank <= 3"):
        terms = recs.frame("select * from recs.explain(%(guest_id)s, %(hotel_id)s)", **row).set_index(
            "factor"
        )
        hotel, reason = hotels.loc[row["hotel_id"]], row["reason"].lower()
        assert reason.endswith(f"{hotel['mean_rating']:.1f} from {hotel['review_count']} reviews")
        for factor in terms.index.intersection(["your_hotels", "your_reviews", "upmarket", "inexpensive"]):
            if terms.loc[factor, "detail"] in reason:
                personal += 1
                rivals = terms.filter(regex="^your_|upmarket|inexpensive", axis=0)["contribution"]
                assert terms.loc[factor, "contribution"] == rivals.max() >= 0.1
        if "liked by" in reason:
            assert terms.loc["popularity", "contribution"] >= 0.1
            assert f"liked by {admirers(recs, row['hotel_id'])} guests" in reason
        if "guests praise" in reason:
            assert terms.loc["rating", "contribution"] >= 0.1
    assert personal > 15


def test_a_strangers_reasons_claim_nothing_about_them(recs):
    listed = whole_list(recs, "nobody")
    assert not listed["is_personalised"].any()
    assert not listed["reason"].str.contains(r"\byou", flags=re.IGNORECASE).any()


def test_filters_narrow_a_list_and_keep_its_scores(recs, hotels):
    everything = whole_list(recs, GUEST)
    visited = recs.frame("select hotel_id from recs.stays where guest_id = %(id)s", id=GUEST)["hotel_id"]
    place = everything.loc[visited[0], "destination"]
    fitting = everything[(everything["destination"] == place) & (hotels["price"][everything.index] <= 150)]
    expected = fitting.drop(visited, errors="ignore")
    narrowed = recommend(
        recs,
        GUEST,
        destination=f" {place.upper()} ",
        max_price=150,
        exclude=[expected.index[0], "unknown"],
        n=4,
    )
    assert narrowed["rank"].tolist() == [1, 2, 3, 4]
    assert narrowed.set_index("hotel_id")["score"].to_dict() == expected["score"][1:5].to_dict()
    first = everything.index[~everything.index.isin(visited)][0]
    assert first not in set(recommend(recs, GUEST, exclude=[first.removeprefix("own:")])["hotel_id"])
    assert set(everything.index) - set(recommend(recs, GUEST, n=1000)["hotel_id"]) == set(visited)


def test_liked_hotels_personalise_a_visitor_toward_their_price(recs, hotels):
    by_price = hotels["price"].sort_values().index
    cheap, dear = (recommend(recs, liked=list(liked)) for liked in (by_price[:3], by_price[-3:]))
    assert cheap["is_personalised"].all()
    assert set(dear["hotel_id"]).isdisjoint(by_price[-3:])
    assert hotels["price"][cheap["hotel_id"]].mean() < 0.8 * hotels["price"][dear["hotel_id"]].mean()


def test_a_priority_lifts_hotels_that_are_strong_on_it(served, recs, hotels):
    history = served.history
    cleanliness = history.criteria["cleanliness"].groupby(history.stays["hotel"]).mean()
    cleanliness.index = hotels.index[cleanliness.index]
    plain, fussy = recommend(recs), recommend(recs, priorities='{"cleanliness": 3}')
    assert cleanliness[fussy["hotel_id"]].mean() > cleanliness[plain["hotel_id"]].mean() + 0.2
    assert (
        f"cleanliness, a priority of yours (rated {cleanliness[fussy['hotel_id'][0]]:.1f})"
        in fussy["reason"][0]
    )


def test_diversity_spreads_a_list_and_keeps_its_best_hotel(recs):
    plain, varied = (recommend(recs, liked=["own:H1"], n=5, diversity=share) for share in (0, 1))
    assert varied["hotel_id"][0] == plain["hotel_id"][0]
    assert varied["hotel_id"].is_unique
    assert varied["destination"].nunique() > plain["destination"].nunique()


def test_a_factor_model_gives_its_own_nightly_list_and_a_stranger_the_rankers(recs):
    nightly = recs.frame(
        "select hotel_id from recs.model_recommendations where guest_id = %(id)s order by rank", id=GUEST
    )
    assert recommend(recs, GUEST, model="als_mrr")["hotel_id"].tolist() == nightly["hotel_id"].tolist()
    assert recommend(recs, model="als_mrr").equals(recommend(recs))


@pytest.mark.parametrize(
    ("argument", "value", "message"),
    [
        ("destination", "Kestirn", "The nearest are: Kestrin"),
        ("destination", "'; drop table x; --", "There is no destination"),
        ("n", 0, "1 to 10000"),
        ("diversity", 2, "0 to 1"),
        ("model", "user_cf", "Choose from: ranker, als_mrr"),
        ("priorities", '{"casino": 1}', "Choose from: cleanliness"),
        ("priorities", '{"value": "high"}', "not a number"),
        ("priorities", "[1]", "not a JSON object"),
        ("liked", ["own:H1"] * 1001, "at most 1000"),
    ],
)
def test_a_bad_argument_is_named_with_a_way_out(recs, argument, value, message):
    with pytest.raises(psycopg2.DataError, match=message) as caught:
        recommend(recs, GUEST, **{argument: value})
    assert caught.value.diag.column_name == argument


def test_an_unknown_hotel_is_refused(recs):
    for function in ("predict", "explain"):
        with pytest.raises(psycopg2.DataError, match="There is no hotel 'own:H0'"):
            recs.rows(f"select * from recs.{function}(null, 'own:H0')")
