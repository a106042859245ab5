"""Worlds, MDPs, measures, summaries and narration: arrays in, plain data out."""
