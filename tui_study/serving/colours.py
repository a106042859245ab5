"""Lines as escape sequences, in the colours that one client's terminal has."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal

from rich.color import ColorSystem
from rich.style import Style

from tui_study.screens.text import Line
from tui_study.screens.widget import strip

Colours = Literal["none", "16", "256", "truecolor"]

_SYSTEMS = {
    "16": ColorSystem.STANDARD,
    "256": ColorSystem.EIGHT_BIT,
    "truecolor": ColorSystem.TRUECOLOR,
}
# ssh seldom passes COLORTERM on, so the terminal's name has to say.
_TRUECOLOR = re.compile("direct|truecolor|24bit|kitty|alacritty|ghostty|wezterm|^foot")
_COLOURLESS = re.compile(r"^vt\d|-m$|-mono$|^dumb$|^$")


def colours_of(kind: str, environment: Mapping[str, str]) -> Colours:
    """From the client's TERM, COLORTERM and NO_COLOR."""
    if environment.get("NO_COLOR") or _COLOURLESS.search(kind):
        return "none"
    if _TRUECOLOR.search(kind) or environment.get("COLORTERM", "").lower() in (
        "truecolor",
        "24bit",
    ):
        return "truecolor"
    return "256" if "256" in kind else "16"


@lru_cache(maxsize=1024)
def _switch_to(style: Style, colours: Colours) -> str:
    """Rich and Textual keep a style's first encoding, which would give one client another's."""
    codes = ["0", *["1"] * bool(style.bold), *["7"] * bool(style.reverse)]
    for colour, is_ink in ((style.color, True), (style.bgcolor, False)):
        if colour and colours != "none":
            codes += colour.downgrade(_SYSTEMS[colours]).get_ansi_codes(is_ink)
    return f"\x1b[{';'.join(codes)}m"


@lru_cache(maxsize=8192)
def encode(line: Line, width: int, colours: Colours) -> bytes:
    parts, current = [], ""
    for text, style, _ in strip(line, width):
        switch = _switch_to(style or Style.null(), colours)
        parts.append(text if switch == current else switch + text)
        current = switch
    return "".join(parts).encode(errors="replace")
