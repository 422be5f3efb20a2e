"""Readings from a table with a column each for time, heart rate and speed."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import compress

import numpy as np

from engine.errors import InputError
from engine.files.headers import key
from engine.files.numerals import NO_NUMBER
from engine.files.recordings import columns
from engine.files.recordings.columns import Column
from engine.files.recordings.samples import SEMICIRCLE, Samples, Source, check_count
from engine.files.recordings.times import read_times
from engine.files.tables import InputTable
from engine.population import Array
from engine.wording import listed, shorten

_SUMMARY = re.compile(r"(avg|average|mean|max|maximum)(hr|heartrate|pulse)")
_EXPORT = "export one run with all its readings, as FIT or TCX."
_PACE = re.compile(r"(\d{1,3})[:'′’]([0-5]\d)(?::([0-5]\d))?([.,]\d+)?(?:[\"″”]|'')?")


def read_sheet(sheet: InputTable, units: Mapping[str, str]) -> Samples:
    check_count(sheet.grid.path, len(sheet))
    if not sheet.has_header:
        raise InputError(
            f"{sheet.grid.path} has no row of headers; "
            "add one such as time (min), speed (km/h), heart rate."
        )
    sheet = columns.with_units(sheet)
    heart_rate, clock = _heart_rate(sheet), _time(sheet)
    sheet = _timed_rows(sheet, clock, heart_rate)
    time, remarks = read_times(sheet, clock, units)
    falls = time[1:] < time[:-1]
    if (time[1:] > time[:-1]).any():  # or else the newest is first
        sheet.refuse(
            np.append(False, falls),
            f"the time goes back; correct it or, if these are laps or activities, {_EXPORT}",
        )
    return Samples(time, sheet.numbers(heart_rate.place), _sources(sheet), True, remarks)


def _heart_rate(sheet: InputTable) -> Column:
    path, found = sheet.grid.path, columns.HEART_RATE.columns(sheet)
    if not found and any(_SUMMARY.match(key(header)) for header in sheet.headers):
        raise InputError(f"{path} has only averages, of laps or of whole activities; {_EXPORT}")
    if not found:
        raise _lacking(sheet, "heart rate")
    if len({sheet.columns[column.place] for column in found}) > 1:
        names = listed([column.name for column in found], "columns")
        raise InputError(f"{path}: {names} could each be the heart rate; keep one.")
    return found[0]


def _time(sheet: InputTable) -> Column:
    for column in columns.TIME.columns(sheet):
        if any(cell.lower() not in NO_NUMBER for cell in sheet.columns[column.place]):
            return column
    raise _lacking(sheet, "time")


def _lacking(sheet: InputTable, name: str) -> InputError:
    present = shorten(" ".join(", ".join(sheet.headers).split()), 120)
    return InputError(
        f'{sheet.grid.path} has no {name}; head a column "{name}". The columns are {present}.'
    )


def _timed_rows(sheet: InputTable, clock: Column, heart_rate: Column) -> InputTable:
    is_timed, is_read = (
        np.array([cell.lower() not in NO_NUMBER for cell in sheet.columns[column.place]])
        for column in (clock, heart_rate)
    )
    sheet.refuse(is_read & ~is_timed, f"there is no time under {clock.name}; fill it in.")
    return replace(
        sheet,
        columns=[tuple(compress(cells, is_timed)) for cells in sheet.columns],
        row_numbers=list(compress(sheet.row_numbers, is_timed)),
    )


def _sources(sheet: InputTable) -> Iterator[Source]:
    speeds, paces = columns.SPEED.columns(sheet), columns.PACE.columns(sheet)
    for column in sorted(speeds + paces, key=lambda column: not _speed_unit(column)):
        if column in paces or any(map(_PACE.fullmatch, sheet.columns[column.place])):
            yield Source("pace", column.name, _speed_unit(column), _paces(sheet, column))
        else:
            yield Source("speed", column.name, _speed_unit(column), sheet.numbers(column.place))
    for column in columns.DISTANCE.columns(sheet):
        yield Source("distance", column.name, column.unit, sheet.numbers(column.place))
    axes = columns.LATITUDE.columns(sheet)[:1] + columns.LONGITUDE.columns(sheet)[:1]
    if len(axes) == 2:
        angles = np.array([sheet.numbers(axis.place) for axis in axes])
        is_fit = axes[0].meaning == "positionlat" and (abs(angles) > 360).any()
        yield Source("positions", "the positions", "", angles * (SEMICIRCLE if is_fit else 1))


def _speed_unit(column: Column) -> str:
    return column.unit or ("m/s" if column.meaning == "enhancedspeed" else "")


def _paces(sheet: InputTable, column: Column) -> Array:
    """In minutes, from 5:30 or 5.5."""
    cells = sheet.columns[column.place]
    clocks = [_PACE.fullmatch(cell) for cell in cells]
    others = [
        "" if clock or cell.lower() in ("--:--", "-:--", "inf", "∞") else cell
        for cell, clock in zip(cells, clocks, strict=True)
    ]
    paces = sheet.grid.numbers(others, lambda i: f"row {sheet.row_numbers[i]}, under {column.name}")
    for index, clock in enumerate(clocks):
        if clock:
            first, second, third, fraction = (
                float(part.replace(",", ".")) for part in clock.groups("0")
            )
            # A spreadsheet turns a typed 5:30 into 5:30:00.
            if clock[3] and (third or not first):
                paces[index] = 60 * first + second + (third + fraction) / 60
            else:
                paces[index] = first + (second + fraction) / 60
    return paces
