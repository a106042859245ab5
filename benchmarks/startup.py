"""From starting a process on an 80x24 pseudo-terminal until its first screen has been written.

The peer is a Textual app with one label. `demo` starts in a new folder each time, so the figure
includes making the study and its database. Each is the median of 9 runs, taken in turn.
"""

import os
import pty
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.results import Result, report

RUNS = 9
BARE_APP = """
from textual.app import App
from textual.widgets import Label
class Bare(App):
    def compose(self):
        yield Label("Welcome")
Bare().run()
"""


def seconds_until(words: bytes, command: list[str]) -> float:
    master, slave = pty.openpty()
    environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24"}
    began = time.perf_counter()
    with subprocess.Popen(
        command, stdin=slave, stdout=slave, stderr=slave, env=environment
    ) as process:
        os.close(slave)
        shown = b""
        while words not in shown:
            shown += os.read(master, 1 << 16)
        taken = time.perf_counter() - began
        process.kill()
    os.close(master)
    return taken


def measure() -> list[Result]:
    program = str(Path(sys.executable).with_name("tui-study"))
    with TemporaryDirectory() as scratch:
        runs = [
            (
                seconds_until(b"Welcome", [sys.executable, "-c", BARE_APP]),
                seconds_until(b"--version", [program, "--help"]),
                seconds_until(b"Welcome", [program, "demo", "--dir", f"{scratch}/{run}"]),
            )
            for run in range(RUNS)
        ]
    bare, helped, demo = map(median, zip(*runs, strict=True))
    return [
        Result("--help", "s", helped, bare, "bare Textual app", 1),
        Result("demo, to its first screen", "s", demo, bare, "bare Textual app", 1 / 2.5),
    ]


if __name__ == "__main__":
    report(measure())
