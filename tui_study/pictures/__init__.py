"""GIFs of sequences, and the figure that compares summary methods."""
