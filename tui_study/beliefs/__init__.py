"""Belief maps for people: in words, in the terminal, and as pictures."""
