"""A plan is saved and handed in, so it keeps nothing that names a runner or a place."""

from collections.abc import Mapping
from typing import Any

from engine.errors import SettingError
from engine.problems.heart_rate import UNITS, tidied
from engine.settings.resolve import Files


def aliases(files: Files) -> dict[str, str]:
    """Numbers for any recordings that still have their names."""
    recordings = [path for path, content in files.items() if "readings" in content]
    numbered = {path: f"Run {number}" for number, path in enumerate(recordings, 1)}
    return {path: alias for path, alias in numbered.items() if path != alias}


def with_bare_readings(data: Any, units: Mapping[str, Any], key: str = "") -> Any:
    """The same plain data, with only time, speed and heart rate in any typed table."""
    if isinstance(data, dict):
        for table in (
            data.get("problem"),
            {k.removeprefix("problem."): x for k, x in data.items()},
        ):
            if isinstance(table, dict):
                units = {**units, **{k: table[k] for k in UNITS if isinstance(table.get(k), str)}}
        return {name: with_bare_readings(value, units, name) for name, value in data.items()}
    if isinstance(data, list):
        return [with_bare_readings(value, units, key) for value in data]
    if not (isinstance(data, str) and key in ("readings", "problem.readings")):
        return data
    try:
        return tidied(data, units)
    except SettingError as error:
        raise error.inside("problem") from None
