"""Fitting a model of the heart rate to a run."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import model_validator

from engine import limits
from engine.errors import InputError, SettingError
from engine.parameters import Parameter
from engine.population import Array
from engine.problems.base import Ranges
from engine.problems.runner import ModelName, PapersFitter, RunnerProblem, StudentName
from engine.running.recording import Recording
from engine.running.students import STUDENTS
from engine.wording import counted, number

if TYPE_CHECKING:
    from engine.operators.stage import Setup

FEWEST_READINGS = 5
UNITS = ("time_unit", "speed_unit", "distance_unit")

_MINUTES = 60 * limits.RECORDING_HOURS
_LITTLE = 0.5  # of the variance


def _unit(of: str, choices: str) -> Parameter:
    about = f"That of a table's {of}, if its header does not say."
    return Parameter(f"Unit of {of}", about, blank="the header's", shape=choices, hidden=True)


class HeartRateFit(RunnerProblem):
    """Find the parameters with which a model best follows a runner's heart rate.

    The cost is the root mean square of the error, in beats a minute.
    """

    kind = "heart-rate-fit"
    label = "Heart-rate fit"
    read_with = UNITS
    resets: ClassVar = {
        "student": ("readings", "model", "start", "end"),
        "readings": ("student", "model", "start", "end"),
    }

    file: Annotated[
        str | None,
        Parameter("File", "A run from a watch: FIT, TCX, GPX or a table.", blank="a student"),
    ] = None
    student: StudentName = "boy-1"
    fitter: PapersFitter = "ga"
    interval: Annotated[
        int,
        Parameter("Reading every", "How often a synthetic student's rate is read.", 1, 60, "s"),
    ] = 60
    readings: Annotated[
        str | None,
        Parameter(
            "Readings",
            "A table of time, speed and heart rate, as text.",
            blank="none",
            shape="text",
            hidden=True,
        ),
    ] = None
    time_unit: Annotated[str | None, _unit("time", "s, min, h or ms")] = None
    speed_unit: Annotated[str | None, _unit("speed", "km/h, m/s, mph, min/km or min/mi")] = None
    distance_unit: Annotated[str | None, _unit("distance", "m, km or mi")] = None
    model: ModelName = "five-parameter"
    start: Annotated[
        float | None,
        Parameter(
            "From", "Where the fit begins.", 0, _MINUTES, "min", blank="the start", advanced=True
        ),
    ] = None
    end: Annotated[
        float | None,
        Parameter("To", "Where the fit ends.", 0, _MINUTES, "min", blank="the end", advanced=True),
    ] = None
    test: Annotated[
        float,
        Parameter(
            "Held out",
            "The share of the run, at its end, that the fit never sees.",
            0,
            0.9,
            usual="0 to 0.3",
            advanced=True,
        ),
    ] = 0.0

    # The run

    @classmethod
    def read(cls, path: Path, **units: Any) -> dict[str, Any]:
        from engine.files.recordings import read_recording

        return {"readings": read_recording(path, units).recording.as_csv()}

    @cached_property
    def whole(self) -> Recording:
        if self.readings:
            return _parsed(self.readings)
        return STUDENTS[self.student].recording(self.fitter, self.interval)

    @cached_property
    def run(self) -> Recording:
        """As it is trimmed."""
        return self.whole.between(60 * (self.start or 0), 60 * (self.end or np.inf))

    @cached_property
    def trained(self) -> int:
        """How many of the readings, from the first, the fit sees."""
        times = self.run.readings[0]
        return int(times.searchsorted(times[-1] - self.test * (times[-1] - times[0]), "right"))

    @cached_property
    def fitted_speeds(self) -> tuple[float, float]:
        """The range that the fit has seen, without its briefest extremes, to a tenth of a km/h."""
        seen = self.run.between(0, self.run.readings[0][self.trained - 1])
        low, high = np.quantile(
            seen.speed[:-1], [0.02, 0.98], weights=np.diff(seen.time), method="inverted_cdf"
        )
        low, high = np.ceil(low * 10 - 1e-9) / 10, np.floor(high * 10 + 1e-9) / 10
        return abs(float(min(low, high))), float(high)

    # The fit

    def ranges(self) -> Ranges:
        return self.heart.ranges()

    @property
    def points(self) -> int:
        return len(self.run.time) + len(self.run.moments)

    def residuals(self, solutions: Array) -> Array:
        """Measured less predicted, (count, readings), with the held-out ones last."""
        predicted = self.heart.follow(solutions, self.run)
        return np.subtract(self.run.readings[1], predicted, out=predicted)

    def _course(self, solution: Array) -> Array:
        return self.residuals(solution[None])[0]

    def costs(self, solutions: Array) -> Array:
        return _root_mean_square(self.residuals(solutions)[:, : self.trained])

    def metrics(self, solution: Array) -> dict[str, float]:
        rates = self.run.readings[1]
        ours, flat = self.course(solution), rates - self.flat
        seen, unseen = slice(self.trained), slice(self.trained, None)
        errors = {"rmse": ours[seen], "flat_rmse": flat[seen]}
        if self.trained < len(rates):
            errors |= {"test_error": ours[unseen], "flat_test_error": flat[unseen]}
        found = {name: float(_root_mean_square(each)) for name, each in errors.items()}
        with np.errstate(all="ignore"):
            r2 = float(1 - np.square(np.divide(found["rmse"], found["flat_rmse"])))
        return found | {"r2": r2, "readings": len(rates)}

    @property
    def flat(self) -> float:
        """The prediction that ignores the speed."""
        return float(self.run.readings[1][: self.trained].mean())

    def values(self, solution: Array) -> dict[str, float]:
        return dict(zip(self.ranges(), solution.tolist(), strict=True))

    def scores(self, solution: Array) -> list[str]:
        found = self.metrics(solution)
        return [
            f"{lead} {number(found[name], 3)} bpm, against "
            f"{number(found[f'flat_{name}'], 3)} for a flat line."
            for name, lead in (("rmse", "RMSE"), ("test_error", "Held out:"))
            if name in found
        ]

    def cautions(self, solution: Array) -> list[str]:
        values = self.values(solution)
        cautions = weakness(self.metrics(solution)["r2"]) + self.heart.doubts(
            values, self.fitted_speeds
        )
        if self.trained < 3 * len(values):
            cautions.append("So few readings fix the curve, but not the parameters.")
        return cautions

    def recommended(self, encoding: str) -> dict[str, Any]:
        if encoding != "real":
            return super().recommended(encoding)
        # The parameters trade off against each other, in narrow valleys that lines can follow.
        algorithm = {
            "crossover": {"kind": "line", "reach": 2, "probability": 1},
            "mutation": {"kind": "shrinking-gaussian"},
            "survivors": {"kind": "best"},
        }
        return {"algorithm": algorithm, "stop": {"generations": 100}}

    # In words

    @property
    def title(self) -> str:
        whose = "your run" if self.readings else STUDENTS[self.student].label
        return f"{self.heart.label} model of {whose}"

    @property
    def measure(self) -> str:
        return "error (bpm)"

    @property
    def reading(self) -> str:
        return f"the error of the {self.title[0].lower()}{self.title[1:]}"

    def idle(self, setup: "Setup") -> set[str]:
        return {"fitter", "interval"} if self.readings else set()

    def note(self, setup: "Setup") -> str:
        return self.run.outline()

    @model_validator(mode="before")
    @classmethod
    def _take_readings(cls, values: Any) -> Any:
        """Of a typed table, only the time, the speed and the heart rate go any further."""
        if not (isinstance(values, dict) and isinstance(text := values.get("readings"), str)):
            return values
        units = {key: values[key] for key in UNITS if values.get(key) is not None}
        rest = {key: value for key, value in values.items() if key not in UNITS}
        return {"model": "lag"} | rest | {"readings": tidied(text, units), "student": "own"}

    @model_validator(mode="after")
    def _check_run(self) -> Self:
        if self.file is not None:
            raise SettingError("file", "cannot be read from here; give its contents as readings.")
        if self.student == "own" and not self.readings:
            raise SettingError(
                "student", "needs a run; choose a file, type one, or bring the last back."
            )
        if self.end is not None and self.end <= (self.start or 0):
            raise SettingError("end", "must be after the start.")
        if (count := len(self.run.readings[0])) < FEWEST_READINGS:
            left = f"leaves {counted(count, 'reading')} of a run of {self.whole.minutes:.3g} min"
            key = "start" if self.start else "end"
            raise SettingError(key, f"{left}, and a fit takes at least {FEWEST_READINGS}.")
        if self.trained < FEWEST_READINGS:
            raise SettingError("test", f"leaves too few of the {count} readings to fit; lower it.")
        return self


def weakness(r2: float) -> list[str]:
    """What there is to say against a fit that explains this share of the variance."""
    if not r2 > 0:
        return ["The model does no better than a flat line."]
    return [f"The model explains little: {r2:.0%} of the variance."] * (r2 < _LITTLE)


@lru_cache(maxsize=4)
def _parsed(text: str) -> Recording:
    return Recording.from_csv(text)


def tidied(text: str, units: Mapping[str, str]) -> str:
    with suppress(ValueError):
        if _parsed(text).is_sound:
            return text
    from engine.files.recordings import typed_recording

    try:
        return typed_recording(text, units).recording.as_csv()
    except SettingError:
        raise
    except InputError as error:
        raise SettingError("readings", f"cannot be used. {error}") from None


@np.errstate(all="ignore")
def _root_mean_square(errors: Array) -> Array:
    return np.sqrt(np.add.reduce(errors * errors, axis=-1) / errors.shape[-1])
