"""The things that an experiment varies, each with its values."""

from dataclasses import dataclass
from functools import cached_property
from math import isfinite
from typing import Any

import numpy as np

from engine import limits
from engine.errors import SettingError
from engine.experiments.design import RANGE_KEYS, Design
from engine.settings.naming import declared, describe
from engine.wording import shorten

VARIANT = "variant"  # the key of the axis that the variants make


@dataclass(frozen=True)
class Axis:
    key: str
    label: str
    values: list[Any]
    texts: list[str]

    @cached_property
    def numbers(self) -> list[float] | None:
        return self.values if all(map(_is_number, self.values)) else None

    @cached_property
    def is_logarithmic(self) -> bool:
        """Whether the values span a wide range, and are spread more evenly by their logarithms."""
        values = np.sort(self.numbers or [0])
        if len(values) < 3 or values[0] <= 0 or values[-1] < 8 * values[0]:
            return False
        plain, logged = (np.diff(x).max() / np.ptp(x) for x in (values, np.log(values)))
        return bool(logged < plain)

    def phrase(self, step: int) -> str:
        """A value that can stand alone: "Population 20", but just "Roulette"."""
        is_bare = isinstance(self.values[step], int | float | list)
        return f"{self.label} {self.texts[step]}" if is_bare else self.texts[step]


def axes_of(design: Design) -> list[Axis]:
    names = list(design.variants)
    axes = [Axis(VARIANT, "Variant", names, names)] if names else []
    for key, given in design.vary.items():
        try:
            axes.append(axis_for(key, given))
        except SettingError as error:
            raise error.inside("experiment.vary") from None
    return axes


def axis_for(key: str, given: Any) -> Axis:
    """From a list of values, or a range such as { from = 2, to = 128, steps = 7 }."""
    parameter = declared(key)
    if isinstance(given, dict):
        given = _range(key, given, whole=parameter.number is int)
    if not (isinstance(given, list) and given):
        raise SettingError(key, "needs a list of values, such as [10, 50], or a range.")
    if len(given) > limits.COMBINATIONS:
        raise SettingError(key, f"has more values than the limit of {limits.COMBINATIONS:,}.")
    texts: dict[str, Any] = {}
    for place, value in enumerate(given, 1):
        text = shorten(describe(key, distinctive(key, value, given)), limits.NAME_CHARACTERS)
        if text in texts and texts[text] == value:
            raise SettingError(key, f"has {text} twice; keep one.")
        texts[f"{text} ({place})" if text in texts else text] = value
    return Axis(key, parameter.label, given, list(texts))


def distinctive(key: str, value: Any, others: list[Any]) -> Any:
    """A table without what the others have too, and without the defaults that it alone has."""
    if not isinstance(value, dict) or len(others) > 100:
        return value
    tables = [each for each in others if isinstance(each, dict) and each is not value]
    kind = (declared(key).kinds or {}).get(str(value.get("kind")))
    defaults = {name: each.default for name, each in kind.parameters().items()} if kind else {}

    def is_telling(name: str) -> bool:
        theirs = [table[name] for table in tables if name in table] or [defaults.get(name)]
        return name == "kind" or any(each != value[name] for each in theirs)

    return {name: each for name, each in value.items() if is_telling(name)} or value


def _range(key: str, given: dict[str, Any], whole: bool) -> list[float]:
    for name in given.keys() - RANGE_KEYS:
        advice = "it takes from, to, scale, and steps, which is how many values it has."
        raise SettingError(key, f'has a range with "{name}"; {advice}')
    low, high, steps = given.get("from"), given.get("to"), given.get("steps", 5)
    scale = str(given.get("scale", "linear")).lower()
    if low is None or high is None or not (_is_number(low) and _is_number(high)):
        raise SettingError(key, "needs a range from one number to another.")
    if not (isinstance(steps, int) and 2 <= steps <= limits.COMBINATIONS):
        raise SettingError(key, f"needs from 2 to {limits.COMBINATIONS:,} steps.")
    if scale not in ("linear", "log", "logarithmic"):
        raise SettingError(key, f'has the scale "{scale}"; choose linear or log.')
    if scale != "linear" and min(low, high) <= 0:
        raise SettingError(key, "needs a range above 0, to be logarithmic.")
    space = np.linspace if scale == "linear" else np.geomspace
    exact = space(float(low), float(high), steps).tolist()
    if whole:
        return list(dict.fromkeys(round(value) for value in exact))
    # As few digits as keep the steps even, so that the values can be quoted and typed.
    gaps = np.abs(np.diff(exact))
    inner = [_rounded(value, gap / 200) for value, gap in zip(exact[1:-1], gaps, strict=False)]
    return list(dict.fromkeys([low, *inner, high]))


def _rounded(value: float, error: float) -> float:
    shorter = (0.0, *(float(f"{value:.{digits}g}") for digits in range(1, 18)))
    return next(each for each in shorter if abs(each - value) <= error)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < limits.MAGNITUDE and isfinite(value)
