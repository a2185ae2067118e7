"""The sets of hotels that have been found to be one."""

from collections.abc import Collection

Pair = tuple[int, int]


class Groups:
    """Evidence alone never joins two hotels that one source tells apart."""

    def __init__(self, sources: list[str], same: Collection[Pair], different: Collection[Pair]) -> None:
        self.sources = sources
        self.oldest = list(range(len(sources)))
        self.members = [[hotel] for hotel in self.oldest]
        self.different = {frozenset(pair) for pair in different}
        for pair in same:
            self.join(*pair)

    def are_one(self, first: int, second: int) -> bool:
        return self.oldest[first] == self.oldest[second]

    def claims(self, first: int, second: int) -> list[tuple[int, str]]:
        """A hotel has room for one partner in each other source. A pair claims that room on both sides."""
        return [(first, self.sources[second]), (second, self.sources[first])]

    def has_room(self, hotel: int, source: str) -> bool:
        return all(self.sources[member] != source for member in self.members[self.oldest[hotel]])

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
