"""The standard test functions. All are minimised."""

from math import factorial
from typing import Annotated, ClassVar

import numpy as np

from engine import limits
from engine.parameters import Parameter
from engine.population import Array
from engine.problems.base import NumericProblem, Optimum, Ranges

_SERIES = [(-1) ** (n // 2) * np.pi**n / factorial(n) for n in range(19, 0, -2)]


def _total(terms: Array) -> Array:
    return np.add.reduce(terms, axis=-1)


def _squares(terms: Array) -> Array:
    return np.einsum("...i,...i->...", terms, terms)


def _sin_pi(x: Array) -> Array:
    """sin πx for x within ±1/2, by its series: to the last digit, and twice as quick as np.sin."""
    square = x * x
    total = square * _SERIES[0]
    for coefficient in _SERIES[1:-1]:
        total += coefficient
        total *= square
    total += _SERIES[-1]
    total *= x
    return total


def _dimensions(low: int = 1) -> Parameter:
    return Parameter(
        "Variables", "How many variables there are.", low, limits.GENES, usual="2 to 30"
    )


class Benchmark(NumericProblem):
    """A cost over a cube from -bound to bound, lowest where every variable is `best_at`."""

    knows_optimum = True
    bound: ClassVar[float]
    best_at: ClassVar[float] = 0

    @property
    def maximizes(self) -> bool:
        return False

    @property
    def count(self) -> int:
        return 2

    def ranges(self) -> Ranges:
        return {f"x{i + 1}": (-self.bound, self.bound) for i in range(self.count)}

    def minimum(self) -> float:
        return 0

    def optimum(self) -> Optimum:
        return Optimum(self.minimum(), np.full((1, self.count), float(self.best_at)))


class Scalable(Benchmark):
    """A benchmark that is defined for any number of variables."""

    dimensions: Annotated[int, _dimensions()] = 2

    @property
    def count(self) -> int:
        return self.dimensions


class Sphere(Scalable):
    """De Jong's first function, the sum of squares: one smooth bowl."""

    kind = "sphere"
    label = "Sphere (De Jong 1)"
    bound = 5.12

    dimensions: Annotated[int, _dimensions()] = 3

    def evaluate(self, x: Array) -> Array:
        return _total(x**2)


class Rosenbrock(Scalable):
    """De Jong's second function: a narrow, curved valley with a nearly level floor."""

    kind = "rosenbrock"
    label = "Rosenbrock (De Jong 2)"
    bound = 2.048
    best_at = 1

    dimensions: Annotated[int, _dimensions(low=2)] = 2

    def evaluate(self, x: Array) -> Array:
        this, following = x[..., :-1], x[..., 1:]
        return _total(100 * (following - this**2) ** 2 + (1 - this) ** 2)


class Step(Scalable):
    """De Jong's third function, the sum of the variables rounded down: level steps, no slope."""

    kind = "step"
    label = "Step (De Jong 3)"
    bound = 5.12
    best_at = -5.12

    dimensions: Annotated[int, _dimensions()] = 5

    def evaluate(self, x: Array) -> Array:
        return _total(np.floor(x))

    def minimum(self) -> float:
        return -6 * self.dimensions


class Quartic(Scalable):
    """De Jong's fourth function: a flat-bottomed bowl, with noise on every evaluation."""

    kind = "quartic"
    label = "Noisy quartic (De Jong 4)"
    bound = 1.28

    dimensions: Annotated[int, _dimensions()] = 30
    noise: Annotated[
        float,
        Parameter(
            "Noise", "The standard deviation of the Gaussian noise.", 0, 1000, usual="0 to 1"
        ),
    ] = 1.0

    @property
    def deviation(self) -> float:
        return self.noise

    def evaluate(self, x: Array) -> Array:
        return _total(np.arange(1, self.dimensions + 1) * (x**2) ** 2)


class Foxholes(Benchmark):
    """De Jong's fifth function, by Shekel: a plain with 25 narrow holes of different depths."""

    kind = "foxholes"
    label = "Foxholes (De Jong 5)"
    bound = 65.536
    best_at = -31.97833

    @property
    def effort(self) -> int:
        return 200

    def evaluate(self, x: Array) -> Array:
        square = (x[..., None] - np.arange(-32, 33, 16)) ** 2
        sixth = square * square * square
        holes = sixth[..., 0, None, :] + sixth[..., 1, :, None]
        return 1 / (0.002 + _total(1 / (np.arange(1, 26) + holes.reshape(*x.shape[:-1], 25))))

    def minimum(self) -> float:
        return 0.99800383779445


class Rastrigin(Scalable):
    """A bowl covered in a regular grid of local minima."""

    kind = "rastrigin"
    label = "Rastrigin"
    bound = 5.12

    def evaluate(self, x: Array) -> Array:
        ripples = _sin_pi(x - np.rint(x))  # 1 - cos 2πx is 2 sin² πx, which loses no digits
        return _squares(x) + 20 * _squares(ripples)


class Ackley(Scalable):
    """A nearly level, rippled plain with one deep funnel."""

    kind = "ackley"
    label = "Ackley"
    bound = 32.768

    def evaluate(self, x: Array) -> Array:
        funnel = np.exp(-0.2 * np.sqrt(_total(x**2) / self.dimensions))
        ripples = np.exp(_total(np.cos(2 * np.pi * x)) / self.dimensions)
        return 20 * (1 - funnel) + (np.e - ripples)


class Griewank(Scalable):
    """A wide bowl with fine ripples that tie the variables together."""

    kind = "griewank"
    label = "Griewank"
    bound = 600

    def evaluate(self, x: Array) -> Array:
        ripples = np.cos(x / np.sqrt(np.arange(1, self.dimensions + 1))).prod(axis=-1)
        return _total(x**2) / 4000 + (1 - ripples)


class Schwefel(Scalable):
    """Many deep valleys, with the best near a corner and far from the second best."""

    kind = "schwefel"
    label = "Schwefel"
    bound = 500
    best_at = 420.9687463

    def evaluate(self, x: Array) -> Array:
        return _total(418.9828872724338 - x * np.sin(np.sqrt(np.abs(x))))


class Health(Scalable):
    """The TDR system's health level: the distance of some features from a goal of all zeros."""

    kind = "tdr"
    label = "TDR health level"
    encodings = ("integer", "real", "binary")
    bound = 28_000

    dimensions: Annotated[int, _dimensions()] = 30

    @property
    def measure(self) -> str:
        return "health"

    def ranges(self) -> Ranges:
        return dict.fromkeys(super().ranges(), (0, self.bound))

    def evaluate(self, x: Array) -> Array:
        return np.sqrt(_total(x * x))


class Himmelblau(Benchmark):
    """Four minima, all equally good. A population ends up in just one."""

    kind = "himmelblau"
    label = "Himmelblau"
    bound = 5

    def evaluate(self, x: Array) -> Array:
        first, second = x[..., 0], x[..., 1]
        return (first**2 + second - 11) ** 2 + (first + second**2 - 7) ** 2

    def optimum(self) -> Optimum:
        places = [(3, 2), (-2.805118, 3.131313), (-3.779310, -3.283186), (3.584428, -1.848127)]
        return Optimum(0, np.array(places))
