"""The study as lines of text, for screen readers and dumb terminals."""

from tui_study.plain.conversation import converse

__all__ = ["converse"]
