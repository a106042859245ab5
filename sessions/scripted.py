"""Scripted participants. They are models, and their data is marked as such.

Each decides from the view alone, so the same one can drive the state machine, the app or a
terminal stream. Unlike a person, it knows which agent and condition stand behind each name.
"""

import random
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from typing import Literal, Protocol

from engine.errors import UserError
from engine.grids.board import ACTION_COUNT, ACTION_NAMES, Action, Board
from engine.grids.table import Table
from sessions.definition.reading import read_text
from sessions.material import Build
from sessions.protocol.phase import Block
from sessions.protocol.phases.check import CHECK_QUESTIONS
from sessions.protocol.phases.consent import AGREE
from sessions.protocol.phases.rank import NOT_PLACED, PLACE, UNPLACE
from sessions.protocol.phases.tutorial import best_action
from sessions.protocol.plan import seat_person
from sessions.protocol.player import STEP_ON
from sessions.protocol.session import Session
from sessions.protocol.steering import RESTART
from sessions.seat import Seat, Status
from sessions.view import LEAVE, TICK, Input, View

Kind = Literal["perfect", "imitator", "noisy"]
SECONDS_A_KEY = 0.4  # on a scripted participant's own clock
_SLIP = 0.25  # how often the noisy one acts at random
_KEY_NAMES = (
    "up",
    "down",
    "left",
    "right",
    "enter",
    "space",
    "tab",
    "backspace",
    "pageup",
    "pagedown",
)


class Participant(Protocol):
    def key(self, view: View) -> str | None:
        """The next key to press, "wait" to let a clip play on, or None to stop."""


@cache
def _state_numbers(table: Table) -> dict[Board, int]:
    return {table.board(state): state for state in range(len(table.rows))}


@cache
def _best_action(table: Table, state: int) -> int:
    return best_action(table, state)


def _noisy_action(table: Table, state: int, rng: random.Random) -> int:
    return rng.randrange(ACTION_COUNT) if rng.random() < _SLIP else _best_action(table, state)


@cache
def _noisy_steps(table: Table) -> float:
    """The mean length of the noisy one's plays, sampled."""
    rng, plays, steps = random.Random(0), 2000, 0
    for state in islice(cycle(table.starts.tolist()), plays):
        for _ in range(table.layout.step_limit):
            state = table.successors.item(state, _noisy_action(table, state, rng))
            steps += 1
            if not table.running[state]:
                break
    return steps / plays


@dataclass
class Model:
    """`extra_steps` plants an effect: wasted steps added to a prediction, on average."""

    build: Build
    seat: Seat
    kind: Kind = "imitator"
    seed: int = 0
    extra_steps: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.rng = random.Random(f"{self.seed} {self.seat.seed}")
        person = seat_person(self.build, self.seat)
        self.blocks = sorted(person.blocks, key=lambda block: -len(block.name))
        self.table = self.build.table
        self.states = _state_numbers(self.table)
        checks = [person.say(key) for key in CHECK_QUESTIONS]
        self.right_answers = {check[0]: check[1] for check in checks if len(check) > 1}
        self.questions = self.build.settings.questions
        self._typing: list[str] = []
        self._to_place = -1

    def key(self, view: View) -> str | None:
        keys = {control.label: control.keys[0] for control in view.controls}
        moves = [keys[name] for name in ACTION_NAMES if name in keys]
        if moves:
            return moves[self._action(view) if len(moves) > 1 else 0]
        if view.entry is not None:
            return self._type(view)
        ranking = PLACE.label in keys or UNPLACE.label in keys
        if view.options and not ranking and not any(each.selected for each in view.options):
            return view.options[self._choose(view)].key
        if "enter" in keys.values():
            return "enter"
        if ranking:
            return self._rank(view, keys)
        ways_on = (keys.get(control.label) for control in (AGREE, RESTART, STEP_ON))
        return next(filter(None, ways_on), None)

    def _block(self, text: str) -> Block | None:
        return next((block for block in self.blocks if block.name in text), None)

    def _action(self, view: View) -> int:
        assert view.scene is not None
        state, block = self.states[view.scene.board], self._block(view.title)
        if block is None:
            return _best_action(self.table, state)
        if extra := self.extra_steps.get(block.condition):
            figures = self.build.manifest["agents"][block.agent]
            usual = figures["mean_steps" if self.kind == "imitator" else "optimal_steps"]
            usual = _noisy_steps(self.table) if self.kind == "noisy" else usual
            if self.rng.random() < extra / (extra + (usual or figures["mean_steps"])):
                return Action.WAIT
        probabilities = self.build.probabilities(block.agent)
        if self.kind == "imitator" and probabilities is not None:
            return self.rng.choices(range(ACTION_COUNT), probabilities[state].tolist())[0]
        if self.kind == "noisy":
            return _noisy_action(self.table, state, self.rng)
        return _best_action(self.table, state)

    def _expected(self, view: View) -> str | float | None:
        """The right answer, where this is a comprehension or attention check."""
        asked = " ".join(view.text)
        for question in self.questions:
            if question.expect is not None and _matches(question.text, asked):
                return question.expect
        return self.right_answers.get(asked)

    def _choose(self, view: View) -> int:
        labels = [option.label for option in view.options]
        if (expected := self._expected(view)) in labels:
            return labels.index(str(expected))
        if view.scene and len(labels) == ACTION_COUNT:
            return self._action(view)
        agents = [self._block(label) for label in labels]
        if all(agents) and self.kind == "imitator":
            figures = self.build.manifest["agents"]
            steps = [figures[block.agent]["mean_steps"] for block in agents if block]
            return steps.index(min(steps))
        return self.rng.randrange(len(labels))

    def _rank(self, view: View, keys: dict[str, str]) -> str:
        """At random: a model has no opinion of what is informative."""
        waiting = [at for at, option in enumerate(view.options) if NOT_PLACED in option.label]
        if self._to_place not in waiting:
            self._to_place = self.rng.choice(waiting)
        cursor = [option.selected for option in view.options].index(True)
        if cursor == self._to_place:
            return keys[PLACE.label]
        return view.options[self._to_place].key or ("down" if cursor < self._to_place else "up")

    def _type(self, view: View) -> str:
        if not view.entry:
            self._typing = list(self._typed_answer(view))
        if self._typing:
            return self._typing.pop(0)
        return (
            "backspace" if view.notice and view.entry else "enter"
        )  # a lost key can leave a bad number

    def _typed_answer(self, view: View) -> str:
        if (expected := self._expected(view)) is not None:
            return expected if isinstance(expected, str) else f"{expected:.4f}"
        block = self._block(view.title)
        if view.scene and block:
            state = self.states[view.scene.board]
            steps = float(self.table.distances[state])
            if self.kind == "imitator":
                steps = self.build.expected_steps(
                    block.agent, self.table.starts.tolist().index(state)
                )
            steps += self.extra_steps.get(block.condition, 0) + self.rng.gauss(
                0, self.kind == "noisy"
            )
            return str(min(max(round(steps), 1), self.table.layout.step_limit))
        for question in self.questions:
            if question.type == "number" and _matches(question.text, " ".join(view.text)):
                return f"{self.rng.uniform(question.min, question.max):.4f}"[:20]
        return "scripted"


def _matches(question: str, asked: str) -> bool:
    return all(
        " ".join(part.split()) in " ".join(asked.split()) for part in question.split("$agent")
    )


class Script:
    """Keys from a file: names or single characters, parted by spaces. # starts a comment line."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = iter(keys)

    def key(self, view: View) -> str | None:
        return next(self._keys, None)


def read_script(path: Path) -> list[str]:
    keys = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        for word in () if line.lstrip().startswith("#") else line.split():
            if len(word) > 1 and word.lower() not in (*_KEY_NAMES, "wait"):
                raise UserError(
                    f"{path}, line {number}: {word[:40]!r} is not a key.",
                    f"Part keys with spaces. Use single characters, wait, {', '.join(_KEY_NAMES)}.",
                )
            keys.append(word.lower() if len(word) > 1 else word)
    return keys


def play(session: Session, participant: Participant) -> Iterator[tuple[Input, int]]:
    """Each input and its time. The caller applies one to the session before asking for the next."""
    at_ms = 0
    while session.status == Status.ACTIVE and (key := participant.key(view := session.view())):
        given = TICK if key == "wait" and view.tick_after else view.input_for(key)
        if given == LEAVE:
            return
        at_ms += round(1000 * ((view.tick_after or 0) if given == TICK else SECONDS_A_KEY))
        if given is not None:
            yield given, at_ms
