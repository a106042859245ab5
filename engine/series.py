"""Sums over the steps of a walk."""

from typing import Any

import numpy as np

from engine.arrays import Floats

_NEGLIGIBLE = 1e-14
_SETTLED = 1e-12
_BLOCK = 12  # a multiple of the short periods that a walk may have


def accumulate(matrix: Any, first: Floats, terms: int) -> Floats:
    """first + matrix @ first + matrix @ matrix @ first + ..., to that many terms."""

    def add_up(term: Floats, count: int) -> tuple[Floats, Floats]:
        total = np.zeros_like(term)
        for _ in range(count):
            total += term
            term = matrix @ term
        return total, term

    blocks, odd = divmod(terms, _BLOCK)
    total, term = add_up(first, odd)
    leading = np.zeros_like(term)  # the first term of every block; the others follow from their sum
    for blocks_left in range(blocks, 0, -1):
        size = np.abs(term).sum()
        if size < _NEGLIGIBLE:
            break
        following = term
        for _ in range(_BLOCK):
            following = matrix @ following
        ratio = np.abs(following).sum() / size
        if np.abs(following - ratio * term).sum() < _SETTLED * size:
            # Each further block is the one before, scaled.
            leading += term * (ratio ** np.arange(blocks_left)).sum()
            break
        leading += term
        term = following
    return total + add_up(leading, _BLOCK)[0]
