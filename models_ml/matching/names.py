"""What a hotel's name says, and how two names are related.

A name is a title and then, after the town or the kind of lodging, a branch: in "Hampton Inn New York Empire"
the title is "Hampton" and the branch is "Empire". Its telling words are all but the town and the kind.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from enum import IntEnum
from itertools import dropwhile, pairwise, takewhile
from typing import NamedTuple

from models_ml.matching.words import COMPASS, Place, Street, plain, words

KINDS = frozenset(
    [
        "aparthotel", "apartments", "bnb", "casino", "hostal", "hostel", "hotel", "house", "inn", "lodge",
        "motel", "pension", "pousada", "resort", "spa", "studio", "suites", "tower",
    ]
)  # fmt: skip
"""Words for a kind of lodging, which sites add and drop at will."""
SYNONYMS = {
    "albergo": "hotel", "apartamentos": "apartments", "apartaments": "apartments", "apartment": "apartments",
    "appartements": "apartments", "auberge": "inn", "gasthof": "inn", "guesthouse": "house",
    "hotels": "hotel", "pensao": "pension", "pensione": "pension", "suite": "suites", "towers": "tower",
}  # fmt: skip
QUALIFIERS = {"guest", "plus"}
"""They come and go before a kind and after a brand: "Guest Suites", "Best Western Plus"."""
BED_AND_BREAKFAST = re.compile(r"\bb(?:ed)? ?(?:&|and) ?b(?:reakfast)?\b")

SISTER_BRANDS = frozenset(
    ["annex", "budget", "express", "garden", "grand", "jw", "place", "regency", "select", "styles"]
)
"""Words by which a chain tells its houses apart: a Holiday Inn is not a Holiday Inn Express."""

QUARTERS = COMPASS | {"airport", "area", "center", "central", "city", "downtown", "international", "near"}
"""Parts of any town, each with room for several branches: "Airport", "Airport North", "Airport South"."""

# ", a Kimpton Hotel" and "by Hilton" name the owner, which changes more often than the hotel's name.
OWNER = re.compile(r"[,-] *an? .+ (?:hotel|resort)$|(?<=\w) +an? .+ (?:hotel|resort)$|\bby (?!the\b)\w+")

CLOSE = 0.6
"""The similarity of a name to itself with a word or two added."""
MINOR = 0.25
"""The weight of a word for a kind of lodging or for the hotel's own town, against 1 to 2 for the others."""
RARE = 0.002
"""The largest share of hotels that a rare word names. A small catalogue cannot show a word to be rare."""


class Relation(IntEnum):
    """How two names are related, the closest first."""

    SAME = 0
    SAME_TELLING_WORDS = 1
    ONE_SAYS_MORE = 2
    """One has telling words that the other lacks, or one is an inn and the other a motel."""
    CONTRADICT = 3
    """Each has a telling word that the other lacks, they share only a kind, or they name sister brands."""


class Likeness(NamedTuple):
    similarity: float
    """The cosine of the names' weighted words."""
    relation: Relation
    is_one_chain: bool
    """The titles begin with the same word."""
    share_branch: bool
    """They are of one chain, and have a word of a branch in common."""
    is_distinctive: bool
    """They share more than a chain's or a district's name: a rare title, or a chain and its branch."""
    is_verbatim: bool
    """One name begins with the other, word for word."""
    longer: int
    """Which name, 0 or 1, is the other with telling words added; -1 if neither."""


@dataclass(frozen=True, slots=True)
class Name:
    written: list[str]
    words: frozenset[str]
    owner: frozenset[str]
    town: frozenset[str]
    road: frozenset[str]
    title: list[str]
    branch: frozenset[str]


class Names:
    """The names of all hotels, by row. How much a word tells depends on how many of them have it."""

    def __init__(
        self, texts: Iterable[str], sources: Iterable[str], places: Sequence[Place], streets: Sequence[Street]
    ) -> None:
        texts = [plain(text) for text in texts]
        spelt = [_spelt(text) for text in texts]
        vocabulary = {word for name in spelt for word in name if word.isalpha()}
        self.names = [
            _parsed(text, _compounded(name, vocabulary), place, street)
            for text, name, place, street in zip(texts, spelt, places, streets, strict=True)
        ]
        counts = Counter(word for name in self.names for word in name.words)
        # Smoothed, so that in a handful of hotels a shared word does not look common.
        commonest = math.log(len(texts) + 40)
        self.weights = {word: 2 - math.log(count) / commonest for word, count in counts.items()}

        listed = list(zip(self.names, sources, strict=True))
        in_town = Counter((source, name.town, word) for name, source in listed for word in name.words)
        self.rare = [
            {w for w in name.title if counts[w] <= RARE * len(texts) and in_town[source, name.town, w] == 1}
            for name, source in listed
        ]

    def compare(self, first: int, second: int) -> Likeness:
        a, b = self.names[first], self.names[second]
        towns = a.town | b.town
        minor = KINDS | towns
        ours, theirs = _read_beside(a, b, minor), _read_beside(b, a, minor)
        shared, only_ours, only_theirs = ours & theirs, ours - theirs, theirs - ours
        we_add, they_add = bool(only_ours - minor), bool(only_theirs - minor)

        if ours == theirs:
            relation = Relation.SAME
        elif (we_add and they_add) or shared <= KINDS or (ours ^ theirs) & SISTER_BRANDS:
            relation = Relation.CONTRADICT
        elif we_add or they_add or (only_ours & KINDS and only_theirs & KINDS):
            relation = Relation.ONE_SAYS_MORE
        else:
            relation = Relation.SAME_TELLING_WORDS

        def size(some: Set[str]) -> float:
            return math.fsum(MINOR if word in minor else self.weights[word] for word in some)

        similarity = size(shared) / (math.sqrt(size(ours) * size(theirs)) or 1)
        is_one_chain = bool(a.title) and a.title[:1] == b.title[:1]
        branch = (a.branch | b.branch) - minor
        share_branch = is_one_chain and bool(branch & shared)
        return Likeness(
            similarity,
            relation,
            is_one_chain,
            share_branch,
            is_distinctive=(share_branch and not branch <= QUARTERS)
            or (similarity >= CLOSE and bool(self.rare[first] & self.rare[second])),
            is_verbatim=all(x == y for x, y in zip(a.written, b.written, strict=False)),
            longer=0 if we_add and only_theirs <= towns else 1 if they_add and only_ours <= towns else -1,
        )


def _read_beside(name: Name, other: Name, minor: Set[str]) -> frozenset[str]:
    """A name's words, with those of its owner and its road that the other name has too.

    A branch often goes by its road, but neighbours do too, so the road counts only within one chain.
    """
    said = name.words | name.owner & other.words
    return said | name.road & other.words if said & (other.words | other.owner) - minor else said


def _spelt(text: str) -> list[str]:
    own = BED_AND_BREAKFAST.sub("bnb", OWNER.sub(" ", text))
    spelt = [SYNONYMS.get(word, word) for word in words(own) if word not in QUALIFIERS]
    # The W that begins a name is a brand, not the west.
    return [own[0], *spelt[1:]] if re.match(r"[nesw] ", own) else spelt


def _compounded(parts: list[str], vocabulary: set[str]) -> list[str]:
    """Two words become one where another name writes them as one ("Sea-Tac")."""
    joined: list[str] = []
    for word in parts:
        if joined and joined[-1] + word in vocabulary and KINDS.isdisjoint((joined[-1], word)):
            joined[-1] += word
        else:
            joined.append(word)
    return joined


def _parsed(text: str, spelt: list[str], place: Place, street: Street) -> Name:
    town = place.town | set(place.region.split())
    if any(before in town and word == "city" for before, word in pairwise(spelt)):
        town |= {"city"}

    def is_minor(word: str) -> bool:
        return word in KINDS or word in town

    from_title = list(dropwhile(is_minor, spelt))
    title = list(takewhile(lambda word: not is_minor(word), from_title))
    return Name(
        written=words(text),
        words=frozenset(spelt),
        owner=frozenset(words(" ".join(OWNER.findall(text)))),
        town=town,
        road=frozenset(street.road.split()) - COMPASS,
        title=title,
        branch=frozenset(from_title[len(title) :]) - SISTER_BRANDS,
    )
