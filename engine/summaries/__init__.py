"""Short sequences that stand for the behaviour of an agent."""
