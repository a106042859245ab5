"""How well a summary stands for its agent."""
