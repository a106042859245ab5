"""Environments with numbered states, as the belief-map learners step them."""
