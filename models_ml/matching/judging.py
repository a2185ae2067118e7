"""What the evidence on a pair says, before its rivals are heard."""

from collections.abc import Callable, Collection, Iterable, Mapping

import numpy as np
import pandas as pd

from models_ml.matching.names import Relation
from models_ml.matching.pairs import NEXT_DOOR_KM
from models_ml.matching.words import plain, road_pattern

ReviewsOf = Callable[[Collection[int]], Mapping[int, Iterable[str]]]
"""The texts of the reviews of some hotels, by row. A hotel with none may be left out."""

LIKELY = 0.5
SAME_SPELLING = 0.9
APART_KM = 1.0
OTHER_TOWN_KM = 25.0


def judged(pairs: pd.DataFrame, reviews_of: ReviewsOf) -> pd.DataFrame:
    """The pairs that could be one hotel, with their verdicts.

    tier: lower tiers choose their partners first. Missing if something speaks against the pair.
    doubt: why it cannot be merged, or nothing.
    is_located: the hotels share an address or a spot.
    is_road_named: one has no address, and its guests name the other's road.
    """
    is_next_door, at_one_address = pairs["km"] < NEXT_DOOR_KM, pairs["same_address"] > 0
    is_respelt = at_one_address & (pairs["spelling"] >= SAME_SPELLING)
    relation = pairs["relation"].mask(is_respelt, pairs["relation"].clip(upper=Relation.ONE_SAYS_MORE))
    is_other_town = (pairs["same_town"] < 0) | (pairs["same_region"] < 0)
    # Many towns have a 100 Main Street.
    is_near = (pairs["km"] < APART_KM) | at_one_address & ~is_other_town
    is_located = is_next_door | at_one_address
    is_elsewhere = (pairs["km"] > OTHER_TOWN_KM) | (pairs["same_country"] < 0) & ~is_near
    misplaced = {
        "they are over a kilometre apart": pairs["km"].notna() & ~is_near,
        # A hotel on a corner has two addresses, but so have a hotel and its sister next door.
        "the addresses differ": (pairs["same_address"] < 0)
        & ~(is_next_door & (relation < Relation.ONE_SAYS_MORE)),
        "the destinations differ": is_other_town & ~is_near,
    }
    is_out = np.any([*misplaced.values(), relation == Relation.CONTRADICT], axis=0)
    is_alike = pairs["similarity"] >= LIKELY
    is_likely = is_alike | at_one_address & is_near | is_next_door & (pairs["spelling"] >= SAME_SPELLING)
    siblings = pairs[is_alike & pairs["is_one_chain"] & ~is_out & ~is_located]
    is_road_named = pairs.index.isin(_with_road_named(siblings, reviews_of))

    # Any one of these signs is common between two branches of a chain as well.
    signs = np.sum([pairs["longer"] >= 0, pairs["is_distinctive"], is_road_named], axis=0)
    is_one_branch = (signs >= 2) | at_one_address | is_next_door & pairs["is_one_chain"]
    doubts = misplaced | {
        "the names differ": (relation == Relation.CONTRADICT) | ~is_alike & ~is_respelt,
        "one name may be that of a branch": (relation == Relation.ONE_SAYS_MORE) & ~is_one_branch,
    }
    is_favoured = pairs["is_verbatim"].where(relation < Relation.ONE_SAYS_MORE, pairs["is_one_chain"])
    verdicts = pairs.assign(
        tier=np.where(is_out, np.nan, 4 * relation + 2 * ~is_located + ~is_favoured),
        doubt=np.select(list(doubts.values()), list(doubts), ""),
        is_located=is_located,
        is_road_named=is_road_named,
    )
    return verdicts[is_likely & ~is_elsewhere]


def _with_road_named(pairs: pd.DataFrame, reviews_of: ReviewsOf) -> list[int]:
    """A file of reviews seldom has the hotel's address, but its guests often name the road.

    Reviews are read only for hotels whose names leave a doubt.
    """
    unsure = pairs.loc[pairs["relation"] == Relation.ONE_SAYS_MORE, ["first", "second"]].to_numpy().ravel()
    pairs = pairs[pairs["first"].isin(unsure) | pairs["second"].isin(unsure)]
    pairs = pairs[(pairs["first_road"] == "") != (pairs["second_road"] == "")]
    unaddressed = pairs["first"].where(pairs["first_road"] == "", pairs["second"]).tolist()
    reviews = reviews_of(set(unaddressed)) if unaddressed else {}
    texts = {hotel: plain("\n".join(own)) for hotel, own in reviews.items()}
    asked = zip(pairs.index, unaddressed, pairs["first_road"] + pairs["second_road"], strict=True)
    return [row for row, hotel, road in asked if road_pattern(road).search(texts.get(hotel, ""))]
