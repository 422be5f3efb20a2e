"""One generation as an exercise: choosing it, setting it out, and checking the answers."""
