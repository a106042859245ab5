"""A training run's settings, and good ones for each kind of environment."""

from typing import Any

from pydantic import BaseModel, Field

from agents.beliefs import DEFAULT_MEMORY_GB, LearnerName
from engine.errors import UserError


class Settings(BaseModel, frozen=True, allow_inf_nan=False):
    learner: LearnerName = "q"
    episodes: int = Field(5000, ge=1, le=100_000_000)
    gamma: float = Field(0.99, ge=0, le=1)
    alpha: float = Field(0.2, gt=0, le=1)  # for DQN, Adam's step size
    # A pair's step is alpha / (1 + alpha_decay * its updates so far).
    alpha_decay: float = Field(0.002, ge=0)
    # Exploration falls linearly from 1 to `epsilon` over the share `explore` of the episodes.
    epsilon: float = Field(0.05, ge=0, le=1)
    explore: float = Field(0.5, ge=0, le=1)
    seed: int = Field(0, ge=0)
    memory: float = Field(DEFAULT_MEMORY_GB, gt=0)

    def require_room(self, needed: float) -> None:
        if needed > self.memory * 1e9:
            raise UserError(
                f"This belief map needs about {needed / 1e9:,.3g} GB of memory, "
                f"and the limit is {self.memory:g} GB.",
                "Use a smaller environment or fewer bins, or raise --memory if you have that much.",
            )


# By kind of task: settings for every learner under "", then each learner's departures from those.
_DEFAULTS: dict[str, dict[str, dict[str, Any]]] = {
    "taxi": {
        "": {"alpha": 0.4, "alpha_decay": 0, "gamma": 0.9, "epsilon": 0.1},
    },
    "blackjack": {
        "": {"episodes": 500_000, "alpha": 0.1, "alpha_decay": 0.07, "gamma": 1, "epsilon": 0.3},
    },
    "cartpole": {
        "": {"episodes": 2000},
    },
    "grid": {
        "": {"alpha": 0.5, "alpha_decay": 0, "gamma": 0.95, "epsilon": 0.3},
    },
    "other": {"": {}},
}
_DQN = {"alpha": 0.002, "alpha_decay": 0, "episodes": 1000}


def default_settings(kind: str, learner: LearnerName = "q", **given: Any) -> Settings:
    """A setting given as None keeps its default."""
    defaults = _DEFAULTS[kind]
    chosen = defaults[""] | (_DQN if learner == "dqn" else {}) | defaults.get(learner, {})
    given = {name: value for name, value in given.items() if value is not None}
    return Settings(learner=learner, **chosen | given)
