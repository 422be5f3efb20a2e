"""What the running lab's two problems share: a student, and a model of her heart."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Annotated, ClassVar

import numpy as np

from engine.parameters import Option, Parameter
from engine.population import Array
from engine.problems.base import NumericProblem
from engine.progress import stop_if_asked
from engine.running.models import MODELS, Model
from engine.running.students import STUDENTS, Fitter

_NUMBERS_AT_ONCE = 2**21

StudentName = Annotated[
    str, Parameter("Student", "One of the paper's ten, or your own run.", options=STUDENTS)
]
PapersFitter = Annotated[
    Fitter,
    Parameter(
        "Paper's values",
        "The paper fitted each student twice: by its GA, and by Levenberg-Marquardt.",
        options={
            "ga": Option("From its GA", "All ten are bounded."),
            "lm": Option("From its LM", "Boys 2 and 4 are unbounded."),
        },
        advanced=True,
    ),
]
ModelName = Annotated[
    str,
    Parameter(
        "Model",
        "How heart rate follows speed. Left out, it is lag for your own run, and five-parameter "
        "for the paper's students.",
        options=MODELS,
    ),
]


class RunnerProblem(NumericProblem):
    encodings: ClassVar[tuple[str, ...]] = ("real", "binary")
    has_own_method = True
    is_error = True

    if TYPE_CHECKING:  # each kind declares it, so that it has its own place in the form
        model: ModelName

    @property
    def heart(self) -> Model:
        return MODELS[self.model]

    @property
    def maximizes(self) -> bool:
        return False

    @property
    def points(self) -> int:
        """How many numbers a curve has."""
        raise NotImplementedError

    def costs(self, solutions: Array) -> Array:
        """Of solutions (count, variables)."""
        raise NotImplementedError

    def course(self, solution: Array) -> Array:
        """One solution's residuals, or its heart rates. Several views ask for the same few."""
        return self._remembered(solution.astype(float).tobytes())

    def _course(self, solution: Array) -> Array:
        raise NotImplementedError

    @cached_property
    def _remembered(self) -> Callable[[bytes], Array]:
        return lru_cache(maxsize=6)(lambda solution: self._course(np.frombuffer(solution)))

    def evaluate(self, solutions: Array) -> Array:
        rows, at_once = solutions.reshape(-1, solutions.shape[-1]), _NUMBERS_AT_ONCE // self.points
        costs = np.empty(len(rows))
        for first in range(0, len(rows), at_once):
            stop_if_asked()
            costs[first : first + at_once] = self.costs(rows[first : first + at_once])
        return costs.reshape(solutions.shape[:-1])

    def rounding(self, solutions: Array) -> Array:
        return 1e-8 * (1 + np.abs(self.evaluate(solutions)))  # errors grow from step to step

    def optimum(self) -> None:
        return None
