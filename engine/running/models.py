"""Two models of how the heart answers to running. Each works out a whole population at once."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from engine.population import Array
from engine.running.recording import Recording

_NOTICEABLE = 5  # bpm


class Quantity(NamedTuple):
    """One of a model's parameters."""

    low: float
    high: float
    unit: str
    meaning: str

    def remark(self, value: float) -> str:
        nearest = min(value - self.low, self.high - value) / (self.high - self.low)
        return self.meaning + ", at its limit" * bool(nearest < 1e-4)


class Model:
    label: ClassVar[str]
    about: ClassVar[str]
    quantities: ClassVar[Mapping[str, Quantity]]

    def help(self) -> str:
        return self.about

    def ranges(self) -> dict[str, tuple[float, float]]:
        return {name: (each.low, each.high) for name, each in self.quantities.items()}

    def effort(self, speed: Array) -> Array:
        """What drives the heart."""
        return speed

    def curves(
        self, parameters: Sequence[Array], efforts: Array, step: float, start: float
    ) -> Array:
        """Heart rates (steps + 1, count), from `start`, at moments that are `step` minutes apart.

        Each parameter is (count,) or (1,), and the efforts are (steps, count) or (steps, 1).
        """
        raise NotImplementedError

    def runaway(self, values: Mapping[str, float]) -> str:
        """Why the heart rate would never settle at a steady speed, if it would not."""
        raise NotImplementedError

    def prudent(self, values: Mapping[str, float]) -> Mapping[str, float]:
        """The values to plan with."""
        return values

    @np.errstate(all="ignore")
    def doubts(self, values: Mapping[str, float], speeds: tuple[float, float]) -> list[str]:
        """About the model with these values, fitted between these speeds."""
        doubts = []
        if reason := self.runaway(values):
            doubts.append(f"The model is unbounded, so it would never settle: {reason}.")
        parameters = [np.full(2, values[name]) for name in self.quantities]
        efforts = np.tile(self.effort(np.array(speeds)), (60, 1))  # five minutes at each
        slow, fast = self.curves(parameters, efforts, 1 / 12, 100)[-1]
        if fast - slow < _NOTICEABLE:
            doubts.append(
                "Speed makes hardly any difference in this fit, so it cannot guide a plan."
            )
        return doubts

    @np.errstate(all="ignore")
    def courses(self, solutions: Array, run: Recording) -> Array:
        """What solutions (count, parameters) predict for a run: (moments, count)."""
        efforts, step = run.means(self.effort(run.speed)), run.moments[1] - run.moments[0]
        return self.curves([*solutions.T.copy()], efforts[:, None], step / 60, run.heart_rate[0])

    @np.errstate(all="ignore")
    def follow(self, solutions: Array, run: Recording) -> Array:
        """The same at the times of its readings: (count, readings)."""
        moments, curves = run.moments, self.courses(solutions, run)
        places = (run.readings[0] - moments[0]) / (moments[1] - moments[0])
        before = places.astype(int).clip(max=len(moments) - 2)
        rises = np.diff(curves, axis=0)[before]
        rises *= (places - before)[:, None]
        rises += curves[before]
        return np.ascontiguousarray(rises.T)


class Lag(Model):
    label = "Lag"
    about = (
        "tau HR′ = a + b speed + c t − HR: the heart rate chases a level that rises with speed "
        "and drifts with time."
    )
    quantities: ClassVar = {
        "tau": Quantity(5, 300, "s", "lag"),
        "a": Quantity(40, 160, "bpm", "level at a standstill"),
        "b": Quantity(0, 20, "bpm/(km/h)", "rise with speed"),
        "c": Quantity(-1, 3, "bpm/min", "drift"),
    }

    def curves(
        self, parameters: Sequence[Array], efforts: Array, step: float, start: float
    ) -> Array:
        tau, a, b, c = parameters
        minutes = step * (np.arange(len(efforts))[:, None] + 0.5)
        left = np.exp(-60 * step / tau)  # the share of the gap to the level that a step leaves
        pulls = (1 - left) * (a + b * efforts + c * minutes)
        rates = [np.full(pulls.shape[1], start)]
        for pull in pulls:
            rates.append(left * rates[-1] + pull)
        return np.array(rates)

    def prudent(self, values: Mapping[str, float]) -> Mapping[str, float]:
        """A falling drift would let the speed rise for as long as the plan lasts."""
        return {**values, "c": max(0, values["c"])}

    def runaway(self, values: Mapping[str, float]) -> str:
        return ""  # its drift is steady, and is there for all to read


class FiveParameter(Model):
    label = "Five-parameter"
    about = (
        "Cheng and others' model (2008): a quick answer to the square of the speed, and a slow "
        "one that sets in above a threshold."
    )
    quantities: ClassVar = {
        "a1": Quantity(0.01, 5, "/min", "quick recovery"),
        "a2": Quantity(0.01, 5, "bpm/min/(km/h)²", "quick rise"),
        "a3": Quantity(0.01, 5, "/min", "slow recovery"),
        "a4": Quantity(0.01, 5, "(km/h)²/min/bpm", "slow rise"),
        "a5": Quantity(0.01, 5, "bpm", "threshold"),
        "rest": Quantity(40, 130, "bpm", "resting rate"),
    }

    def effort(self, speed: Array) -> Array:
        return speed * speed

    def curves(
        self, parameters: Sequence[Array], efforts: Array, step: float, start: float
    ) -> Array:
        a1, a2, a3, a4, a5, rest = parameters
        # A change over half a step, since that is what the method below asks for most.
        k1, k2, k3, k4 = (step / 2 * a for a in (a1, a2, a3, a4))
        sharpness, one = np.array(15.0), np.array(1.0)  # numpy takes an array more quickly

        def change(x1: Array, x2: Array, effort: Array) -> tuple[Array, Array]:
            past_threshold = x1 / (one + np.exp(sharpness * (a5 - x1)))
            return k2 * (x2 + effort) - k1 * x1, k4 * past_threshold - k3 * x2

        x2 = np.zeros(max(len(a1), efforts.shape[1]))
        x1, third = x2 + (start - rest), np.array(1 / 3)
        rises = [x1]
        for effort in np.broadcast_to(efforts, (len(efforts), len(x2))).copy():  # Runge-Kutta
            p1, p2 = change(x1, x2, effort)
            q1, q2 = change(x1 + p1, x2 + p2, effort)
            r1, r2 = change(x1 + q1, x2 + q2, effort)
            r1, r2 = r1 + r1, r2 + r2
            s1, s2 = change(x1 + r1, x2 + r2, effort)
            x1 = x1 + third * (p1 + q1 + q1 + r1 + s1)
            x2 = x2 + third * (p2 + q2 + q2 + r2 + s2)
            rises.append(x1)
        return rest + np.array(rises)

    def runaway(self, values: Mapping[str, float]) -> str:
        feedback = values["a2"] * values["a4"] / (values["a1"] * values["a3"])
        return f"a2 a4 ÷ (a1 a3) is {feedback:.3g}, and must be under 1" * (feedback >= 1)


MODELS: dict[str, Model] = {"lag": Lag(), "five-parameter": FiveParameter()}
