from types import SimpleNamespace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from models_ml.history import UNKNOWN
from models_ml.top_n import top_n
from tests.papers.histories import history_of


@given(hotels=st.integers(1, 200), n=st.integers(1, 12), levels=st.integers(1, 500), seed=st.integers(0, 99))
def test_lists_are_those_of_a_full_sort(hotels, n, levels, seed):
    rng = np.random.default_rng(seed)
    history = history_of(
        np.c_[rng.integers(4, size=30), rng.integers(hotels, size=30), np.full(30, 4)], 4, hotels
    )
    history.hotels["is_listed"] = rng.random(hotels) < 0.8
    scores, guests = rng.integers(levels, size=(5, hotels)), np.array([2, UNKNOWN, 0, 2])
    lists = top_n(SimpleNamespace(score=lambda members: scores[members]), history, guests, n)
    for guest, found in zip(guests, lists.hotels, strict=True):
        visited = set(history.stays.query("guest == @guest")["hotel"])
        ranked = np.argsort(-scores[guest], kind="stable")
        allowed = [hotel for hotel in ranked if history.hotels["is_listed"][hotel] and hotel not in visited]
        assert found.tolist() == (allowed + [UNKNOWN] * n)[:n]
