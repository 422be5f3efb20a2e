"""What counts as success."""

from typing import NamedTuple

from engine.experiments.design import Design
from engine.population import Array
from engine.problems.base import NumericProblem, Problem
from engine.settings import Settings

_ROUNDING = 1e-12  # of the target: a sum may depend on its order


class Target(NamedTuple):
    fitness: float
    tolerance: float

    def is_met(self, fitness: Array | float, maximizes: bool) -> Array | bool:
        slack = self.tolerance + _ROUNDING * abs(self.fitness)
        return fitness >= self.fitness - slack if maximizes else fitness <= self.fitness + slack


def known_optimum(problem: Problem) -> float | None:
    """The best point of a grid is only a guess at it."""
    if isinstance(problem, NumericProblem) and not problem.knows_optimum:
        return None
    optimum = problem.optimum()
    return float(optimum.fitness) if optimum else None


def usual_tolerance(optimum: float) -> float:
    """For a function of real numbers, whose optimum is hardly ever hit exactly."""
    return max(0.01, float(f"{abs(optimum) / 1000:.2g}"))


def target_of(settings: Settings, design: Design) -> Target | None:
    """The user's target, or else the optimum; but noise would reach that by luck."""
    problem, tolerance = settings.problem, 0.0
    fitness = settings.stop.target if design.target is None else design.target
    if fitness is None:
        if problem.deviation or (fitness := known_optimum(problem)) is None:
            return None
        if isinstance(problem, NumericProblem):
            tolerance = usual_tolerance(fitness)
    return Target(fitness, tolerance if design.tolerance is None else design.tolerance)
