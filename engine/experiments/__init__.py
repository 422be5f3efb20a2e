"""Many runs of several settings, and what can be concluded from them. Start at `planning.py`."""
