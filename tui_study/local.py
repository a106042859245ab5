"""The front door at this terminal."""

import asyncio
import os
import shutil
import sys
from concurrent.futures import Future
from threading import Thread

from sessions.live import Journal, LiveSession
from sessions.store import Store
from sessions.view import Input


def take_study(store: Store, ascii: bool, plain: bool) -> LiveSession:
    """Returns the session as it stood when the participant left."""
    can_draw = sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    return asyncio.run(_show(store, ascii) if can_draw and not plain else _talk(store))


async def _show(store: Store, ascii: bool) -> LiveSession:
    from tui_study.screens.study_app import StudyApp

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


async def _read_line() -> str | None:
    # Not asyncio.to_thread: its thread would keep the program alive until the next Enter.
    line: Future[bytes] = Future()
    line.set_running_or_notify_cancel()
    unbuffered = open(sys.stdin.fileno(), "rb", buffering=0, closefd=False)  # noqa: SIM115
    Thread(target=lambda: line.set_result(unbuffered.readline()), daemon=True).start()
    return (await asyncio.wrap_future(line)).decode(sys.stdin.encoding, "replace") or None


async def _talk(store: Store) -> LiveSession:
    from tui_study.plain import converse

    async with Journal(store) as journal:
        live = await journal.connect_local("plain")
        if not sys.stdin.isatty():
            live.held_key_s = 0  # a file holds no key down
        await converse(live, _read_line, lambda text: print(text, end="", flush=True))
        await live.close()
    return live
