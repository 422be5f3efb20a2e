"""Telling a recording's format from its content, and handing it to the reader for that."""

import re
from collections.abc import Mapping
from itertools import islice
from pathlib import Path

from engine import limits
from engine.errors import InputError
from engine.files.grid import SAMPLE, read_content, to_grid
from engine.files.reading import reading
from engine.files.recordings.cleaning import Found, clean
from engine.files.recordings.fit import is_fit, read_fit
from engine.files.recordings.packed import unpack
from engine.files.recordings.samples import Samples, check_count
from engine.files.recordings.table import read_sheet
from engine.files.recordings.tracks import is_xml, read_track
from engine.files.recordings.units import check_units
from engine.files.tables import to_sheet

_TYPED = "The readings"


def read_recording(path: Path, units: Mapping[str, str] = {}) -> Found:
    """`units` has keys of `UNITS`, for columns that do not say theirs; an empty one is unset."""
    check_units(units)
    return clean(path, _samples(path, units), units)


def typed_recording(text: str, units: Mapping[str, str] = {}) -> Found:
    """As `read_recording`, for a table that was typed or pasted."""
    check_units(units)
    name = Path(_TYPED)
    try:
        return clean(
            name, _table(name, "\n".join(text.lstrip("\ufeff").splitlines()), units), units
        )
    except InputError as error:
        # The messages are worded for one file.
        for singular, plural in (("is", "are"), ("has", "have")):
            if str(error).startswith(start := f"{_TYPED} {singular} "):
                rest = str(error).removeprefix(start).replace("below its", "below the")
                raise InputError(f"{_TYPED} {plural} {rest}") from None
        raise


def _samples(path: Path, units: Mapping[str, str]) -> Samples:
    with reading(path):
        data = path.read_bytes()
    unpacked = unpack(path, data)
    if is_fit(unpacked or data):
        return read_fit(path, unpacked or data)
    if unpacked is not None:
        # Only numbers and times are wanted, so a name in another encoding does not matter.
        if not is_xml(text := unpacked.decode("utf-8-sig", "replace")):
            raise InputError(f"{path} holds no FIT, TCX or GPX file; unpack it first.")
        return read_track(path, text)
    try:
        content = read_content(path)
    except InputError:
        raise InputError(
            f"{path} is damaged, or is not FIT, TCX, GPX or a table; export the run again."
        ) from None
    if isinstance(content, str) and is_xml(content):
        return read_track(path, content)
    return _table(path, content, units)


def _table(path: Path, content: str | bytes, units: Mapping[str, str]) -> Samples:
    if isinstance(content, str):  # as splitting millions of rows into cells takes long
        lines = islice(re.finditer(r"\d.*", content), 2 * limits.READINGS)
        check_count(path, sum(1 for _ in lines) - SAMPLE)
    return read_sheet(to_sheet(to_grid(path, content)), units)
