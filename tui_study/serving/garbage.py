"""Python's full garbage collections stop everyone, for a time that grows with their number."""

import asyncio
import gc
from collections.abc import Callable

_YOUNG = (700, 10)  # Python's own thresholds; these collections are brief
_PASSES = 10  # over the young objects between full collections, plus one for each person


async def pace_collections(connected: Callable[[], int]) -> None:
    """Lets garbage grow with the crowd, so that it is mostly collected once the crowd has gone.

    Python would collect each time a crowd grew by a quarter, when there is nothing to free.
    """
    gc.freeze()  # the libraries need never be visited
    while True:
        people = connected()
        gc.set_threshold(*_YOUNG, _PASSES + people)
        if not people and gc.get_count()[2]:
            gc.collect()
        await asyncio.sleep(0.25)
