"""NNDSVD (Boutsidis and Gallopoulos 2008): a non-negative start for NMF, cut from singular vectors."""

import numpy as np
from scipy import sparse

from models_ml.arrays import FloatArray, IntArray

SPARE_VECTORS = 4
POWER_ITERATIONS = 5


def nndsvd(guests: IntArray, hotels: IntArray, values: FloatArray, n: int) -> tuple[FloatArray, FloatArray]:
    """n factors for each guest and hotel, both numbered from 0 without gaps.

    The method needs a full matrix. Here the missing ratings stand at the mean, since zeros would start
    every prediction near 0.
    """
    left, strengths, right = _svd_of_filled(guests, hotels, values, n)
    guest_factors, hotel_factors = np.zeros((len(left), n)), np.zeros((len(right), n))
    for factor, strength in enumerate(strengths):
        halves = [((sign * left[:, factor]).clip(0), (sign * right[:, factor]).clip(0)) for sign in (1, -1)]
        guest_half, hotel_half = max(halves, key=lambda half: _size(half[0]) * _size(half[1]))
        if guest_half.any() and hotel_half.any():
            # Equal sizes on both sides let one learning rate serve both, however many guests a hotel has.
            balance = np.sqrt(_size(hotel_half) / _size(guest_half))
            guest_factors[:, factor] = np.sqrt(strength) * guest_half * balance
            hotel_factors[:, factor] = np.sqrt(strength) * hotel_half / balance
    return guest_factors, hotel_factors


def _size(vector: FloatArray) -> float:
    return float(np.sqrt(np.mean(vector**2)))


def _svd_of_filled(
    guests: IntArray, hotels: IntArray, values: FloatArray, n: int
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """By subspace iteration. The filled matrix is a constant plus a sparse one, and is never built."""
    mean = values.mean()
    deviations = sparse.csr_array((values - mean, (guests, hotels)))

    def times(matrix: sparse.sparray, vectors: FloatArray) -> FloatArray:
        return matrix @ vectors + mean * vectors.sum(axis=0)

    basis = np.random.default_rng(0).normal(size=(deviations.shape[1], n + SPARE_VECTORS))
    for _ in range(POWER_ITERATIONS):
        basis = np.linalg.qr(times(deviations.T, times(deviations, basis))).Q
    left, strengths, rotation = np.linalg.svd(times(deviations, basis), full_matrices=False)
    return left[:, :n], strengths[:n], basis @ rotation[:n].T
