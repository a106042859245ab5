"""Each module measures one subject beside its peer, in the same run."""
