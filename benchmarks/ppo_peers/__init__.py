"""The same training done by other libraries: `python -m benchmarks.ppo_peers.NAME ENV FRAMES SEED`.

Each prints, as JSON, the mean return of the episodes that ended in each update.
"""

import json
import sys
from collections.abc import Callable
from typing import Any

ENVIRONMENTS = 16


def holds_key(images: Any) -> Any:
    """1 or 0. Minigrid draws what the agent carries on the agent's own cell."""
    return (images[..., 3, 6, 0] == 5) * 1.0


def main(train: Callable[[str, int, int], list[list[float]]]) -> None:
    env, frames, seed = sys.argv[1:]
    updates = train(env, int(frames), int(seed))
    print(json.dumps([sum(returns) / len(returns) if returns else None for returns in updates]))
