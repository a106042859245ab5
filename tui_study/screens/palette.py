"""Every colour. Each pair stays apart when a terminal reduces it to 16 colours."""

from functools import cache

from rich.style import Style

PAPER = "#12151c"
INK = "#e8eaf0"
# No ground may turn grey in 16 colours, where it would pass for a wall.
FLOORS = ("#181c26", "#1e2330")  # alternating, so that squares can be counted
ROUTE = ("#14283c", "#0a2868", "#0830a0")
OBJECTS = ("#ff5f5f", "#3fdf5f", "#5f9fff", "#df7fff", "#ffe03f", "#c8c8c8")  # Minigrid's colours
SHADOWS = ("#4a1400", "#0a3a14", "#10204a", "#30104a", "#3a3000", "#303030")
AGENT = "#ff4040"
ACCENT = "#3fd7ff"


@cache
def paint(ink: str, paper: str = PAPER, bold: bool = False, reverse: bool = False) -> Style:
    return Style(color=ink, bgcolor=paper, bold=bold or None, reverse=reverse or None)


TEXT = paint(INK)
STRONG = paint("#ffffff", bold=True)
QUIET = paint("#a4abba")
TITLE = paint(ACCENT, bold=True)
BAR = paint(ACCENT)
KEY = paint(ACCENT, bold=True)
CHOSEN = paint(ACCENT, bold=True, reverse=True)
NOTICE = paint("#ffe03f", bold=True)
WALL = paint("#8a91a0", "#2a2f3a")
