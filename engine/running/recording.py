"""A run as the lab knows it: elapsed time, speed and heart rate, and nothing else."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil, isnan

import numpy as np

from engine import limits
from engine.population import Array
from engine.wording import counted

HEADER = "time (s),speed (km/h),heart rate (bpm)"
STEP = 5  # seconds, at most, between the moments at which a model is worked out


@dataclass(frozen=True, eq=False)
class Recording:
    time: Array  # in seconds, rising
    speed: Array  # in km/h, held from each row until the next
    heart_rate: Array  # in beats a minute; NaN where there is no reading, but never in row 0

    @classmethod
    def from_csv(cls, text: str) -> "Recording":
        """The inverse of `as_csv`. ValueError, if it is laid out in any other way."""
        header, *lines = text.splitlines()
        if header != HEADER or not lines:
            raise ValueError("not a recording of ours")
        rows = np.array([[cell or "nan" for cell in line.split(",")] for line in lines], float)
        time, speed, heart_rate = rows.T.copy()
        return cls(time, speed, heart_rate)

    def as_csv(self) -> str:
        """Rounded, so that one run gives one text, whichever format it came in."""
        rows = np.column_stack((self.time, self.speed, self.heart_rate)).round(3).tolist()
        lines = (",".join("" if isnan(x) else f"{x + 0:.10g}" for x in row) for row in rows)
        return "\n".join((HEADER, *lines))

    @property
    def is_sound(self) -> bool:
        """Whether it is all that the readers promise."""
        if not 1 < len(self.time) <= 2 * limits.READINGS:  # a pause adds a row
            return False
        is_timed = self.time[0] == 0 and (np.diff(self.time) > 0).all()
        is_short = self.time[-1] <= 3600 * limits.RECORDING_HOURS
        is_paced = ((self.speed >= 0) & (self.speed < 1000)).all()
        is_read = np.isfinite(self.heart_rate[[0, -1]]).all()
        is_alive = not ((self.heart_rate < 25) | (self.heart_rate > 250)).any()
        return bool(is_timed and is_short and is_paced and is_read and is_alive)

    @property
    def minutes(self) -> float:
        return float(self.time[-1] - self.time[0]) / 60

    def outline(self) -> str:
        rates = self.readings[1]
        count = counted(len(rates), "reading")
        return f"{count} in {self.minutes:.1f} min; {rates.min():.0f} to {rates.max():.0f} bpm"

    @cached_property
    def readings(self) -> tuple[Array, Array]:
        """The times and the heart rates of the rows that have one."""
        is_read = np.isfinite(self.heart_rate)
        return self.time[is_read], self.heart_rate[is_read]

    def between(self, start: float, end: float) -> "Recording":
        """From the first reading at or after `start` to the last that is not after `end`."""
        inside = (self.time >= start) & (self.time <= end) & np.isfinite(self.heart_rate)
        rows = np.flatnonzero(inside)
        kept = slice(rows[0], rows[-1] + 1) if len(rows) else slice(0)
        return Recording(self.time[kept], self.speed[kept], self.heart_rate[kept])

    @cached_property
    def moments(self) -> Array:
        """Evenly spaced times, from the first row to the last."""
        first, last = self.time[[0, -1]]
        return np.linspace(first, last, 1 + ceil((last - first) / STEP))

    def means(self, values: Array) -> Array:
        """Of values that are held from row to row: the mean over each step between moments."""
        totals = np.append(0, np.cumsum(values[:-1] * np.diff(self.time)))
        return np.diff(np.interp(self.moments, self.time, totals)) / np.diff(self.moments)
