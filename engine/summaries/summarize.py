"""From an agent to its summary."""

from engine.behaviour import Behaviour
from engine.summaries.grid_subject import GridSubject
from engine.summaries.settings import SummarySettings
from engine.summaries.summary import Summary, summarize_subject


def summarize(behaviour: Behaviour, settings: SummarySettings, seed: int = 0) -> Summary:
    """One seed plays the same episodes, and so gives the same MDP, whatever the method."""
    return summarize_subject(GridSubject(behaviour, settings, seed), settings, seed)
