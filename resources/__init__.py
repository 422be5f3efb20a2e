"""Examples, the icon and the font."""
