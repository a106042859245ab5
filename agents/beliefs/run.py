"""One training run, from settings to a saved folder."""

import time
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import numpy as np

from agents.beliefs.playing import mean_return
from agents.beliefs.settings import Settings
from agents.beliefs.store import Record, Saved, save
from agents.beliefs.tasks.task import Task, TaskSpec
from agents.beliefs.training import Training
from engine.errors import require_new_folder
from engine.progress import progress_bar

_CURVE_POINTS = 100
_SECONDS_BETWEEN_REPORTS = 0.1


class CurvePoint(NamedTuple):
    episodes: int  # played so far
    mean_return: float  # since the last point, exploration included


def train_into(
    folder: Path, spec: TaskSpec, task: Task, settings: Settings
) -> tuple[Record, list[CurvePoint]]:
    require_new_folder(folder)
    training = Training(task, settings)
    folder.mkdir(parents=True, exist_ok=True)  # a path that cannot be written fails now, not later
    curve = _learn(training)
    beliefs = training.beliefs()
    score, sampled = mean_return(task, beliefs.policy, settings.seed)
    libraries = ["tui-study", "gymnasium", "minigrid", "numpy"]
    libraries += ["torch"] if settings.learner == "dqn" else []
    record = Record(
        task=spec,
        settings=settings,
        versions={name: version(name) for name in libraries},
        steps=int(beliefs.tries.sum()),
        mean_return=score,
        sampled_episodes=sampled,
        max_residual=float(beliefs.residuals.max()),
        mean_residual=float(np.average(beliefs.residuals, weights=beliefs.tries)),
        mean_absolute_q=float(np.average(np.abs(beliefs.q), weights=beliefs.tries)),
    )
    require_new_folder(folder)
    save(folder, Saved(record, beliefs, task.rows))
    return record, curve


def _learn(training: Training) -> list[CurvePoint]:
    episodes = training.settings.episodes
    stretch = -(-episodes // _CURVE_POINTS)
    curve: list[CurvePoint] = []
    total, reported, due = 0.0, 0, 0.0
    with progress_bar("Learning", episodes, "episodes") as bar:
        for played, episode_return in enumerate(training.episodes(), 1):
            total += episode_return
            if played % stretch == 0 or played == episodes:
                curve.append(CurvePoint(played, total / (played - len(curve) * stretch)))
                bar.set_description(f"Return {curve[-1].mean_return:.3g}", refresh=False)
                total = 0.0
            if (now := time.monotonic()) > due:
                bar.update(played - reported)
                reported, due = played, now + _SECONDS_BETWEEN_REPORTS
    return curve
