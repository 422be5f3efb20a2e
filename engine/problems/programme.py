"""Planning a treadmill run that keeps a modelled heart in its zone."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import model_validator

from engine.errors import SettingError
from engine.parameters import Parameter, Table
from engine.population import Array
from engine.problems.base import Ranges
from engine.problems.heart_rate import HeartRateFit, weakness
from engine.problems.runner import ModelName, PapersFitter, RunnerProblem, StudentName
from engine.running.recording import STEP
from engine.running.students import STUDENTS
from engine.wording import listed, number

if TYPE_CHECKING:
    from engine.operators.stage import Setup

NOT_ADVICE = "This is a teaching model, not exercise advice."
PENALTY = 100_000  # more than any plan under the ceiling can cost

_WALK, _PAPERS_FASTEST, _FASTEST = 3.0, 14.0, 30
_FAR = 10  # bpm
_COOLED = 0.4  # of the reserve, at the end
_STEPS = 60 // STEP  # in a minute


def _share(label: str, about: str, advanced: bool = False) -> Parameter:
    return Parameter(label, about, 0.3, 1, advanced=advanced)


def _speed(label: str) -> Parameter:
    about = "Left blank, speeds stay within those that the model was fitted on."
    return Parameter(label, about, 0, _FASTEST, "km/h", blank="as fitted")


class Evidence(Table):
    """What a fit has seen, and how well it followed it."""

    slowest: Annotated[float, Parameter("Slowest", "In km/h.", 0, 2 * _FASTEST)] = _WALK
    fastest: Annotated[float, Parameter("Fastest", "In km/h.", 0, 2 * _FASTEST)] = _PAPERS_FASTEST
    minutes: Annotated[float, Parameter("Minutes", "How long it ran.", 0, 10**4)] = 10**4
    rmse: Annotated[float, Parameter("RMSE", "In bpm.", 0, 10**4)] = 0.0
    r2: Annotated[float, Parameter("R²", "The share of the variance explained.", 0, 1)] = 1.0


class Programme(RunnerProblem):
    """Find a speed for each minute that takes the heart rate up into a zone, and down again.

    The cost is the mean squared distance from the target, plus the mean squared change of speed.
    Any plan that crosses the ceiling costs more than every plan that does not.
    """

    kind = "running-programme"
    label = "Running programme"
    resets: ClassVar = {"student": ("model", "fitted", "evidence", "slowest", "fastest")}

    student: StudentName = "boy-1"
    fitter: PapersFitter = "ga"
    model: ModelName = "five-parameter"
    fitted: Annotated[
        dict[str, float] | None,
        Parameter(
            "Fitted",
            "The model's parameters, from a fit.",
            blank="the student's",
            shape="a table of numbers",
            hidden=True,
        ),
    ] = None
    evidence: Annotated[
        Evidence | None,
        Parameter(
            "Evidence",
            "What that fit rests on.",
            blank="3 to 14 km/h for the paper's students",
            shape="a table of slowest, fastest, minutes, rmse and r2",
            hidden=True,
        ),
    ] = None
    age: Annotated[
        int, Parameter("Age", "The highest heart rate is taken as 220 less this.", 8, 100, "years")
    ] = 16
    rest: Annotated[
        float, Parameter("Resting rate", "The plan starts from it.", 30, 120, "bpm", "55 to 85")
    ] = 70.0
    duration: Annotated[
        int, Parameter("Duration", "There is a gene for each minute.", 5, 120, "min", "10 to 40")
    ] = 20
    zone_from: Annotated[
        float, _share("Zone from", "As a share of the way from the resting to the highest rate.")
    ] = 0.6
    zone_to: Annotated[float, _share("Zone to", "The target is the middle of the zone.")] = 0.8
    ceiling: Annotated[
        float, _share("Ceiling", "As a share of the highest rate.", advanced=True)
    ] = 0.9
    slowest: Annotated[float | None, _speed("Slowest")] = None
    fastest: Annotated[float | None, _speed("Fastest")] = None

    @staticmethod
    def after(fit: HeartRateFit, solution: Array) -> dict[str, Any]:
        """The settings that plan for a fitted student, but for her age and resting rate."""
        found, (slowest, fastest) = fit.metrics(solution), fit.fitted_speeds
        evidence = {
            "slowest": slowest,
            "fastest": fastest,
            "minutes": round(fit.run.minutes * (1 - fit.test), 1),
            "rmse": round(float(np.fmin(found["rmse"], 10**4)), 2),
            "r2": round(float(np.fmax(found["r2"], 0)), 3),
        }
        return {
            "kind": Programme.kind,
            "model": fit.model,
            "fitted": fit.values(solution),
            "evidence": evidence,
        }

    # The aim

    def level(self, share: float) -> float:
        """The heart rate at a share of the way from rest to the highest (Karvonen's rule)."""
        return self.rest + share * (220 - self.age - self.rest)

    @property
    def zone(self) -> tuple[float, float]:
        return self.level(self.zone_from), self.level(self.zone_to)

    @property
    def limit(self) -> float:
        """The ceiling, in beats a minute."""
        return self.ceiling * (220 - self.age)

    @property
    def minutes(self) -> Array:
        return np.arange(self.points) / _STEPS

    @property
    def target(self) -> Array:
        """A fifth of the time is for warming up, and a fifth for cooling down."""
        middle = (self.zone_from + self.zone_to) / 2
        levels = [self.level(share) for share in (0, middle, middle, min(middle, _COOLED))]
        return np.interp(self.minutes / self.duration, [0, 0.2, 0.8, 1], levels)

    @property
    def known(self) -> Evidence:
        return self.evidence or Evidence()

    @property
    def known_speeds(self) -> tuple[float, float]:
        return self.known.slowest, self.known.fastest

    @property
    def speeds(self) -> tuple[float, float]:
        low, high = self.known_speeds
        high = high if self.fastest is None else self.fastest
        return (max(low, min(_WALK, high)) if self.slowest is None else self.slowest), high

    def ranges(self) -> Ranges:
        return {f"v{minute}": self.speeds for minute in range(1, self.duration + 1)}

    # A plan

    @property
    def values(self) -> dict[str, float]:
        return self.fitted or STUDENTS[self.student].values(self.fitter, self.rest)

    @property
    def points(self) -> int:
        return _STEPS * self.duration + 1

    @np.errstate(all="ignore")
    def rates(self, plans: Array) -> Array:
        """The heart rates (count, points) that plans (count, minutes) lead to."""
        values = self.heart.prudent(self.values)
        parameters = [np.full(len(plans), values[name]) for name in self.heart.quantities]
        efforts = self.heart.effort(plans.T).repeat(_STEPS, axis=0)
        return self.heart.curves(parameters, efforts, 1 / _STEPS, self.rest).T.copy()

    @np.errstate(all="ignore")
    def costs(self, solutions: Array) -> Array:
        rates = self.rates(solutions)
        misses, changes = (rates - self.target)[:, 1:], np.diff(solutions)
        cost = (misses * misses).mean(axis=1) + (changes * changes).mean(axis=1)
        return cost + PENALTY * (rates.max(axis=1) > self.limit) * rates.max(axis=1) / self.limit

    def _course(self, solution: Array) -> Array:
        return self.rates(solution[None])[0]

    def peak(self, plan: Array) -> float:
        return float(self.course(plan).max())

    def rounded(self, plan: Array) -> Array:
        """To tenths, as on a treadmill; downward, if the nearest would cross the ceiling."""
        nearest = plan.round(1)
        return nearest if self.peak(nearest) <= self.limit else np.floor(plan * 10) / 10

    def flaw(self, solution: Array) -> str:
        if self.peak(solution) <= self.limit:
            return ""
        return f"No plan under the ceiling of {self.limit:.0f} bpm has been found"

    def metrics(self, solution: Array) -> dict[str, float]:
        rates, (low, high) = self.course(solution), self.zone
        return {
            "peak": float(rates.max()),
            "ceiling": self.limit,
            "distance": float(solution.sum() / 60),
            "minutes_in_zone": np.count_nonzero((rates[1:] >= low) & (rates[1:] <= high)) / _STEPS,
        }

    def scores(self, solution: Array) -> list[str]:
        if self.flaw(solution):
            return []
        found = self.metrics(solution)
        return [
            f"{found['distance']:.2f} km, with {found['minutes_in_zone']:.0f} of {self.duration} "
            f"minutes in the zone; a peak of {found['peak']:.0f} bpm, under the ceiling of "
            f"{self.limit:.0f}."
        ]

    def cautions(self, solution: Array) -> list[str]:
        doubts = self._doubts
        return [*self._shortfalls(solution), *self._overreach(), *weakness(self.known.r2), *doubts]

    @cached_property
    def _doubts(self) -> list[str]:
        return self.heart.doubts(self.values, self.known_speeds)

    def _shortfalls(self, plan: Array) -> Iterator[str]:
        slowest, fastest = self.speeds
        least, most = (self.course(np.full_like(plan, speed)) for speed in self.speeds)
        rates = self.course(plan)
        if least.max() > self.limit:
            yield f"There is none: even {number(slowest)} km/h throughout crosses it."
        elif most.max() < self.zone[0]:
            yield f"Even {number(fastest)} km/h throughout does not reach the zone."
        elif self.target.max() > self.limit:
            yield "The target is above the ceiling, so it cannot be met; lower the zone."
        elif rates.max() <= self.limit and (miss := np.abs(rates - self.target).mean()) > _FAR:
            yield f"It is {miss:.0f} bpm from the target, on average."
        if 0 <= self.limit - rates.max() < self.known.rmse:
            yield f"The fit was out by {self.known.rmse:.0f} bpm, which could cross the ceiling."

    def _overreach(self) -> Iterator[str]:
        known, (slowest, fastest) = self.known, self.speeds
        if slowest < known.slowest or fastest > known.fastest:
            yield f"The model was fitted only on {known.slowest:g} to {known.fastest:g} km/h."
        if self.duration > known.minutes + 1:
            yield f"The model was fitted on only {known.minutes:.0f} minutes."

    def recommended(self, encoding: str) -> dict[str, Any]:
        if encoding != "real":
            return super().recommended(encoding)
        algorithm = {
            "crossover": {"kind": "blend", "probability": 1},
            "mutation": {"kind": "shrinking-gaussian"},
        }
        return {"algorithm": algorithm, "stop": {"generations": max(100, 10 * self.duration)}}

    # In words

    @property
    def title(self) -> str:
        whom = "your fitted model" if self.fitted else STUDENTS[self.student].label
        return f"A {self.duration}-minute programme for {whom}"

    @property
    def reading(self) -> str:
        return f"the cost of a{self.title[1:]}"

    @property
    def aim(self) -> str:
        low, high = self.zone
        return (
            f"Age {self.age}, resting at {self.rest:g} bpm; a zone of {low:.0f} to {high:.0f} bpm."
        )

    def idle(self, setup: "Setup") -> set[str]:
        return {"model", "fitter"} if self.fitted else {"model"}

    def note(self, setup: "Setup") -> str:
        zone, speeds = ("{:.4g} to {:.4g}".format(*x) for x in (map(round, self.zone), self.speeds))
        return f"Zone {zone} bpm, ceiling {self.limit:.0f}; {speeds} km/h"

    @model_validator(mode="before")
    @classmethod
    def _take_fit(cls, values: Any) -> Any:
        if not (isinstance(values, dict) and values.get("fitted") is not None):
            return values
        for key, what in (("age", "age"), ("rest", "resting rate"), ("evidence", "speeds")):
            if values.get(key) is None:
                raise SettingError(
                    key, f"is missing; a fitted model needs the runner's own {what}."
                )
        return {"model": "lag"} | values | {"student": "own"}

    @model_validator(mode="after")
    def _check_aim(self) -> Self:
        if self.fitted is None and self.student == "own":
            raise SettingError("student", "needs a fit; make a heart-rate fit, and plan from it.")
        if self.fitted is None and self.model != "five-parameter":
            raise SettingError("model", "must be five-parameter for the paper's students.")
        self._check_fit()
        if self.zone_from >= self.zone_to:
            raise SettingError("zone_to", "must be above where the zone begins.")
        if self.rest >= self.limit:
            raise SettingError("rest", f"must be under the ceiling of {self.limit:.0f} bpm.")
        if self.speeds[0] > self.speeds[1]:
            key = "fastest" if self.slowest is None else "slowest"
            raise SettingError(key, "leaves no speeds: {:g} is above {:g}.".format(*self.speeds))
        return self

    def _check_fit(self) -> None:
        ranges = self.heart.ranges()
        if self.values.keys() != ranges.keys():
            raise SettingError(
                "fitted", f"must give {listed([*ranges])} for the {self.model} model."
            )
        for name, value in (self.fitted or {}).items():
            if not ranges[name][0] <= value <= ranges[name][1]:
                raise SettingError(f"fitted.{name}", "must be from {} to {}.".format(*ranges[name]))
