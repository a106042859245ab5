"""Files that take their names only once all of them are whole."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import mkstemp
from typing import TextIO

UNFINISHED = ".unfinished"


@contextmanager
def new_files() -> Iterator[Callable[[Path, str], TextIO]]:
    """Gives `create(path, encoding)`. Only the owner can read what it makes."""
    drafts: list[tuple[TextIO, str, Path]] = []
    with ExitStack() as stack:

        def create(path: Path, encoding: str) -> TextIO:
            path.parent.mkdir(parents=True, exist_ok=True)
            handle, draft = mkstemp(UNFINISHED, f"{path.name}.", path.parent)
            stack.callback(Path(draft).unlink, missing_ok=True)
            file = stack.enter_context(open(handle, "w", encoding=encoding, newline=""))
            drafts.append((file, draft, path))
            return file

        yield create
        for file, _, _ in drafts:
            file.flush()
            os.fsync(file.fileno())
            file.close()
        for _, draft, path in drafts:
            os.replace(draft, path)
