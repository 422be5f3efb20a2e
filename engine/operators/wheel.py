"""The roulette wheel: turning scores into slices, and spins into winners."""

from typing import Annotated, Literal, NamedTuple

import numpy as np

from engine.dice import Dice
from engine.operators.stage import Setup
from engine.parameters import Parameter, Table
from engine.population import Array

_SHRINK = np.array(2.0**-20)  # exact, and keeps the total of a full population from overflowing
_SLIVER = np.array(1e-300)  # added to valid slices, so that a wheel of zeros has equal ones
_SPECK = np.array(5e-324)  # an invalid individual's slice, which counts only if there is no other


class Spins(NamedTuple):
    spins: Array  # (runs, count) in (0, 1]: how far round the wheel each pointer stops


def spin(dice: Dice, count: int) -> Spins:
    return Spins(1 - dice.uniform(count))


def winners(slices: Array, spins: Array) -> Array:
    """For each spin, the first individual whose cumulative share is at least the spin."""
    wheels, places = np.add.accumulate(slices, 1), np.empty(spins.shape, np.intp)
    for run in range(len(places)):
        wheel = wheels[run]
        places[run] = (wheel / wheel[-1]).searchsorted(spins[run])
    return places


class Wheel(Table):
    """The parameters of any operator that spins a wheel with slices by fitness."""

    scaling: Annotated[
        Literal["raw", "windowed", "lifted", "linear", "sigma", "inverse-square"],
        Parameter(
            "Scaling",
            "How fitness becomes a slice: as it is, less the worst, that plus 1% of the range, "
            "stretched about the mean, in standard deviations, or as one over the square of a "
            "cost. Costs and negative values cannot be raw, and are windowed.",
            advanced=True,
        ),
    ] = "raw"
    multiple: Annotated[
        float,
        Parameter(
            "Best ÷ mean",
            "With linear scaling, how many average slices the best gets, if none goes negative.",
            low=1,
            high=100,
            usual="1.2 to 2",
            advanced=True,
        ),
    ] = 2.0
    sigmas: Annotated[
        float,
        Parameter(
            "Cut-off",
            "With sigma scaling, how far below the mean a slice shrinks to nothing.",
            low=0.1,
            high=100,
            unit="standard deviations",
            usual="1 to 3",
            advanced=True,
        ),
    ] = 2.0

    def slices(self, score: Array, maximizes: bool) -> Array:
        """Each individual's slice (runs, individuals), in no particular unit."""
        if self.scaling == "inverse-square" and not maximizes:
            return np.maximum(np.maximum(-score, 1e-100) ** -2.0, _SPECK)
        slices, is_raw = score * _SHRINK, self.scaling == "raw" and maximizes
        if not is_raw or slices.item(slices.argmin()) < 0:
            valid, floor = np.isfinite(score), 0 if is_raw else np.inf
            slices -= np.minimum.reduce(slices, axis=1, keepdims=True, where=valid, initial=floor)
            if self.scaling == "lifted":
                slices += 0.01 * slices.max(axis=1, keepdims=True).clip(0)
            elif self.scaling in ("linear", "sigma"):
                slices = self._stretched(np.where(valid, slices, 0), valid)
        slices += _SLIVER
        return np.maximum(slices, _SPECK, out=slices)

    def _stretched(self, windowed: Array, valid: Array) -> Array:
        """Slices of 1 at the mean, which rise with fitness as steeply as the scaling says."""
        height = windowed / windowed.max(axis=1, keepdims=True).clip(_SLIVER)  # worst 0, best 1
        count = valid.sum(axis=1, keepdims=True).clip(1)
        mean = height.sum(axis=1, keepdims=True) / count
        lead = np.where(valid, height - mean, 0)
        if self.scaling == "linear":
            slope = np.minimum((self.multiple - 1) / (1 - mean), 1 / mean.clip(_SLIVER))
        else:
            deviation = np.sqrt((lead * lead).sum(axis=1, keepdims=True) / count)
            slope = 1 / (self.sigmas * deviation).clip(_SLIVER)
        return np.where(valid, (1 + slope * lead).clip(0), -np.inf)

    def idle(self, setup: Setup) -> set[str]:
        used = {"linear": "multiple", "sigma": "sigmas"}.get(self.scaling)
        return {name for name in ("multiple", "sigmas") if name != used}

    def note(self, setup: Setup) -> str:
        if self.scaling in ("linear", "sigma"):
            return f"Slices by {self.scaling} scaling about the mean"
        if self.scaling == "inverse-square" and not setup.problem.maximizes:
            return "Slices by one over the squared cost"
        if self.scaling != "raw" or not setup.problem.maximizes:
            return "Slices by the lead over the worst"
        return "Slices by fitness; negatives shift them up"
