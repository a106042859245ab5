"""Lines of styled text. Nothing here reads markup, and control characters never get through."""

import re
from functools import lru_cache

from rich.cells import cell_len, chop_cells
from rich.segment import Segment
from rich.style import Style

from tui_study.screens import palette

Line = tuple[Segment, ...]
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


def line(text: str, style: Style = palette.TEXT) -> Line:
    return (Segment(printable(text), style),)


def gap(width: int) -> Line:
    return (Segment(" " * width, palette.TEXT),) if width > 0 else ()


def width_of(segments: Line) -> int:
    return sum(cell_len(segment.text) for segment in segments)


@lru_cache(maxsize=4096)
def wrap(text: str, width: int, style: Style = palette.TEXT) -> tuple[Line, ...]:
    """By terminal cells, which textwrap does not count. Overlong words are cut."""
    rows = [""]
    for word in re.findall(r"\S+ *", printable(text)):
        if rows[-1] and cell_len(rows[-1] + word.rstrip()) > width:
            rows.append("")
        *full, rest = chop_cells(word.rstrip(), width)
        rows[-1:] = [*full, rows[-1] + rest + word[len(word.rstrip()) :]]
    return tuple((Segment(row.rstrip(), style),) for row in rows)
