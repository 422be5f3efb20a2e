"""The largest inputs that are accepted. Anything larger is refused before work starts."""

INDIVIDUALS = 100_000
GENES = 100_000
GENES_IN_POPULATION = 200_000_000
CITIES = 5_000
COLUMNS = 500  # of a table to learn from
CLASSES = 30
READINGS = 100_000  # in a recording
RECORDING_HOURS = 12
SHARING_INDIVIDUALS = 5_000  # each is compared with every other
GENERATIONS = 10_000_000
FORMULA_CHARACTERS = 2_000
FORMULA_NESTING = 60
CODE_BYTES = 200_000
FILE_BYTES = 200_000_000
MAGNITUDE = 1e300  # of a variable's bounds, so that the width of its range is finite
HISTORY_BYTES = 512_000_000
SAVED_RUN_BYTES = 2_000_000_000  # unpacked
RUNS = 1_000_000  # in an experiment
COMBINATIONS = 10_000
BRANCHES = 26
NAME_CHARACTERS = 60
NOTES_CHARACTERS = 100_000
