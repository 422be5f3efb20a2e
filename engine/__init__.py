"""Genetic algorithms in numpy. Start reading at `evolution.py`."""

__version__ = "0.2.0"
