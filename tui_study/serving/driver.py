"""Textual on a byte stream, with many apps in one process."""

import asyncio
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from textual import events
from textual.app import App
from textual.driver import Driver

from tui_study.screens.text import Line
from tui_study.serving.colours import encode
from tui_study.serving.terminal import Terminal

# The alternate screen, no cursor, no wrapping, and pastes marked as such.
ENTER = b"\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h"
RESTORE = b"\x1b[0m\x1b[2J\x1b[H\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l"


class StreamDriver(Driver):
    """Sends the newest page's changed lines whenever the stream has room.

    Pages that a slow client has no room for are skipped, so it costs no memory.
    """

    def __init__(self, terminal: Terminal, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        self._terminal = terminal
        self._wanted: tuple[Sequence[Line], int, int] = ((), 0, 0)
        self._shown: list[Line | None] = []
        self._shown_size = (0, 0)
        self._written = bytearray()
        self._due = asyncio.Event()

    def draw(self, lines: Sequence[Line], width: int, height: int) -> None:
        self._wanted = (lines, width, height)
        self._due.set()

    def write(self, data: str) -> None:
        self._written += data.encode()
        self._due.set()

    async def keep_sending(self) -> None:
        while True:
            await self._due.wait()
            self._due.clear()
            data = bytes(self._written) + self._changes()
            self._written.clear()
            if data:
                await self._terminal.send(data)

    def _changes(self) -> bytes:
        lines, width, height = self._wanted
        if (width, height) != self._shown_size:
            self._shown, self._shown_size = [None] * height, (width, height)
        parts = []
        for y, shown in enumerate(self._shown):
            line = lines[y] if y < len(lines) else ()
            if line != shown:
                self._shown[y] = line
                parts += [b"\x1b[%d;1H" % (y + 1), encode(line, width, self._terminal.colours)]
        return b"".join(parts)

    def start_application_mode(self) -> None:
        self._terminal.on_resize = self._resized
        self._written += ENTER

    def _resized(self) -> None:
        # A terminal may have lost lines even if it ends up at its old size.
        self._shown_size = (0, 0)
        if self._wanted[1:] == self._terminal.size:
            self._due.set()
        self._app.post_message(events.Resize.from_dimensions(self._terminal.size, None))

    def disable_input(self) -> None:
        self._terminal.on_resize = lambda: None

    def stop_application_mode(self) -> None:
        """The host sends RESTORE with its last words."""


class StreamApp(App[str], inherit_bindings=False):
    """An app that leaves its process alone, and whose faults are its host's to report."""

    stream: StreamDriver

    async def run_on(self, terminal: Terminal) -> None:
        """In place of `run_async`, which sets the loop's task factory. Raises the app's fault."""
        self.stream = StreamDriver(terminal, self, mouse=False, size=terminal.size)
        # Textual redirects output to these, and apps that overlap would restore each other's.
        self._capture_stdout, self._capture_stderr = sys.stdout, sys.stderr  # type: ignore[assignment]
        self._loop = asyncio.get_running_loop()
        with self._context():
            chores = [
                asyncio.create_task(self._guarded(chore))
                for chore in (self.stream.keep_sending, partial(self._listen, terminal))
            ]
            try:
                await self._process_messages()
            finally:
                for chore in chores:
                    chore.cancel()
                with suppress(asyncio.CancelledError):
                    await asyncio.shield(self._shutdown())
        if self._exception:
            raise self._exception

    def take(self, typed: events.Key | events.Paste) -> None:
        self.post_message(typed)

    async def _listen(self, terminal: Terminal) -> None:
        while (typed := await terminal.read()) is not None:
            for event in typed:
                self.take(event)
        self.exit()

    async def _guarded(self, chore: Any) -> None:
        try:
            await chore()
        except Exception as error:
            self._handle_exception(error)

    def _build_driver(self, *_: Any, **__: Any) -> Driver:
        return self.stream

    def _set_pointer_shape(self, shape: str) -> None:
        """There is no mouse, and some terminals print the sequence."""

    def _handle_exception(self, error: Exception) -> None:
        """Textual's own prints local variables, which hold a participant's answers."""
        self._exception = self._exception or error
        self._close_messages_no_wait()
