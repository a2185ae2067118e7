"""Which hotels of different sources are one hotel.

A wrong merge mixes two hotels' reviews, so a pair is merged only if nothing speaks against it and neither
hotel has another partner that fits as well. Every other likely pair is listed as doubtful, and left apart.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from models_ml.arrays import BoolArray, IntArray
from models_ml.matching.groups import Groups, Pair
from models_ml.matching.judging import ReviewsOf, judged
from models_ml.matching.names import CLOSE
from models_ml.matching.pairs import evidence

CONTESTED = "another hotel fits as well"


@dataclass(frozen=True)
class Matches:
    """oldest: for each hotel, the row of the oldest hotel that it is one with; its own if there is none.

    pairs: `first` and `second` (rows), `similarity` of the names, `km`, and `doubt`, which says why the pair
        was not merged and is missing if it was. Pairs that the user has settled are left out.
    """

    oldest: IntArray
    pairs: pd.DataFrame


def match(
    hotels: pd.DataFrame,
    same: Collection[Pair] = (),
    different: Collection[Pair] = (),
    earlier: Collection[Pair] = (),
    reviews_of: ReviewsOf = lambda hotels: {},
) -> Matches:
    """Match `hotels`, which come oldest first.

    Their columns are `source`, `name`, `destination`, `country`, `address`, `latitude` and `longitude`.
    `same` and `different` are the user's word, and overrule the evidence. Pairs merged `earlier` stay merged
    for as long as they are likely, so that a newcomer with a like name does not change anyone's id.
    """
    pairs = evidence(hotels)
    pairs = judged(pairs[~_among(pairs, [*same, *different])], reviews_of)
    is_earlier = _among(pairs, earlier)
    pairs.loc[is_earlier, ["tier", "doubt"]] = -1, ""

    # Only a first round shows which hotels are left over, to contest the pairs that it merged.
    sources = hotels["source"].tolist()
    groups, doubts = _settled(pairs, Groups(sources, same, different))
    if contested := _contested_by_leftovers(pairs[~is_earlier], groups):
        pairs.loc[contested, "doubt"] = CONTESTED
        groups, doubts = _settled(pairs, Groups(sources, same, different))

    # A pair is no longer in doubt once either hotel has found its partner in the other's source.
    merged = [row for row, pair in _rows(pairs) if groups.are_one(*pair) and not doubts[row]]
    doubtful = [row for row, pair in _rows(pairs) if not groups.are_one(*pair) and groups.may_join(*pair)]
    pairs = pairs.assign(doubt=pd.Series({row: doubts[row] for row in doubtful}, dtype="str"))
    pairs = pairs.loc[merged + doubtful, ["first", "second", "similarity", "km", "doubt"]]
    return Matches(np.array(groups.oldest), pairs.sort_values(["first", "second"], ignore_index=True))


def _settled(pairs: pd.DataFrame, groups: Groups) -> tuple[Groups, dict[int, str]]:
    """Join the pairs that are beyond doubt, tier by tier. Two claims on a hotel in one tier both fail."""
    doubts = dict(zip(pairs.index.tolist(), pairs["doubt"], strict=True))
    contested: set[tuple[int, str]] = set()
    for _, tier in pairs.groupby("tier"):
        open_pairs = {row: pair for row, pair in _rows(tier) if groups.may_join(*pair)}
        claims = Counter(claim for pair in open_pairs.values() for claim in groups.claims(*pair))
        contested |= {claim for claim, count in claims.items() if count > 1}
        for row, pair in open_pairs.items():
            if not doubts[row] and not contested.isdisjoint(groups.claims(*pair)):
                doubts[row] = CONTESTED
            if not doubts[row] and groups.may_join(*pair):
                groups.join(*pair)
    return groups, doubts


def _contested_by_leftovers(pairs: pd.DataFrame, groups: Groups) -> list[int]:
    """Merged pairs that rest on a short name, which may be short for that of a hotel left over; and those.

    "Quality Inn Phoenix" may be any Quality Inn there. A name with a branch is contested only if guests
    of the hotel left over name the road.
    """
    siblings = pairs[pairs["is_one_chain"] & pairs["tier"].notna()]
    longer_names = siblings[(siblings["longer"] >= 0) & (siblings["similarity"] >= CLOSE)]
    rivals: dict[tuple[int, str], list[int]] = {}
    for (row, pair), longer in zip(_rows(longer_names), longer_names["longer"], strict=True):
        if groups.has_room(*groups.claims(*pair)[longer]):
            rivals.setdefault(groups.claims(*pair)[1 - longer], []).append(row)

    contested = []
    for row, pair in _rows(pairs[~pairs["is_located"]]):
        against = [rival for claim in groups.claims(*pair) for rival in rivals.get(claim, ())]
        if against and groups.are_one(*pair):
            is_vague = not any(pairs.loc[row, ["share_branch", "is_distinctive", "is_road_named"]])
            if is_vague or pairs.loc[against, "is_road_named"].any():
                contested += [row, *against]
    return contested


def _rows(pairs: pd.DataFrame) -> Iterator[tuple[int, Pair]]:
    both = zip(pairs["first"].tolist(), pairs["second"].tolist(), strict=True)
    return zip(pairs.index.tolist(), both, strict=True)


def _among(pairs: pd.DataFrame, listed: Collection[Pair]) -> BoolArray:
    wanted = {(min(pair), max(pair)) for pair in listed}
    return np.array([pair in wanted for _, pair in _rows(pairs)], bool)
