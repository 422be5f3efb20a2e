"""Step through: one generation, played a stage at a time."""
