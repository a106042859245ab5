"""A study's results for reading: in the terminal, and as one HTML page."""
