"""What a researcher writes in study.toml."""
