"""The front door at this terminal."""

import asyncio
import os
import shutil
import sys

from engine.errors import UserError
from sessions.folder import StudyFolder
from sessions.live import Journal, LiveSession
from sessions.store import Store
from sessions.view import Input
from tui_study.screens.study_app import StudyApp


def take_study(folder: StudyFolder, ascii: bool = False) -> LiveSession:
    """Returns the session as it stood when the participant left."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise UserError("The study's screens need a terminal.", "Use one, or add --plain.")
    folder.current_build()
    with Store(folder) as store:
        return asyncio.run(_show(store, ascii))


async def _show(store: Store, ascii: bool) -> LiveSession:
    columns, rows = shutil.get_terminal_size()
    terminal = {"terminal": os.environ.get("TERM", ""), "columns": columns, "rows": rows}
    async with Journal(store) as journal:
        live = await journal.connect_local(details=terminal)
        if ascii:
            live.send(Input("ascii", 1))
        farewell = await StudyApp(live).run_async(mouse=False)
        await live.close()
    print(farewell or "You have left the study.")
    if live.view.code:
        print(f"Your completion code: {live.view.code}")
    return live
