"""How a solution is written as genes."""
