"""Scripted participants, sent through each way into a study."""
