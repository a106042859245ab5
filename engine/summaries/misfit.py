"""How badly a set of clips stands for the agent. Each part depends only on sums over the clips."""

from typing import Any

import numpy as np
from scipy import sparse

from engine.arrays import Floats, Ints
from engine.summaries.likeness import differences
from engine.summaries.subject import FAILURES, IDLE, PROGRESS, STEPS, SUCCESSES, Subject

_ANCHORS = 96
_STEPS_TO_LEARN_FROM = 20_000
_COMMON_ACTIONS = 12  # rarer ones count as one
_LANDMARKS_OF_A_KIND = 5
_SHARPNESS = 12  # how much the nearest steps outvote the rest

_PACE_TOLERANCE, _IDLE_TOLERANCE = 0.02, 0.02
_FAILURE_WEIGHT, _LANDMARK_WEIGHT, _UNUSED_WEIGHT, _MIX_WEIGHT = 0.15, 0.04, 0.5, 2.0


class Misfit:
    """`members` is sparse, with a row for each candidate clip that marks its steps."""

    def __init__(self, subject: Subject, members: Any, room: int, rng: np.random.Generator) -> None:
        self._truth, self._room = subject.truth, room
        plays = subject.plays
        self.counts: Floats = members @ np.column_stack([subject.tallies, _landmarks(subject)])

        actions = _common_actions(plays.actions)
        policy = sparse.coo_array(
            (np.ones(len(actions)), (plays.states, actions)), (subject.mdp.size, actions.max() + 1)
        ).toarray()
        visits = policy.sum(axis=1)
        policy /= np.maximum(visits, 1)[:, None]
        anchors, self._weights = _spread(visits)
        self._policy = policy[anchors].T.astype(np.float32)

        typical = rng.permutation(len(actions))[:_STEPS_TO_LEARN_FROM]
        used = np.union1d(anchors, plays.states[np.r_[members.indices, typical]])
        apart = differences(subject.looks[used], subject.looks[anchors], subject.salience)
        kernel = np.exp(-apart)
        # Dot products of these features give the kernel (Nystrom's approximation).
        values, vectors = np.linalg.eigh(kernel[used.searchsorted(anchors)])
        features = kernel @ (vectors / np.sqrt(np.maximum(values, 1e-3)))
        taken = np.eye(policy.shape[1], dtype=np.float32)

        def summed(steps: Any, by_state: Floats, chances: Any) -> Any:
            """By row of `steps`, action and anchor. `chances` is by marked step and action."""
            states = used.searchsorted(plays.states[steps.indices])
            shape, by_state = (steps.shape[0], len(used)), by_state.astype(np.float32)
            each = (sparse.csr_array((c, states, steps.indptr), shape) for c in chances.T)
            return np.stack([matrix @ by_state for matrix in each], axis=1)

        shown = taken[actions[members.indices]]
        self._votes = summed(members, np.exp(-_SHARPNESS * apart) + 1e-30, shown)
        everything = sparse.csr_array((np.ones(len(typical)), typical, [0, len(typical)]))
        mean = summed(everything, features, taken[actions[typical]]) / len(typical)
        # A clip is held half to the agent's whole life, and half to what it does in those states.
        usual = policy[plays.states[members.indices]].astype(np.float32)
        surplus = summed(members, features, shown - usual / 2)
        surplus -= self.counts[:, STEPS, None, None].astype(np.float32) * mean / 2
        self._surplus = surplus.reshape(len(surplus), -1)
        self._squares = np.einsum("ij,ij->i", self._surplus, self._surplus)

    def rough(self, kept: Ints, strictness: float) -> Floats:
        """For every candidate, if it joined those kept: all but the viewer's error."""
        counts, truth = self.counts + self.counts[kept].sum(axis=0), self._truth
        steps = counts[:, STEPS]
        due = steps * truth[PROGRESS] / truth[STEPS]
        pace = np.abs(counts[:, PROGRESS] - due) / np.maximum(np.abs(due), 1)
        idle = np.abs(counts[:, IDLE] / steps - truth[IDLE] / truth[STEPS])
        endings = counts[:, SUCCESSES] + counts[:, FAILURES]
        failures = np.abs(counts[:, FAILURES] / np.maximum(endings, 1) - truth[FAILURES])
        surplus = self._surplus[kept].sum(axis=0)
        mix = self._squares + 2 * (self._surplus @ surplus) + surplus @ surplus
        return (
            strictness * np.maximum(pace - _PACE_TOLERANCE, 0)
            + strictness * np.maximum(idle - _IDLE_TOLERANCE, 0)
            + _FAILURE_WEIGHT * np.where(endings > 0, failures, 1)
            + _LANDMARK_WEIGHT * (counts[:, FAILURES + 1 :] == 0).mean(axis=1)
            + _UNUSED_WEIGHT * (1 - steps / self._room)
            + _MIX_WEIGHT * np.sqrt(np.maximum(mix, 0)) / steps
        )

    def viewer_error(self, kept: Ints, candidates: Ints) -> Floats:
        """Of someone who expects, at each anchor, what was done in the steps most like it."""
        votes = self._votes[candidates] + self._votes[kept].sum(axis=0)
        votes /= votes.sum(axis=1, keepdims=True)
        return np.abs(votes - self._policy).sum(axis=1) @ self._weights / 2


def _common_actions(actions: Ints) -> Ints:
    ranks = (-np.bincount(actions)).argsort(kind="stable").argsort()
    return np.minimum(ranks, _COMMON_ACTIONS)[actions]


def _spread(visits: Floats) -> tuple[Ints, Floats]:
    """A few states, with weights, that stand for where the agent spends its time."""
    order = (-visits).argsort(kind="stable")
    marks = (np.arange(_ANCHORS) + 0.5) / _ANCHORS * visits.sum()
    anchors, counts = np.unique(
        order[visits[order].cumsum().searchsorted(marks)], return_counts=True
    )
    return anchors, counts / _ANCHORS


def _landmarks(subject: Subject) -> Floats:
    """By step: whether it starts from each of the agent's subgoals and its sure, common choices."""
    measures, states = subject.measures, subject.plays.states
    central = measures.centrality * ~subject.mdp.ends
    best = [
        (-merit).argsort(kind="stable")[:_LANDMARKS_OF_A_KIND]
        for merit in (central, central * measures.belief)
    ]
    return states[:, None] == np.union1d(*best)
