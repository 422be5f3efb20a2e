"""What the commands `run`, `experiment`, `verify` and `list` do."""
