"""Numbers in a column."""

import numpy as np

from engine.population import Array
from engine.wording import number


def aligned(values: Array) -> list[str]:
    """A column with the same decimals in every row, in about seven characters."""
    valid = np.abs(values[~np.isnan(values)])
    largest = valid.max(initial=0)
    if largest >= 1e7 or 0 < largest < 1e-3:
        return [number(value, 2).replace("e+", "e").replace("e-0", "e-") for value in values]
    signed = int((values < 0).any())
    decimals = max(0, 6 - signed - len(str(int(largest)))) if (valid % 1).any() else 0
    return [
        number(value) if np.isnan(value) else f"{value:z.{min(decimals, 4)}f}".replace("-", "−")
        for value in values.tolist()
    ]
