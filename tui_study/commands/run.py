import sys
from typing import TYPE_CHECKING

from tui_study.commands.options import Ascii, Plain, StudyDir

if TYPE_CHECKING:
    from sessions.folder import StudyFolder


def mention_unbuilt_edits(folder: "StudyFolder") -> None:
    if folder.edited_since_build:
        print(
            "The study was edited after its last build. Participants get the edits once you run: "
            f"tui-study build {folder.path}",
            file=sys.stderr,
        )


def run(dir: StudyDir, *, ascii: Ascii = False, plain: Plain = False) -> None:
    """Take a study in this terminal.

    Leave and run it again to carry on at the same place. Once someone has finished, the next run
    starts a new participant.

    For example:

        tui-study run my-study
    """
    from sessions.folder import StudyFolder
    from tui_study.local import take_study

    folder = StudyFolder(dir)
    mention_unbuilt_edits(folder)
    take_study(folder, None, ascii, plain)
