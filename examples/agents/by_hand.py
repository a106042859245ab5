"""Two agents written as rules.

tui-study evaluate examples/agents/by_hand.py:eager
tui-study evaluate examples/agents/by_hand.py:Thorough
"""

LEFT, RIGHT, FORWARD, PICK_UP, DROP, TOGGLE, WAIT = range(7)
DOOR, KEY = 4, 5
OPEN = 0


def eager(observation):
    """Takes a key or tries a door that is ahead, and otherwise wanders."""
    kind, _colour, state = observation["image"][3, 5]  # the agent stands at [3, 6], facing up
    if kind == KEY:
        return PICK_UP
    if kind == DOOR and state != OPEN:
        return [0.1, 0.1, 0, 0, 0, 0.8, 0]
    return [0.25, 0.25, 0.5, 0, 0, 0, 0]


class Thorough:
    """Looks all round before it sets off. Each episode gets an instance, which is its memory."""

    def __init__(self):
        self.turns = 0

    def __call__(self, observation):
        if self.turns < 4:
            self.turns += 1
            return RIGHT
        return eager(observation)
