"""The command line, the study builder and the ways into a study."""

import sys
from importlib.util import find_spec
from pathlib import Path


def _prefer_our_packages() -> None:
    """Researchers often have an `agents` or `engine` of their own earlier on the path."""
    root = Path(__file__).parents[1]
    for name in ("agents", "engine", "sessions"):
        spec = find_spec(name)
        if spec and spec.origin and Path(spec.origin).resolve().parents[1] == root.resolve():
            continue
        if name in sys.modules:
            raise ImportError(
                f"tui-study has its own package called {name}, and another of that name is already "
                "imported. Use tui_study in a script that does not import yours, and name your "
                "agent as file.py:name. See docs/python-api.md."
            )
        sys.path.insert(0, str(root))


_prefer_our_packages()
