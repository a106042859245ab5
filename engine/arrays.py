"""Array types, and the array helpers that several subjects share."""

from collections import defaultdict
from itertools import count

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


class RowNumbers:
    """Numbers rows in the order in which they are first met."""

    def __init__(self) -> None:
        self._numbers: defaultdict[bytes, int] = defaultdict(count().__next__)

    def __len__(self) -> int:
        return len(self._numbers)

    def of(self, rows: Bytes) -> Ints:
        return np.fromiter(map(self._numbers.__getitem__, row_keys(rows)), np.int64, len(rows))

    def rows(self, width: int) -> Bytes:
        return np.frombuffer(b"".join(self._numbers), np.uint8).reshape(len(self), width)


def first_met(numbers: Ints, known: int = 0) -> Ints:
    """Where each new one of such numbers first stands, if that many were known before."""
    highest_yet = np.maximum.accumulate(np.r_[known - 1, numbers])
    return np.flatnonzero(highest_yet[1:] > highest_yet[:-1])


def distinct_rows(rows: Bytes) -> tuple[Ints, Ints]:
    """Where each distinct row first stands, and each row's number among those."""
    numbers = RowNumbers().of(rows)
    return first_met(numbers), numbers


def draw(probabilities: Floats, rng: "np.random.Generator") -> Ints:
    """One column per row, by that row's probabilities."""
    cumulative = probabilities.cumsum(axis=1)
    return (cumulative <= rng.random((len(cumulative), 1)) * cumulative[:, -1:]).sum(axis=1)


def sums_by(groups: Ints, values: Floats, least: int = 0) -> Floats:
    """The values added up by group number, for at least that many groups."""
    return np.bincount(groups, values, least).astype(float, copy=False)
