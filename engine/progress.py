"""Progress bars, on standard error and only where someone is watching."""

from typing import Any


def progress_bar(label: str, total: int | None, unit: str, initial: int = 0) -> Any:
    """A context manager with `update(count)` and `set_postfix(...)`."""
    from tqdm import tqdm

    return tqdm(
        desc=label, total=total, unit=f" {unit}", initial=initial, disable=None, leave=False
    )
