from typing import Literal

from tui_study.commands.options import StudyDir


def init(dir: StudyDir, *, template: Literal["demo", "thesis", "calibration"] = "demo") -> None:
    """Start a study folder, with a commented study.toml and a consent.md to edit.

    Example: tui-study init my-study --template thesis

    Parameters
    ----------
    template
        demo takes five minutes; thesis repeats the original study; calibration compares five
        conditions in about 20 minutes.
    """
    from tui_study.building.starting import start_study

    start_study(dir, template)
    print(f"Edit {dir / 'study.toml'} and {dir / 'consent.md'}, then run: tui-study build {dir}")
