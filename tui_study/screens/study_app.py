"""The app that a participant meets, at any front door."""

from typing import Any

from textual import events

from sessions.live import Ending, LiveSession
from tui_study.screens.page import fits
from tui_study.screens.page_app import PageApp


class StudyApp(PageApp):
    """Its result is what to tell the participant once the screen has gone."""

    def __init__(self, live: LiveSession, **options: Any) -> None:
        super().__init__(live.view, **options)
        self.live = live

    def on_mount(self) -> None:
        self.live.on_change = self._show
        self.live.on_end = self._end
        self._show()
        if self.live.ending:
            self._end(self.live.ending)

    def _show(self) -> None:
        self.page.show(self.live.view)

    def _end(self, ending: Ending) -> None:
        self.exit(ending.value)

    def on_resize(self, event: events.Resize) -> None:
        self.live.set_hidden(not fits(*event.size))

    def take_key(self, key: str) -> None:
        self.live.press(key)
