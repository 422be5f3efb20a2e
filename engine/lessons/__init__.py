"""Lessons: their files, the facts that they quote, and playing them."""
