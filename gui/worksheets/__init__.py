"""Worksheets on paper, and practice on the screen."""
