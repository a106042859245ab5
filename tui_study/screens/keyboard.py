"""Two corrections to how Textual reads a keyboard."""

import codecs
import sys
from functools import partial

from textual import constants


def harden_keyboard() -> None:
    # Escape does nothing here, so waiting for the rest of a delayed arrow key costs nothing.
    constants.ESCAPE_DELAY = 1.0  # type: ignore[misc]
    if sys.platform != "win32":
        from textual.drivers import linux_driver

        # Textual decodes strictly, so one stray byte would end the app.
        lenient = partial(codecs.getincrementaldecoder("utf-8"), "ignore")
        vars(linux_driver)["getincrementaldecoder"] = lambda encoding: lenient
