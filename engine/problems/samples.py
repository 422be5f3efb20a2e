"""The tables that come with the program. Saved runs name them, so none may change."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from importlib.resources import files

import numpy as np

from engine.parameters import Parameter
from engine.population import Array
from engine.problems.dataset import Column, of_numbers, write_table

_POINTS = 400


@dataclass(frozen=True)
class Sample:
    label: str
    about: str
    target: str
    table: Callable[[], str]

    def help(self) -> str:
        return self.about


@cache
def _shipped(name: str) -> str:
    return files("resources").joinpath("tables", f"{name}.csv").read_text(encoding="utf-8")


@cache
def _shape(classify: Callable[[Array, Array], Array]) -> str:
    x, y = np.floor(np.random.default_rng(1).random((2, _POINTS)) * 2001 - 1000) / 1000
    shape = Column("shape", classify(x, y).astype(object))
    return write_table([of_numbers("x", x), of_numbers("y", y), shape])


def _points(label: str, about: str, classify: Callable[[Array, Array], Array]) -> Sample:
    return Sample(label, f"{_POINTS} random points: {about}.", "shape", partial(_shape, classify))


SAMPLES = {
    "none": Sample("None", "Your own table, or your formula.", "", str),
    "planets": Sample(
        "Planets",
        "Their orbits in astronomical units and years, for Kepler's third law.",
        "period",
        partial(_shipped, "planets"),
    ),
    "penguins": Sample(
        "Penguins",
        "Three species at Palmer Station, measured by Kristen Gorman (CC0).",
        "species",
        partial(_shipped, "penguins"),
    ),
    "disc": _points(
        "Disc",
        "inside a circle or not",
        lambda x, y: np.where(x * x + y * y < 0.5, "inside", "outside"),
    ),
    "bands": _points(
        "Bands",
        "in three slanting bands",
        lambda x, y: np.select([y < x - 0.45, y < x + 0.45], ["low", "middle"], "high"),
    ),
    "quarters": _points(
        "Quarters",
        "in opposite quarters",
        lambda x, y: np.where((x > 0) == (y > 0), "alike", "unlike"),
    ),
}


def sample_of(*names: str) -> Parameter:
    options = {name: SAMPLES[name] for name in ("none", *names)}
    return Parameter("Sample", "A table that comes with the program.", options=options)
