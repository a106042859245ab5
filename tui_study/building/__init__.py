"""From study.toml to a frozen build."""
