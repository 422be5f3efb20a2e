"""Marking: finding what a class handed in, checking it, and tabulating it."""
