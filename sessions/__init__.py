"""Studies: definition, protocol, event log, audit and analysis."""
