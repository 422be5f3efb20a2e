"""A table's times, as numbers, clock readings or dates, in seconds."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np

from engine import limits
from engine.files.recordings.columns import Column
from engine.files.recordings.units import SECONDS, UnknownUnitError, settle
from engine.files.tables import InputTable
from engine.population import Array
from engine.wording import shorten

_DAY = 86_400
_UNIX_MILLISECONDS = 1e11  # as seconds, that is three thousand years away
_SERIAL_DAYS = 36_526, 73_051  # the years 2000 and 2100, as a spreadsheet counts
_SPARSE, _TOO_SPARSE = 600, 1800  # seconds between readings: what few leave, and what nobody does
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_CLOCK = re.compile(
    r"(?:(?P<days>\d{1,3}) days?, )?(?<![\d:])(?P<first>\d{1,4}):(?P<second>[0-5]\d)"
    r"(?::(?P<third>[0-5]\d))?(?P<fraction>[.,]\d+)?(?![\d:])(?:\s?(?P<half>[ap])\.?\s?m\b\.?)?",
    re.IGNORECASE,
)


def iso_seconds(text: str) -> float:
    """ValueError, unless it is ISO 8601. Without a zone it is UTC, whose clocks never change."""
    moment = datetime.fromisoformat(text)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def read_times(
    sheet: InputTable, column: Column, units: Mapping[str, str]
) -> tuple[Array, list[str]]:
    """Seconds from any origin, `(rows,)`, and remarks. No cell may be missing."""
    cells = sheet.columns[column.place]
    if sheet.is_numeric(column.place):
        return _numbers(sheet, column, units), []
    if _ISO.match(cells[0]):
        with suppress(ValueError):
            return np.array([iso_seconds(cell) for cell in cells]), []
    return _clocks(sheet, column, units)


def _numbers(sheet: InputTable, column: Column, units: Mapping[str, str]) -> Array:
    values = sheet.numbers(column.place, complete=True)
    stated = column.unit if column.unit in SECONDS else ""
    first, last = _SERIAL_DAYS
    if not stated and first < values.min() <= values.max() < min(last, values.min() + 0.5):
        return ((values - values[0]) * _DAY).round(1)
    if column.meaning == "timestamp" and not stated:
        stated = "ms" if values[0] > _UNIX_MILLISECONDS or units.get("time_unit") == "ms" else "s"
    with np.errstate(over="ignore"):
        return values * SECONDS[settle("time_unit", column.name, stated, units)]


def _clocks(sheet: InputTable, column: Column, units: Mapping[str, str]) -> tuple[Array, list[str]]:
    """A run is shorter than a day, so its dates need no reading, and 01/02 is no puzzle."""
    clocks, dates = _split(sheet, column)
    is_short = np.array([not clock["third"] for clock in clocks])
    time = np.array([_seconds(clock) for clock in clocks])  # as if the first part were hours
    remarks = []
    if any(dates) or any(clock["half"] for clock in clocks):
        time = np.unwrap(time, period=_DAY)
        is_new_date = np.array(dates[1:]) != np.array(dates[:-1])
        sheet.refuse(
            np.append(False, is_new_date & (np.diff(time // _DAY) == 0)),
            "the date changes, as in a list of activities; export one run with all its readings.",
        )
    elif is_short.all() or _may_be_lengthened(time, column):
        if _is_minutes_first(time, clocks, column, units):
            time = np.unwrap(time, period=60 * 3600) / 60 if _wraps_hourly(time) else time / 60
            remarks.append("Times are read as minutes and seconds.")
        else:
            time = np.unwrap(time, period=_DAY)
            remarks.append("Times are read as hours and minutes.")
    elif is_short.any():  # a stopwatch that shows hours once it has any
        time = np.where(is_short, time / 60, time)
    else:
        time = np.unwrap(time, period=_DAY)
    return time, remarks


def _split(sheet: InputTable, column: Column) -> tuple[list[re.Match[str]], list[str]]:
    """Each cell's clock reading, and whatever else is in it."""
    clocks, dates = [], []
    for row, cell in zip(sheet.row_numbers, sheet.columns[column.place], strict=True):
        clock = _CLOCK.search("0:00:00" if cell == "0" else cell[:100])
        date = clock.string.replace(clock[0], "", 1).strip() if clock else ""
        if not clock or date in ("-", "−"):
            shown = shorten(" ".join(cell.split()), 40)
            raise sheet.grid.mistake(
                row, f'"{shown}" under {column.name} is not a time; write it as 0:12:30.'
            )
        clocks.append(clock)
        dates.append(date if re.search(r"\d", date) else "")
    return clocks, dates


def _seconds(clock: re.Match[str]) -> float:
    hours = int(clock["first"]) + 24 * int(clock["days"] or 0)
    if clock["half"]:
        hours = hours % 12 + 12 * (clock["half"].lower() == "p")
    fraction = float((clock["fraction"] or "0").replace(",", "."))
    last = int(clock["third"]) + fraction if clock["third"] else 60 * fraction
    return 3600 * hours + 60 * int(clock["second"]) + last


def _is_minutes_first(
    time: Array, clocks: Sequence[re.Match[str]], column: Column, units: Mapping[str, str]
) -> bool:
    """Whether 10:05 is mm:ss, and not hh:mm. `time` is what it would be as the latter."""
    stated = {"mm:ss": "min", "min": "min", "s": "min", "hh:mm": "h", "h": "h"}.get(column.unit, "")
    if column.meaning in ("timeofday", "clocktime"):
        stated = stated or "h"
    if stated or units.get("time_unit"):
        return settle("time_unit", column.name, stated, units, ("min", "h")) == "min"
    as_day = np.unwrap(time, period=_DAY)
    if (
        time.max() >= _DAY
        or any(clock["fraction"] for clock in clocks)
        or np.ptp(as_day) > 3600 * limits.RECORDING_HOURS
        or _spacing(as_day) >= _TOO_SPARSE
    ):
        return True
    if (as_day != time).any():  # it passes midnight
        return False
    raise UnknownUnitError(
        "time_unit",
        f'is needed, as "{clocks[-1][0]}" could be read in two ways; '
        "choose min for minutes and seconds, or h for hours and minutes.",
    )


def _may_be_lengthened(time: Array, column: Column) -> bool:
    """Whether these may have been typed as 1:30, which a spreadsheet turns into 1:30:00."""
    return column.unit != "hh:mm:ss" and not (time % 60).any() and _spacing(time) >= _SPARSE


def _spacing(time: Array) -> float:
    return float(np.median(abs(np.diff(time)))) if len(time) > 1 else 0


def _wraps_hourly(time: Array) -> bool:
    """Whether mm:ss may go from 59:59 to 00:00, as a spreadsheet shows it."""
    return bool(
        55 * 3600 <= time.max() < 60 * 3600 and abs(np.diff(time)).max(initial=0) > 55 * 3600
    )
