"""The Experiment tab: the plan on the left, and its results on the right."""
