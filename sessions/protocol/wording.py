"""The default wording. A build freezes it, with the study's own changes."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def default_wording() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
