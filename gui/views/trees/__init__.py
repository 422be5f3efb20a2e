"""The views for genetic programming."""
