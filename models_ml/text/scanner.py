"""One compiled pass over UTF-8 bytes that finds words and sentences."""

import numba
import numpy as np

from models_ml.arrays import IntArray

LONGEST_SENTENCE = 60
"""In words. Some sites strip all punctuation, and a whole review makes a poor quote."""

_OTHER, _LETTER, _CAPITAL, _DIGIT, _APOSTROPHE, _DOT, _STOP, _CONTINUATION = range(8)
_KINDS = np.full(256, _OTHER, np.uint8)
_KINDS[ord("a") : ord("z") + 1] = _KINDS[0xC3:0xEF] = _LETTER
_KINDS[ord("A") : ord("Z") + 1] = _CAPITAL
_KINDS[ord("0") : ord("9") + 1] = _DIGIT
_KINDS[list(b"!?\n\r")] = _STOP
_KINDS[list(b"'.")] = _APOSTROPHE, _DOT
_KINDS[0x80:0xC0] = _CONTINUATION
# In UTF-8, the characters that start with this byte, C2, EF or F0 are punctuation, symbols and emoji.
_KINDS[0xE2] = _OTHER


@numba.njit(cache=True, nogil=True)
def scan(
    data: IntArray,
    bounds: IntArray,
    letters: IntArray,
    ends: IntArray,
    sentences: IntArray,
    text_sentences: IntArray,
) -> int:
    """Fill the words' `letters` and `ends`, and each sentence's first character, last and end token."""
    size = n_words = n_sentences = 0
    for text in range(len(bounds) - 1):
        stop = bounds[text + 1]
        character, first, last, length = 0, -1, 0, 0
        is_abbreviation = False
        for at in range(bounds[text], stop + 1):
            byte = data[at] if at < stop else 10
            kind = _KINDS[byte]
            following = _KINDS[data[at + 1]] if at + 1 < stop else _OTHER
            in_word = size > ends[n_words]
            if kind == _CONTINUATION:
                letters[size] = byte
                size += in_word
                continue
            character += 1
            if _LETTER <= kind <= _DIGIT or (
                kind == _APOSTROPHE and in_word and _LETTER <= following <= _CAPITAL
            ):
                if not in_word:
                    # "St.", "Mr." and "i.e.", but not "OK." or "it."
                    is_abbreviation = kind == _CAPITAL and following != _CAPITAL
                    first = character - 1 if first < 0 else first
                letters[size] = byte + 32 if kind == _CAPITAL else byte
                size += 1
                last = character
                continue
            if in_word:
                is_abbreviation = (
                    size - ends[n_words] <= 1 + is_abbreviation and _KINDS[data[at - 1]] != _DIGIT
                )
                n_words += 1
                ends[n_words] = size
                length += 1
            is_end = kind == _STOP or (
                kind == _DOT and following != _DIGIT and not (in_word and is_abbreviation)
            )
            if length and (is_end or length == LONGEST_SENTENCE):
                sentences[n_sentences, 0] = first
                sentences[n_sentences, 1] = character if is_end and byte > 32 else last
                sentences[n_sentences, 2] = n_words
                n_sentences += 1
                first, length = -1, 0
        text_sentences[text + 1] = n_sentences
    return n_words
