"""Clips drawn at random from real episodes."""

import numpy as np

from engine.summaries.clips import clips_around
from engine.summaries.settings import STEPS_PER_CLIP, SummarySettings
from engine.summaries.subject import Subject
from engine.summaries.summary import Selection


def select(subject: Subject, settings: SummarySettings, rng: np.random.Generator) -> Selection:
    steps = rng.permutation(len(subject.plays.states))
    return clips_around(subject, steps, settings, length=STEPS_PER_CLIP)
