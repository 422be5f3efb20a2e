"""From samples as a file has them to a `Recording`, with remarks on what was done."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine import limits
from engine.errors import InputError
from engine.files.recordings.samples import Samples, check_count
from engine.files.recordings.speeds import find_speed, zero_throughout
from engine.files.recordings.timeline import Timeline
from engine.population import Array
from engine.running.recording import Recording
from engine.wording import counted

_LOWEST, _HIGHEST = 25, 250  # beats a minute; watches write 0 or 255 for a lost reading
_FEWEST = 5  # readings


class Found(NamedTuple):
    recording: Recording
    remarks: list[str]  # sentences for a preview; never of names, places or dates


@np.errstate(all="ignore")  # absurd numbers overflow, and are then refused or left out
def clean(path: Path, samples: Samples, units: Mapping[str, str]) -> Found:
    is_possible = (samples.heart_rate >= _LOWEST) & (samples.heart_rate <= _HIGHEST)
    if not is_possible.any():
        within = f" from {_LOWEST} to {_HIGHEST} bpm" if (samples.heart_rate > 0).any() else ""
        raise InputError(f"{path} has no heart rate{within}; use a run that was recorded with one.")
    if not np.ptp(samples.time) <= 3600 * limits.RECORDING_HOURS:
        raise InputError(
            f"{path} is over the limit of {limits.RECORDING_HOURS} hours; "
            "check the unit of time, and that this is one run and not a list of activities."
        )
    timeline = Timeline(samples)
    heart_rate = timeline.merged(np.where(is_possible, samples.heart_rate, np.nan))
    read = np.flatnonzero(np.isfinite(heart_rate))
    if len(read) < _FEWEST:
        raise InputError(
            f"{path} has a heart rate at only {counted(len(read), 'time')}; "
            f"at least {_FEWEST} are needed."
        )
    if np.ptp(timeline.time[read]) < 1:
        raise InputError(f"{path}: the run lasts under a second; check the unit of time.")
    speed, remarks = find_speed(path, samples.sources, timeline, units)
    remarks += samples.remarks

    first, last = read[[0, -1]]
    if not speed[first:last].any():
        raise zero_throughout(path)
    rows = np.array([timeline.time, speed, heart_rate])[:, first : last + 1]
    pauses = timeline.pauses[(timeline.pauses >= first) & (timeline.pauses < last)] - first
    if len(pauses):
        seconds = (np.diff(rows[0])[pauses] - timeline.spacing).sum()
        remarks.append(
            f"Counted {counted(len(pauses), 'pause')}, {seconds:,.0f} s in all, as standing still."
        )
    if dropped := len(heart_rate) - len(read):
        remarks.append(f"Found no usable heart rate in {counted(dropped, 'row')}.")
    if repeated := len(samples.time) - len(timeline.time):
        remarks.append(f"Merged {counted(repeated, 'row')} with another of the same time.")
    time, speed, heart_rate = _with_stops(rows, pauses, timeline.spacing)
    check_count(path, len(time))
    return Found(Recording((time - time[0]).round(3), speed, heart_rate), remarks)


def _with_stops(rows: Array, pauses: Array, spacing: float) -> Array:
    """Adds to `rows`, `(3, times)`, a standstill from when the next reading would have come."""
    stops = np.broadcast_arrays(rows[0, pauses] + spacing, 0, np.nan)
    return np.insert(rows, pauses + 1, stops, axis=1)
