"""Belief maps: H(s, a), the discounted visits that an agent expects, learned beside Q."""

from pathlib import Path
from typing import Literal

LearnerName = Literal["q", "monte-carlo", "double-q", "dqn"]
DEFAULT_MEMORY_GB = 4.0
LARGEST_STEP_LIMIT = 100_000
RECORD_FILE = "beliefs.json"
TABLES_FILE = "beliefs.safetensors"


def beliefs_folder(path: Path) -> Path | None:
    """The folder from `beliefs train` that `path` names, itself or by one of its two files."""
    folder = path.parent if path.name in (RECORD_FILE, TABLES_FILE) else path
    return folder if (folder / RECORD_FILE).is_file() else None
