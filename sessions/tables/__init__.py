"""A study's records as tidy tables. The export writes them, and the analysis reads them."""
