"""How badly a set of clips stands for the agent. Each part depends only on sums over the clips."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from engine.arrays import Floats, Ints
from engine.summaries.likeness import differences, resemblance
from engine.summaries.subject import FAILURES, IDLE, PROGRESS, STEPS, SUCCESSES, Subject

_ANCHORS = 96
_STEPS_TO_LEARN_FROM = 20_000
_COMMON_ACTIONS = 12  # rarer ones count as one
_LANDMARKS_OF_A_KIND = 5
_BROAD = 4  # how much further the broad likeness reaches than a close look
_POLICY_WIDTH = 0.5

_PACE_TOLERANCE, _IDLE_TOLERANCE = 0.02, 0.02
_FAILURE_WEIGHT, _LANDMARK_WEIGHT, _UNUSED_WEIGHT, _MIX_WEIGHT = 0.15, 0.04, 0.5, 1.0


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
        apart = differences(subject.looks[used], subject.looks[anchors])
        close = resemblance(apart)
        acts_alike = np.exp(-cdist(policy[used], policy[anchors], "cityblock") / _POLICY_WIDTH)
        kernel = (close + resemblance(apart / _BROAD) + acts_alike) / 3
        values, vectors = np.linalg.eigh(kernel[used.searchsorted(anchors)])
        features = kernel @ (vectors / np.sqrt(np.maximum(values, 1e-3)))

        def summed(steps: Any, by_state: Floats) -> Any:
            """By row of `steps`, action and anchor."""
            rows, marked = steps.tocoo().coords
            kinds = policy.shape[1]
            taken = sparse.csr_array(
                (
                    np.ones(len(rows), np.float32),
                    (rows * kinds + actions[marked], used.searchsorted(plays.states[marked])),
                ),
                (steps.shape[0] * kinds, len(used)),
            )
            return (taken @ by_state.astype(np.float32)).reshape(steps.shape[0], kinds, -1)

        self._votes = summed(members, close + 1e-30)
        everything = sparse.coo_array((np.ones(len(typical)), (0 * typical, typical)))
        mean = summed(everything, features).ravel() / len(typical)
        self._surplus = summed(members, features).reshape(len(self.counts), -1)
        self._surplus -= self.counts[:, [STEPS]].astype(np.float32) * mean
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
