"""A speed for every row, from the best of what was recorded: speed, distance or positions."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain
from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.files.recordings.samples import Source
from engine.files.recordings.timeline import Timeline
from engine.files.recordings.units import METRES, PACES, SPEEDS, settle
from engine.population import Array
from engine.wording import counted

_EARTH_RADIUS = 6_371_000  # metres
# In km/h: what no student reaches, what nobody keeps up, what few do, and a stroll.
_FASTEST, _TOO_FAST, _FAST, _SLOW = 40, 30, 20, 4
_SHORT_HOLE = 30  # seconds
_GPS_WINDOW = 5  # seconds
_STALE = 10  # seconds for which a watch may repeat a distance or a position while moving


def find_speed(
    path: Path, sources: Iterable[Source], timeline: Timeline, units: Mapping[str, str]
) -> tuple[Array, list[str]]:
    """In km/h, `(times,)`, finite and not negative; and remarks."""
    source, spares = _choose(path, iter(sources), timeline)
    speed, origin = _convert(path, source, timeline, units)
    remarks = [f"Speed is from {origin}.", *_judge(path, speed, origin)]

    is_gps = source.kind == "positions"
    is_wrong = _jumps(speed) if is_gps else (speed < 0) | (speed > _FASTEST)
    if is_wrong.any():
        remarks.append(f"Left out {counted(is_wrong.sum(), 'impossible speed')}.")
    speed = np.where(is_wrong, np.nan, speed)
    if np.isnan(speed).all():
        raise InputError(f"{path} has no speed that a runner could have, going by {origin}.")

    speed = _bridge(speed, timeline.running)
    with suppress(InputError):  # a spare is not worth a question about its unit
        while np.isnan(speed).any() and (spare := next(spares, None)):
            other, origin = _convert(path, spare, timeline, units)
            is_taken = np.isnan(speed) & (other >= 0) & (other <= _FASTEST)
            if is_taken.any() and (other > 0).any():
                speed = _bridge(np.where(is_taken, other, speed), timeline.running)
                remarks.append(f"In {counted(is_taken.sum(), 'row')} it is from {origin}.")
    if missing := np.isnan(speed).sum():
        remarks.append(f"Found no speed in {counted(missing, 'row')}; kept the one before, or 0.")
    latest = np.maximum.accumulate(np.where(np.isnan(speed), 0, np.arange(len(speed))))
    speed = np.nan_to_num(speed[latest])
    return _smooth(speed, timeline) if is_gps else speed, remarks


def zero_throughout(path: Path) -> InputError:
    return InputError(
        f"{path} has a speed of zero throughout; use a run in which the watch measured it, "
        "or a table with the treadmill's speeds."
    )


def _choose(
    path: Path, sources: Iterator[Source], timeline: Timeline
) -> tuple[Source, Iterator[Source]]:
    """The first that is there for most rows, or else the fullest; and the others."""
    patchy: list[tuple[int, Source]] = []
    is_still = False
    for source in sources:
        values = np.array([timeline.merged(row) for row in np.atleast_2d(source.values)])
        known = values[:, np.isfinite(values).all(axis=0)]
        rest = known[:, :1] if source.kind in ("distance", "positions") else 0
        if (known == rest).all():
            is_still |= known.shape[1] > 1
        elif 2 * known.shape[1] >= len(timeline.time):
            return source, chain(sources, (source for _, source in patchy))
        else:
            patchy.append((known.shape[1], source))
    if patchy:
        best, *others = (source for _, source in sorted(patchy, key=lambda pair: -pair[0]))
        return best, iter(others)
    if is_still:
        raise zero_throughout(path)
    raise InputError(
        f"{path} has no speed, pace, distance or positions; use a run that has one of them, "
        "or a table with the treadmill's speeds."
    )


def _convert(
    path: Path, source: Source, timeline: Timeline, units: Mapping[str, str]
) -> tuple[Array, str]:
    """Speeds in km/h, NaN where unknown, and where they came from."""
    if source.kind == "positions":
        latitude, longitude = np.radians([timeline.merged(row) for row in source.values])
        rows = np.flatnonzero(np.isfinite(latitude + longitude))
        steps = _great_circles(latitude[rows], longitude[rows])
        return _from_steps(steps, rows, timeline), source.name
    if source.kind == "distance":
        unit = settle("distance_unit", source.name, source.unit, units)
        distance = timeline.merged(source.values * METRES[unit])
        rows = np.flatnonzero(np.isfinite(distance))
        steps = np.diff(distance[rows])
        if (steps < 0).sum() > max(1, len(steps) / 5):
            raise InputError(
                f"{path}: {source.name} keeps falling; give the total distance so far."
            )
        return _from_steps(steps, rows, timeline), f"{source.name}, in {unit}"
    choices = tuple(PACES) if source.kind == "pace" else ()
    unit = settle("speed_unit", source.name, source.unit, units, choices)
    if unit in PACES:  # a pace of 0 is how watches write standing still
        speed = PACES[unit] / np.where(source.values == 0, np.inf, source.values)
    else:
        speed = SPEEDS[unit] * source.values
    return timeline.merged(speed), f"{source.name}, in {unit}"


def _great_circles(latitude: Array, longitude: Array) -> Array:
    """Metres from each position to the next, by the haversine."""
    north, east = np.sin(np.diff([latitude, longitude]) / 2) ** 2
    haversine = north + np.cos(latitude[:-1]) * np.cos(latitude[1:]) * east
    return 2 * _EARTH_RADIUS * np.arcsin(np.sqrt(np.clip(haversine, 0, 1)))


def _from_steps(steps: Array, rows: Array, timeline: Timeline) -> Array:
    """From the metres covered between each of these rows and the next."""
    speed = np.full(len(timeline.time), np.nan)
    if not len(steps):
        return speed
    seconds = np.diff(timeline.running[rows])
    each = 3.6 * steps / seconds
    # A distance that is rounded or stale stands, then leaps. Spread the leap over the wait.
    waits = np.append(0, np.cumsum(steps[:-1] != 0))
    duration = np.bincount(waits, seconds)
    is_spread = (duration <= _STALE) | (np.bincount(waits, each) > _FAST)
    each = np.where(is_spread[waits], (3.6 * np.bincount(waits, steps) / duration)[waits], each)
    speed[rows[0] : rows[-1]] = np.repeat(each, np.diff(rows))
    speed[rows[-1]] = each[-1]
    speed[timeline.pauses] = np.nan  # the runner may have strolled off meanwhile
    return speed


def _jumps(speed: Array) -> Array:
    """Of the GPS. Twice the speed is no jump, as one fix often comes late and the next early."""
    around = np.lib.stride_tricks.sliding_window_view(np.pad(np.nan_to_num(speed), 3, "reflect"), 7)
    return speed > np.clip(3 * np.sort(around)[:, -3], _FAST, 2 * _FASTEST)  # a jump is two steps


def _smooth(speed: Array, timeline: Timeline) -> Array:
    """The mean around each row, where rows are so close that the GPS's error rivals a step."""
    time = np.append(timeline.running, timeline.running[-1] + timeline.spacing)
    totals = np.append(0, np.cumsum(speed * np.diff(time)))
    margin = np.maximum(_GPS_WINDOW - np.diff(time), 0) / 2
    ends = np.clip([time[:-1] - margin, time[1:] + margin], 0, time[-1])
    return np.clip(np.diff(np.interp(ends, time, totals).T) / np.diff(ends.T), 0, _FASTEST).ravel()


def _judge(path: Path, speed: Array, origin: str) -> list[str]:
    """Catches a wrong unit, or a ride on a bicycle."""
    moving = speed[speed > 0]
    usual = np.median(moving) if len(moving) else 0
    if (speed > _TOO_FAST).sum() > np.isfinite(speed).sum() / 2:
        raise InputError(
            f"{path} has a usual speed of {usual:.4g} km/h, going by {origin}, which is too fast "
            "for a run; check the units, and that it is not a ride."
        )
    if usual > _FAST or 0 < usual < _SLOW:
        how = "fast" if usual > _FAST else "slow"
        return [f"The usual speed, {usual:.3g} km/h, is very {how} for a run; check the units."]
    return []


def _bridge(speed: Array, time: Array) -> Array:
    """Fills short holes from the speeds on either side."""
    is_known = np.isfinite(speed)
    edges = np.concatenate((time[:1], time[is_known], time[-1:]))
    is_short = np.diff(edges)[np.cumsum(is_known)] <= _SHORT_HOLE
    return np.where(~is_known & is_short, np.interp(time, time[is_known], speed[is_known]), speed)
