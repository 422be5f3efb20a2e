"""Trees for genetic programming. Start at `language.py`."""
