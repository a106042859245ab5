"""A user's Python agent runs in a process of its own, and speaks to ours in lines of JSON."""
