"""What the agent did in a scenario, which the participant never saw."""

from typing import Any

from engine.grids.board import ACTION_NAMES
from sessions.material import Build
from tui_study.screens import palette
from tui_study.screens.board import board_lines
from tui_study.screens.text import Line, line

WIDTH = 38


def hidden_play(
    build: Build, outcome: dict[str, Any], step: int, height: int, ascii: bool
) -> list[Line]:
    """The agent after this many of its steps, or at the end of its play."""
    actions = build.play(outcome["agent"], outcome["scenario"], outcome["play"]).actions
    taken = actions[:step]
    state = build.table.starts.item(outcome["scenario"])
    for action in taken:
        state = build.table.successors.item(state, action)
    last = f": {ACTION_NAMES[taken[-1]]}" if taken else ""
    words = [
        line(f"Step {len(taken)} of {len(actions)}{last}", palette.STRONG),
        line(f"Agent        {len(actions):3} steps, {outcome['actual_ending']}"),
        line(f"Participant  {outcome['steps']:3} steps, {outcome['ending']}"),
        line(f"Agent's mean {outcome['expected_steps']:5.1f}", palette.QUIET),
        line(f"Condition    {outcome['condition']}", palette.QUIET),
    ]
    board = board_lines(build.table.board(state), WIDTH, height - len(words) - 1, ascii)
    return [line(f"Hidden play of {outcome['agent']}", palette.NOTICE), *board, *words]
