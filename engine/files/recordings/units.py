"""The units of time, speed and distance, and how it is settled which one a column is in."""

from collections.abc import Mapping, Sequence

from engine.errors import SettingError, suggest

SECONDS = {"s": 1.0, "min": 60.0, "h": 3600.0, "ms": 0.001}
METRES = {"m": 1.0, "km": 1000.0, "mi": 1609.344}
SPEEDS = {"km/h": 1.0, "m/s": 3.6, "mph": 1.609344}  # in km/h
PACES = {"min/km": 60.0, "min/mi": 60 * 1.609344}  # km/h at a pace of 1

UNITS: dict[str, tuple[str, ...]] = {
    "time_unit": tuple(SECONDS),
    "speed_unit": (*SPEEDS, *PACES),
    "distance_unit": tuple(METRES),
}


class UnknownUnitError(SettingError):
    """A unit that only the user can know. Its key is one of `UNITS`."""


def check_units(units: Mapping[str, str]) -> None:
    for key, choices in UNITS.items():
        if units.get(key) and units[key] not in choices:
            raise SettingError(key, f'cannot be "{units[key]}"; {suggest(units[key], choices)}')


def settle(
    key: str, name: str, stated: str, units: Mapping[str, str], choices: Sequence[str] = ()
) -> str:
    """The unit of what is called `name`: the one that the file has `stated`, or the one given."""
    given, choices = units.get(key), choices or UNITS[key]
    if stated and given and given != stated:
        raise SettingError(key, f"is {given}, but {name} is in {stated}; leave it out.")
    if stated:
        return stated
    cure = f"choose from {', '.join(choices)}."
    if not given:
        raise UnknownUnitError(key, f"is needed, as {name} does not say its unit; {cure}")
    if given not in choices:
        raise UnknownUnitError(key, f"is {given}, which {name} cannot be in; {cure}")
    return given
