"""A running study, watched without touching it."""
