"""One summary method a file. Each is registered in `engine.summaries.settings`."""
