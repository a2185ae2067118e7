from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from models_ml.ranker.audience import Audience
from models_ml.ranker.evidence import Evidence
from models_ml.ranker.hallmarks import Hallmarks
from models_ml.ranker.model import Ranker
from models_ml.ranker.wording import describe_causes
from tests.ranker.sites import site

SITE = site()
STAYS = SITE.stays
ROOFTOP = int(STAYS.loc[STAYS["rating"] >= 4, "hotel"].mode()[0])
INFESTED = int(STAYS.loc[STAYS["rating"] <= 2, "hotel"].mode()[0])
ELSEWHERE = int(STAYS.index[~STAYS["hotel"].isin([ROOFTOP, INFESTED]) & (STAYS["rating"] == 5)][0])
WRITER = np.array([STAYS.loc[ELSEWHERE, "guest"]])


@pytest.fixture(scope="module")
def spoken():
    """One hotel is known for its rooftop and one for bedbugs. A review of a third mentions both."""
    uses = np.c_[
        STAYS["hotel"] == ROOFTOP, (STAYS["hotel"] == INFESTED) & (STAYS["rating"] <= 2), STAYS["rating"] > 0
    ]
    uses[np.flatnonzero(uses[:, 0])[40:], 0] = False
    uses[ELSEWHERE] = True
    text = replace(
        SITE.text, terms=sparse.csr_array(uses, dtype=np.float32), term_words=["rooftop", "bedbugs", "room"]
    )
    return replace(SITE, text=text)


def test_hotels_of_one_chain_are_kin_across_destinations():
    first, second = Hallmarks(Evidence(SITE)).kin.nonzero()
    assert len(first) > 60
    assert set(abs(first - second)) == {20, 40}


def test_a_guests_word_leads_to_the_hotel_known_for_it_unless_it_is_common_or_a_complaint(spoken):
    evidence = Evidence(spoken)
    hallmarks = Hallmarks(evidence)
    _, your_words = hallmarks.terms(Audience.of_guests(evidence, WRITER))
    guests, hotels = your_words.weighed({})

    assert set(zip(*hallmarks.marks.nonzero(), strict=True)) == {(ROOFTOP, 0), (INFESTED, 1)}
    assert np.flatnonzero((guests @ hotels.T).toarray()).tolist() == [ROOFTOP]


def test_a_reason_quotes_the_word_unless_it_is_not_to_be_shown(spoken):
    ranker = Ranker(quarters=1).fit(spoken)
    causes = describe_causes(ranker.evidence_, ranker.scorer_, ["rooftop", None, "room"])
    claims = causes.loc[causes["factor"] == "your_words", "claim"]

    assert claims.iloc[0] == "guests often mention “rooftop”, which you wrote about"
    assert claims.isna().tolist() == [False, True, False]
