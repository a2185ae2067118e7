"""Spelling, corrected once for each distinct word (Ebadi 2016, 4.1.2.1)."""

from collections import defaultdict
from collections.abc import Mapping

from rapidfuzz.distance import OSA

from models_ml.text.language import english_words

SHORTEST, LONGEST = 5, 24
COMMONER = 10
"""How many times more guests must use the correction. It spares names and regional spellings."""


class Speller:
    """Moves a word that is in no dictionary to a far commoner one that is a single edit away."""

    def __init__(self, guests_by_word: Mapping[str, int]) -> None:
        self._guests = guests_by_word
        # Two words that are one edit apart are equal once each has lost at most one letter.
        self._by_shortening = defaultdict(list)
        for word in sorted(english_words() & guests_by_word.keys()):
            if guests_by_word[word] >= COMMONER:
                for shortening in _shortenings(word):
                    self._by_shortening[shortening].append(word)

    def correct(self, word: str) -> str:
        if word in english_words() or not (SHORTEST <= len(word) <= LONGEST and word.isalpha()):
            return word
        enough = COMMONER * self._guests.get(word, 1)
        candidates = [
            candidate
            for shortening in _shortenings(word)
            for candidate in self._by_shortening.get(shortening, ())
            if self._guests[candidate] >= enough and OSA.distance(word, candidate) == 1
        ]
        return max(candidates, key=self._guests.__getitem__, default=word)


def _shortenings(word: str) -> list[str]:
    return [word[:place] + word[place + 1 :] for place in range(len(word) + 1)]
