"""A policy as a table of transitions, with its measures and searches."""
