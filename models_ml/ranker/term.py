"""A term of the score: a row for the guest times a column for the hotel or destination."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

from models_ml.arrays import FloatArray, IntArray

Matrix: TypeAlias = FloatArray | sparse.csr_array
Weights: TypeAlias = Mapping[str, float]


class Feature(NamedTuple):
    """What one weight multiplies. A reason's feature has a floor of 0, or the reason could be false."""

    name: str
    values: Matrix
    prior: float = 0
    floor: float = -np.inf


@dataclass(frozen=True)
class Term:
    """Each side has a row for each guest or option. One side is a weighted sum of features."""

    name: str
    guests: Matrix | list[Feature]
    options: Matrix | list[Feature]

    @property
    def features(self) -> dict[str, Feature]:
        side = self.guests if isinstance(self.guests, list) else self.options
        return {f"{self.name}.{feature.name}": feature for feature in side}

    def sides(self, values: Matrix) -> tuple[Matrix, Matrix]:
        """The guests' and the options' matrices, with `values` in place of the features."""
        guests, options = (values if isinstance(side, list) else side for side in (self.guests, self.options))
        return _as_matrix(guests), _as_matrix(options)

    def weighed(self, weights: Weights) -> tuple[Matrix, Matrix]:
        first, *rest = (weights.get(key, each.prior) * each.values for key, each in self.features.items())
        return self.sides(sum(rest, first))

    def columns(self, guests: IntArray, options: IntArray) -> dict[str, FloatArray]:
        """Each feature's value for each pair of a guest and an option."""
        return {
            key: pairwise(*self.sides(each.values), guests, options) for key, each in self.features.items()
        }


def pairwise(left: Matrix, right: Matrix, rows: IntArray, columns: IntArray) -> FloatArray:
    """Chosen cells of `left @ right.T`."""
    if not len(rows):
        return np.zeros(0, np.float32)
    if sparse.issparse(left):
        product = sparse.csr_array(left @ right.T)
        product.sort_indices()
        return product[rows, columns].astype(np.float32)
    return np.einsum("ij,ij->i", np.take(left, rows, 0), np.take(right, columns, 0))


def _as_matrix(side: Matrix) -> Matrix:
    return (side[:, None] if side.ndim == 1 else side).astype(np.float32, copy=False)
