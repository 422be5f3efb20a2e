"""Genetic algorithms in numpy. Start reading at `evolution.py`."""

__version__ = "0.3.0"
