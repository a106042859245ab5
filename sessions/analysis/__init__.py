"""From tables to measures, tests and sample sizes. docs/analysis.md explains the method."""
