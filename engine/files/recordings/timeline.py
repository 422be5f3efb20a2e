"""The distinct times of a recording, in order, and the pauses between them."""

import numpy as np

from engine.files.recordings.samples import Samples
from engine.population import Array

_PAUSE = 30  # seconds
_PAUSE_SPACINGS = 5
# Nobody types so many rows, or rows so close. In other tables a gap is only uneven spacing.
_WATCH_ROWS, _WATCH_SPACING = 200, 5


class Timeline:
    def __init__(self, samples: Samples) -> None:
        elapsed = (samples.time - samples.time.min()).round(3)
        self.time, self._rows = np.unique(elapsed, return_inverse=True)
        gaps = np.diff(self.time)
        self.spacing = round(float(np.median(gaps)), 3) if len(gaps) else 0.0
        is_typed = (
            samples.may_be_typed and len(gaps) < _WATCH_ROWS and self.spacing > _WATCH_SPACING
        )
        is_pause = (gaps > max(_PAUSE, _PAUSE_SPACINGS * self.spacing)) & (not is_typed)
        self.pauses = np.flatnonzero(is_pause)  # the rows that one follows
        # The time on a watch that was stopped in the pauses.
        self.running = np.append(0, np.cumsum(np.where(is_pause, self.spacing, gaps)))

    def merged(self, values: Array) -> Array:
        """From a value for each sample to one for each time: the mean of those that are known."""
        is_known = np.isfinite(values)
        totals = np.bincount(self._rows, np.where(is_known, values, 0))
        counts = np.bincount(self._rows, is_known)
        return totals / np.where(counts, counts, np.nan)
