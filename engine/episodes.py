"""An agent's seeded plays."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Bools, Bytes, Floats, Ints, draw, row_keys
from engine.grids.board import Outcome
from engine.grids.layout import OUTCOME
from engine.grids.runners import make_runner
from engine.grids.table import Table
from engine.grids.world import World
from engine.policy import Observations, Policy

_SIDE_BY_SIDE = 1000


@dataclass(eq=False)
class Episodes:
    """Steps end to end: episode i is `bounds[i]:bounds[i + 1]`. States are numbers into `rows`."""

    rows: Bytes
    states: Ints
    actions: Ints
    next_states: Ints
    probabilities: Floats  # what the agent drew each action from
    bounds: Ints

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.bounds)

    @property
    def outcomes(self) -> Bytes:
        """RUNNING marks an episode that ran out of steps."""
        return self.rows[self.next_states[self.bounds[1:] - 1], OUTCOME]

    @property
    def success_rate(self) -> float:
        return float(np.mean(self.outcomes == Outcome.SUCCESS))


Choose = Callable[[Ints, Ints, int], Floats]
Advance = Callable[[Ints, Ints, Ints, int], tuple[Ints, Bools]]


def _walk(
    states: Ints, choose: Choose, advance: Advance, rng: np.random.Generator
) -> tuple[Ints, Ints, Ints, Floats, Ints]:
    going = np.arange(len(states))
    log: list[tuple[Ints, Ints, Ints, Ints, Floats]] = []
    while len(going):
        probabilities = choose(going, states, len(log))
        actions = draw(probabilities, rng)
        after, over = advance(going, states, actions, len(log))
        log.append((going, states, actions, after, probabilities))
        going, states = going[~over], after[~over]
    episode, before, actions, after, probabilities = map(np.concatenate, zip(*log, strict=True))
    order = episode.argsort(kind="stable")
    return before[order], actions[order], after[order], probabilities[order], np.bincount(episode)


def play_table(
    table: Table, policy: Policy | Floats, starts: Ints, rng: np.random.Generator
) -> Episodes:
    """One episode from each start. A policy without memory may be given as its table."""

    def choose(going: Ints, states: Ints, step: int) -> Floats:
        if isinstance(policy, np.ndarray):
            return policy[states]
        return policy.probabilities(Observations(table.layout, table.rows[states], going, step))

    def advance(going: Ints, states: Ints, actions: Ints, step: int) -> tuple[Ints, Bools]:
        after = table.successors[states, actions]
        return after, ~table.running[after] | (step + 1 >= table.layout.step_limit)

    states, actions, after, probabilities, lengths = _walk(starts, choose, advance, rng)
    return Episodes(table.rows, states, actions, after, probabilities, np.r_[0, lengths.cumsum()])


def play_world(world: World, policy: Policy, count: int, rng: np.random.Generator) -> Episodes:
    """Episodes in a world that is not listed: only the states visited are numbered."""
    runner = make_runner(world, min(count, _SIDE_BY_SIDE), rng)
    numbers: dict[bytes, int] = {}

    def number(rows: Bytes) -> Ints:
        return np.array([numbers.setdefault(key, len(numbers)) for key in row_keys(rows)])

    def choose(going: Ints, states: Ints, step: int) -> Floats:
        return policy.probabilities(Observations(world.layout, runner.rows[going], going, step))

    def advance(going: Ints, states: Ints, actions: Ints, step: int) -> tuple[Ints, Bools]:
        rows, _, over = runner.step(going, actions)
        return number(rows), over

    runs = []
    for played in range(0, count, _SIDE_BY_SIDE):
        slots = np.arange(min(count - played, _SIDE_BY_SIDE))
        if played:
            runner.reset(slots)
        runs.append(_walk(number(runner.rows[slots]), choose, advance, rng))
    states, actions, after, probabilities, lengths = map(np.concatenate, zip(*runs, strict=True))
    rows = np.frombuffer(b"".join(numbers), np.uint8).reshape(len(numbers), -1)
    return Episodes(rows, states, actions, after, probabilities, np.r_[0, lengths.cumsum()])
