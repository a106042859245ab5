"""The thesis's method: into each highest-belief state and on to a goal, most intentionally."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from engine.arrays import Ints
from engine.mdp.contexts import ContextSearch
from engine.mdp.paths import PathSearch
from engine.summaries.settings import SummarySettings
from engine.summaries.subject import Subject
from engine.summaries.summary import Selection, Walk


def by_belief(subject: Subject) -> Ints:
    """The states where the agent acts, highest belief first; on a tie, the more central."""
    acting = np.flatnonzero(subject.mdp.choices.counts)
    measures = subject.measures
    return acting[np.lexsort((-measures.centrality[acting], -measures.belief[acting]))]


def sequences_through(
    subject: Subject, focuses: Iterable[int], paths: PathSearch, settings: SummarySettings
) -> Selection:
    waiting = iter(focuses)
    first = list(islice(waiting, settings.budget))
    threshold = settings.threshold
    if threshold == "auto":
        threshold = paths.automatic_threshold(first)
    contexts = ContextSearch(subject.mdp, subject.measures, settings.context)

    def whole(focus: int) -> tuple[list[int], list[int]]:
        return contexts.context(focus), paths.path(focus, threshold)

    def filling(room: int) -> Iterator[list[int]]:
        """Goes on past the budget if need be, and cuts the last sequence down around its focus."""
        for context, path in map(whole, [*first, *islice(waiting, room)]):
            start = max(0, len(context) + min(len(path) - 1, 1) - room)
            states = (context + path)[start : start + room + 1]
            if len(states) > 1:
                yield states
                room -= len(states) - 1
            if not room:
                return

    found = list(filling(settings.steps)) if settings.steps else []
    if not found:
        found = [context + path for context, path in map(whole, first)]
    walks = [Walk(states, subject.mdp.likeliest_actions(states)) for states in found]
    return Selection(walks, threshold)


def select(subject: Subject, settings: SummarySettings, rng: np.random.Generator) -> Selection:
    paths = PathSearch(subject.mdp, subject.measures)
    return sequences_through(subject, map(int, by_belief(subject)), paths, settings)
