"""Pictures of solutions, for problems that have no landscape to draw."""
