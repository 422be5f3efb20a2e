"""The Teach menu: lessons, and the way to worksheets and marking."""
