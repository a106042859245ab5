"""Any Gymnasium environment with discrete actions, and discrete or binned observations."""

import math
from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np
from gymnasium import spaces

from agents.beliefs.tasks.space import Bins, Part, Space, binned
from agents.beliefs.tasks.task import Task
from engine.errors import UserError


def _values(space: Any, observation: Any) -> Iterator[float]:
    if isinstance(space, spaces.Tuple):
        for inner, value in zip(space, observation, strict=True):
            yield from _values(inner, value)
    elif isinstance(space, spaces.Dict):
        for key, inner in space.items():
            yield from _values(inner, observation[key])
    else:
        yield from np.ravel(observation).tolist()


def _ranges(space: Any, name: str) -> Iterator[tuple[int, int] | None]:
    """For each value of an observation, its size and start; None for one that needs bins."""
    match space:
        case spaces.Tuple() | spaces.Dict():
            for inner in space.values() if isinstance(space, spaces.Dict) else space:
                yield from _ranges(inner, name)
        case spaces.Discrete():
            yield int(space.n), int(space.start)
        case spaces.MultiDiscrete():
            yield from zip(space.nvec.ravel().tolist(), space.start.ravel().tolist(), strict=True)
        case spaces.MultiBinary():
            yield from [(2, 0)] * math.prod(space.shape)
        case spaces.Box():
            yield from [None] * math.prod(space.shape)
        case _:
            raise UserError(
                f"{name} has observations of type {type(space).__name__}, which cannot be counted.",
                "Use an environment whose observations are numbers.",
            )


def require_bins(name: str, quantities: int, bins: Bins) -> None:
    if quantities != len(bins):
        raise UserError(
            f"{name} observes {quantities} continuous quantities, and --bins has edges "
            f"for {len(bins)}.",
            'Give inner edges for each, with semicolons between quantities: --bins "-0.5,0,0.5;0".'
            if quantities
            else "Leave --bins out.",
        )


class GymTask(Task):
    def __init__(self, env: Any, name: str, bins: Bins) -> None:
        if not isinstance(env.action_space, spaces.Discrete):
            raise UserError(
                f"The actions of {name} are not a single discrete choice.",
                "Belief maps need an environment whose action space is Discrete.",
            )
        ranges = list(_ranges(env.observation_space, name))
        require_bins(name, ranges.count(None), bins)
        names = [f"obs[{at}]" for at in range(len(ranges))] if len(ranges) > 1 else ["state"]
        edges = iter(bins)
        self.space = Space(
            tuple(
                Part(label, *whole) if whole else binned(label, next(edges))
                for label, whole in zip(names, ranges, strict=True)
            )
        )
        self.first_action = int(env.action_space.start)
        self.action_names = tuple(
            f"action {self.first_action + at}" for at in range(env.action_space.n)
        )
        self._env, self._name, self._observations = env, name, env.observation_space
        self._rng: Random | None = None

    def _number(self, observation: Any) -> int:
        return self.space.number(list(_values(self._observations, observation)))

    def reset(self, rng: Random) -> int:
        seed = None if rng is self._rng else rng.getrandbits(32)
        self._rng, self.cut_short = rng, False
        return self._number(self._env.reset(seed=seed)[0])

    def step(self, action: int) -> tuple[int, float, bool]:
        seen, reward, terminated, self.cut_short, _ = self._env.step(action + self.first_action)
        if not math.isfinite(reward):
            raise UserError(f"{self._name} gave a reward of {reward}.", "Rewards must be finite.")
        return self._number(seen), float(reward), bool(terminated)
