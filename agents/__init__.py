"""Training, loading and explaining agents."""
