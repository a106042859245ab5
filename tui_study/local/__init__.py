"""The front door at this terminal."""

import asyncio
import os
import sys
from typing import TYPE_CHECKING

from sessions.folder import StudyFolder

if TYPE_CHECKING:
    from sessions.live import LiveSession


def take_study(folder: StudyFolder, url: str | None, ascii: bool, plain: bool) -> "LiveSession":
    """`url` is as for Store. Returns the session as it stood when the participant left."""
    if plain or not (sys.stdin.isatty() and sys.stdout.isatty()) or os.getenv("TERM") == "dumb":
        from tui_study.local.lines import talk

        return asyncio.run(talk(folder, url))
    from tui_study.local.screen import show

    return asyncio.run(show(folder, url, ascii))
