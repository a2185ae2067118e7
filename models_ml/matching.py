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
from models_ml.hotel_pairs import NEXT_DOOR_KM, Names, evidence

Pair = tuple[int, int]

LIKELY = 0.5
SURE = 0.6
SAME_SPELLING = 0.9
APART_KM = 1.0
OTHER_TOWN_KM = 25.0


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
) -> Matches:
    """Match `hotels`, which come oldest first.

    Their columns are `source`, `name`, `destination`, `country`, `address`, `latitude` and `longitude`.
    `same` and `different` are the user's word, and overrule the evidence. Pairs merged `earlier` stay merged
    for as long as they are likely, so that a newcomer with a like name does not change anyone's id.
    """
    groups = _Groups(hotels["source"].tolist(), different)
    for pair in same:
        groups.join(*pair)
    pairs = evidence(hotels)
    pairs = _judged(pairs[~_among(pairs, [*same, *different])])
    is_earlier = _among(pairs, earlier)
    pairs.loc[is_earlier, ["tier", "doubt"]] = -1, ""

    doubts = pairs["doubt"].to_dict()
    contested: set[tuple[int, str]] = set()
    for _, tier in pairs.groupby("tier"):
        open_pairs = {row: pair for row, pair in _rows(tier) if groups.may_join(*pair)}
        claims = Counter(claim for pair in open_pairs.values() for claim in groups.claims(*pair))
        contested |= {claim for claim, count in claims.items() if count > 1}
        for row, pair in open_pairs.items():
            if not doubts[row] and not contested.isdisjoint(groups.claims(*pair)):
                doubts[row] = "another hotel fits as well"
            if not doubts[row] and groups.may_join(*pair):
                groups.join(*pair)

    # A pair is no longer in doubt once either hotel has found its partner in the other's source.
    merged = [row for row, pair in _rows(pairs) if groups.are_one(*pair) and not doubts[row]]
    doubtful = [
        row
        for row, pair in _rows(pairs[pairs["is_likely"]])
        if not groups.are_one(*pair) and groups.may_join(*pair)
    ]
    pairs = pairs.assign(doubt=pd.Series({row: doubts[row] for row in doubtful}, dtype="str"))
    pairs = pairs.loc[merged + doubtful, ["first", "second", "similarity", "km", "doubt"]]
    return Matches(np.array(groups.oldest), pairs.sort_values(["first", "second"], ignore_index=True))


def _rows(pairs: pd.DataFrame) -> Iterator[tuple[int, Pair]]:
    both = zip(pairs["first"].tolist(), pairs["second"].tolist(), strict=True)
    return zip(pairs.index.tolist(), both, strict=True)


def _among(pairs: pd.DataFrame, listed: Collection[Pair]) -> BoolArray:
    wanted = {(min(pair), max(pair)) for pair in listed}
    return np.array([pair in wanted for _, pair in _rows(pairs)], bool)


def _judged(pairs: pd.DataFrame) -> pd.DataFrame:
    """Add each pair's `tier` (lower tiers choose their partners first), `doubt` and `is_likely`."""
    is_next_door, at_one_address = pairs["km"] < NEXT_DOOR_KM, pairs["same_address"] > 0
    is_respelt = at_one_address & (pairs["spelling"] >= SAME_SPELLING)
    names = pairs["names"].mask(is_respelt, pairs["names"].clip(upper=Names.ONE_SAYS_MORE))
    is_near = (pairs["km"] < APART_KM) | at_one_address
    misplaced = {
        "they are over a kilometre apart": pairs["km"].notna() & ~is_near,
        "the addresses differ": (pairs["same_address"] < 0) & ~is_next_door,
        "the destinations differ": ((pairs["same_town"] < 0) | (pairs["same_region"] < 0)) & ~is_near,
    }
    is_located = is_next_door | at_one_address
    doubts = misplaced | {
        "the names differ": (names == Names.CONTRADICT) | (pairs["similarity"] < SURE) & ~is_respelt,
        "one name may be that of a branch": (names == Names.ONE_SAYS_MORE)
        & ~pairs["is_distinctive"]
        & ~is_located,
    }
    is_out = np.any([*misplaced.values(), names == Names.CONTRADICT], axis=0)
    judged = pairs.assign(
        tier=np.where(is_out, np.nan, 2 * names + ~is_located),
        doubt=np.select(list(doubts.values()), list(doubts), ""),
        is_likely=(pairs["similarity"] >= LIKELY)
        | at_one_address
        | is_next_door & (pairs["spelling"] >= SAME_SPELLING),
    )
    is_elsewhere = (pairs["km"] > OTHER_TOWN_KM) | (pairs["same_country"] < 0) & ~is_near
    return judged[~is_elsewhere & (judged["is_likely"] | judged["tier"].notna())]


class _Groups:
    """Sets of hotels that are one. Evidence alone never joins two hotels that one source tells apart."""

    def __init__(self, sources: list[str], different: Collection[Pair]) -> None:
        self.sources = sources
        self.oldest = list(range(len(sources)))
        self.members = [[hotel] for hotel in self.oldest]
        self.different = {frozenset(pair) for pair in different}

    def are_one(self, first: int, second: int) -> bool:
        return self.oldest[first] == self.oldest[second]

    def claims(self, first: int, second: int) -> list[tuple[int, str]]:
        """A hotel has room for one partner in each other source. A pair claims that room on both sides."""
        return [(first, self.sources[second]), (second, self.sources[first])]

    def may_join(self, first: int, second: int) -> bool:
        ours, theirs = self.members[self.oldest[first]], self.members[self.oldest[second]]
        return ours is theirs or not any(
            self.sources[a] == self.sources[b] or frozenset((a, b)) in self.different
            for a in ours
            for b in theirs
        )

    def join(self, first: int, second: int) -> None:
        older, newer = sorted((self.oldest[first], self.oldest[second]))
        if older != newer:
            self.members[older] += self.members[newer]
            for hotel in self.members[newer]:
                self.oldest[hotel] = older
