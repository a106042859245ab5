"""A study's participants and events, in SQLite or PostgreSQL."""

from sessions.store.database import StoreError
from sessions.store.locating import DATABASE_VARIABLE
from sessions.store.records import Batch, Hold, Loss, Participant
from sessions.store.snapshot import Snapshot
from sessions.store.store import Store

__all__ = [
    "DATABASE_VARIABLE",
    "Batch",
    "Hold",
    "Loss",
    "Participant",
    "Snapshot",
    "Store",
    "StoreError",
]
