"""Genetic algorithms in numpy. Start reading at `evolution.py`."""

__version__ = "0.1.0"
