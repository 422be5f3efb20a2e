"""TDR's view of a run: each iteration of Chi is three generations, one for each component."""

from typing import Any

import numpy as np

from engine.population import Array
from engine.settings import Settings

COMPONENTS = ("Tian", "Di", "Ren")  # heaven, earth and human
CYCLE_COLUMNS = ("iteration", "component", "outcome")


def is_tdr(settings: Settings) -> bool:
    return settings.algorithm.method.startswith("tdr")


def cycle_columns(log: Array) -> tuple[list[Any], ...]:
    """For some rows of the log. A cycle is a success if the best strictly improved."""
    numbers = log["generation"]
    components = np.array(COMPONENTS)[(numbers - 1) % 3]
    outcomes = np.where(log["stall"] == 0, "success", "failure")
    words = (np.where(numbers > 0, column, "").tolist() for column in (components, outcomes))
    return ((numbers + 2) // 3).tolist(), *words
