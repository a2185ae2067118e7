"""Which hotels, and which destinations, the same guests choose."""

import numpy as np
from scipy import sparse

from models_ml.groups import membership
from models_ml.history import UNKNOWN
from models_ml.ranker.audience import DOUBT, Audience
from models_ml.ranker.evidence import Evidence
from models_ml.ranker.links import MAX_SEEDS, off_diagonal, strongest
from models_ml.ranker.term import Feature, Term

MAX_LINKS = 100


def hotel_covisits(evidence: Evidence, audience: Audience) -> list[Term]:
    """The log of one plus a lift: what a mixture of popularity and co-visits adds to log popularity."""
    shared = _shared(_baskets(evidence), damping=0.5)
    guests = shared.diagonal() + 1
    follows = strongest(sparse.diags_array(guests**-0.5) @ off_diagonal(shared), MAX_LINKS)
    links = (100 * follows @ sparse.diags_array(1 / guests)).log1p()
    lift = [Feature("lift", links.T.tocsr(), 0.3, 0)]
    return [
        Term("covisits", audience.fond_seeds, lift),
        Term("poor_stay_covisits", audience.seeds - audience.fond_seeds, lift),
    ]


def destination_covisits(evidence: Evidence, audience: Audience) -> Term:
    places = membership(evidence.destination, evidence.n_destinations).T
    together = off_diagonal(_shared((_baskets(evidence) @ places).sign(), damping=1)).tocoo()
    totals = together.sum(1)
    by_chance = totals[together.row] * totals[together.col] / (totals.sum() + 1e-9)
    links = strongest(together, MAX_LINKS).sign()
    together.data = np.log((together.data + 3) / (by_chance + 3))
    seeds = sparse.diags_array(1 / (audience.choices.sum(1) + DOUBT)) @ audience.choices @ places
    seeds = strongest(seeds, MAX_SEEDS)
    return Term("destination_covisits", seeds, [Feature("lift", (links * together).T.tocsr(), 0.7, 0)])


def _baskets(evidence: Evidence) -> sparse.csr_array:
    """Repeat guests by their latest hotels. The limit keeps one busy account from linking everything."""
    stays = np.flatnonzero(evidence.is_repeat & (evidence.trust == 1))
    guests = np.unique(evidence.guest[stays], return_inverse=True)[1]
    shape = (guests.max(initial=UNKNOWN) + 1, evidence.history.n_hotels)
    freshness = 1 / (1 + evidence.history.ages[stays])
    return strongest(sparse.csr_array((freshness, (guests, evidence.hotel[stays])), shape), MAX_SEEDS).sign()


def _shared(baskets: sparse.csr_array, damping: float) -> sparse.csr_array:
    """How many baskets each pair shares, with large baskets counting for less."""
    return baskets.T.tocsr() @ (sparse.diags_array(baskets.sum(1) ** -damping) @ baskets)
