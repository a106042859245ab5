"""What one server process allows. docs/operating.md states these too."""

from typing import NamedTuple


class Limits(NamedTuple):
    participants: int = 500
    idle_s: float = 30 * 60

    # Connections that have not yet been let in.
    arrivals: int = 1000
    arrivals_per_address: int = 250
    arrival_s: float = 30

    # Past the free ones, each wrong code from an address doubles the wait for its next answer.
    free_guesses: int = 5
    guess_delays_s: tuple[float, float] = (0.25, 4.0)
    guesses_forgotten_s: float = 10 * 60

    # Faster input waits its turn, and a longer backlog ends the connection.
    bytes_a_second: int = 500
    burst_bytes: int = 1000
    backlog_bytes: int = 16 * 1024

    largest_window: tuple[int, int] = (400, 120)
    resize_s: float = 0.1

    keepalive_s: float = 15  # three go unanswered before a peer counts as gone
    round_trip_s: float = 20
