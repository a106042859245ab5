"""A world listed in full, so that a step is a look-up."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Bools, Bytes, Floats, Ints, row_keys
from engine.errors import UserError
from engine.grids.board import ACTION_COUNT, Board, Outcome
from engine.grids.layout import OUTCOME, Layout

MAX_STATES = 600_000
MAX_BYTES = 128 << 20
UNREACHABLE = -1


class NotListable(UserError):
    """The world cannot be written down as a table."""


@dataclass(eq=False)
class Table:
    """States by number. An ended state leads to itself."""

    layout: Layout
    rows: Bytes
    successors: Ints  # by state and action
    starts: Ints
    start_probabilities: Floats

    def board(self, state: int) -> Board:
        return self.layout.board(self.rows[state])

    @cached_property
    def running(self) -> Bools:
        return self.rows[:, OUTCOME] == Outcome.RUNNING

    @cached_property
    def solved(self) -> Bools:
        return self.rows[:, OUTCOME] == Outcome.SUCCESS

    @cached_property
    def distances(self) -> Ints:
        """The fewest steps from each state to success, or UNREACHABLE."""
        distances = np.where(self.solved, 0, UNREACHABLE)
        waiting = np.flatnonzero(self.running)
        steps = 0
        while True:
            arrives = (distances == steps)[self.successors[waiting]].any(axis=1)
            if not arrives.any():
                return distances
            steps += 1
            distances[waiting[arrives]] = steps
            waiting = waiting[~arrives]


def require_room(states: int, row_bytes: int) -> None:
    limit = min(MAX_STATES, MAX_BYTES // row_bytes)
    if states > limit:
        raise NotListable(
            f"More than {limit:,} states can be reached, too many to list.",
            "Use a smaller environment, or fewer different scenarios.",
        )


def explore(starts: Bytes, step: Callable[[Bytes, Ints], Bytes]) -> tuple[Bytes, Ints]:
    """Every state reachable from distinct starts, which come first, and its successors."""
    numbers = {key: number for number, key in enumerate(row_keys(starts))}
    levels, successors = [], []
    level = starts
    while len(level):
        known = len(numbers)
        leads_to = np.arange(known - len(level), known).repeat(ACTION_COUNT)
        before = level.repeat(ACTION_COUNT, axis=0)
        tried = np.flatnonzero(before[:, OUTCOME] == Outcome.RUNNING)
        after = step(before[tried], tried % ACTION_COUNT)
        changed = (after != before[tried]).any(axis=1)
        after = after[changed]
        found = np.array([numbers.setdefault(k, len(numbers)) for k in row_keys(after)], np.int64)
        require_room(len(numbers), starts.shape[1])
        leads_to[tried[changed]] = found
        levels.append(level)
        successors.append(leads_to)
        found, first = np.unique(found, return_index=True)
        level = after[first[found >= known]]
    return np.concatenate(levels), np.concatenate(successors).reshape(-1, ACTION_COUNT)
