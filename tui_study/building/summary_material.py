"""What a build holds about one summary."""

from dataclasses import asdict
from typing import Any

from engine.arrays import row_keys
from engine.behaviour import Behaviour
from engine.scoring.pace import summary_pace
from engine.summaries.summarize import summarize
from engine.visits import intended_route, route_kind
from sessions.definition.settings import Condition


def summary_material(
    behaviour: Behaviour, condition: Condition, seed: int, clip_rows: dict[bytes, int]
) -> dict[str, Any]:
    """Adds the states that it shows to `clip_rows`, which numbers them."""
    summary = summarize(behaviour, condition.summary_settings(), seed)
    rows = summary.rows[[state for each in summary.sequences for state in each.states]]
    numbers = [clip_rows.setdefault(key, len(clip_rows)) for key in row_keys(rows)]
    routes = intended_route(behaviour, rows) if condition.belief_map else []
    sequences, first = [], 0
    for sequence in summary.sequences:
        span = slice(first, first + len(sequence.states))
        first = span.stop
        sequences.append(
            {
                "states": numbers[span],
                "actions": sequence.actions,
                "narration": sequence.narration,
                "intentionality": sequence.intentionality,
                "log_intentionality": sequence.log_intentionality,
                "shading": routes[span],
            }
        )
    return {
        "threshold": summary.threshold,
        "belief_map": route_kind(behaviour) if condition.belief_map else None,
        "pace": asdict(summary_pace(summary)),
        "sequences": sequences,
    }
