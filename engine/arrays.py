"""Array types, and the array helpers that several subjects share."""

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


def row_keys(rows: Bytes) -> list[bytes]:
    """Each row as a dictionary key."""
    if not len(rows):
        return []
    flat = np.ascontiguousarray(rows).reshape(len(rows), -1)
    return flat.view(f"V{flat.shape[1]}").ravel().tolist()


def distinct_rows(rows: Bytes) -> tuple[Ints, Ints]:
    """Where each distinct row first stands, and each row's number among those."""
    numbers: dict[bytes, int] = {}
    inverse = np.array([numbers.setdefault(key, len(numbers)) for key in row_keys(rows)], np.int64)
    return np.unique(inverse, return_index=True)[1], inverse


def draw(probabilities: Floats, rng: "np.random.Generator") -> Ints:
    """One column per row, by that row's probabilities."""
    cumulative = probabilities.cumsum(axis=1)
    return (cumulative <= rng.random((len(cumulative), 1)) * cumulative[:, -1:]).sum(axis=1)


def sums_by(groups: Ints, values: Floats, count: int = 0) -> Floats:
    """The values added up by group number, for at least that many groups."""
    return np.bincount(groups, values, count).astype(float, copy=False)
