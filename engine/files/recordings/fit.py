"""The records of a FIT file, which is what most watches write."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from engine.errors import InputError
from engine.files.recordings.samples import SEMICIRCLE, Point, Samples, check_count, from_points

# The field of a `Point` that each gives, and its factor.
_FIELDS = {
    "timestamp": ("time", 1.0),
    "heart_rate": ("heart_rate", 1.0),
    "speed": ("speed", 1.0),
    "enhanced_speed": ("speed", 1.0),
    "distance": ("distance", 1.0),
    "position_lat": ("latitude", SEMICIRCLE),
    "position_long": ("longitude", SEMICIRCLE),
}


def is_fit(data: bytes) -> bool:
    return data[8:12] == b".FIT" and data[0] < ord(" ")  # its header's size, and not a letter


def read_fit(path: Path, data: bytes) -> Samples:
    import fitdecode

    frames = fitdecode.FitReader(
        data,
        processor=None,  # leaves times as seconds
        check_crc=fitdecode.CrcCheck.RAISE,
        error_handling=fitdecode.ErrorHandling.IGNORE,  # real watches misdeclare some fields
    )
    points = []
    try:
        for frame in frames:
            if isinstance(frame, fitdecode.FitDataMessage) and frame.name == "record":
                points.append(_point(frame.fields))
                check_count(path, len(points))
    except InputError:
        raise
    except fitdecode.FitEOFError:
        raise InputError(f"{path} is a FIT file that is cut short; export it again.") from None
    except Exception:  # fitdecode meets damage with assertions and built-in errors too
        raise InputError(f"{path} is a damaged FIT file; export it again.") from None
    return from_points(path, points)


def _point(fields: Iterable[Any]) -> Point:
    values = {}
    for field in fields:
        # An app's own fields may have the same names, in any unit.
        is_standard = field.name in _FIELDS and not (field.field_def and field.field_def.is_dev)
        if is_standard and isinstance(field.value, int | float):
            name, factor = _FIELDS[field.name]
            values[name] = field.value * factor
    return Point(**values)
