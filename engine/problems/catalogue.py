"""Every problem, by the name that settings use."""

from engine.parameters import by_kind
from engine.problems import benchmarks, bitstrings, formula, knapsack, puzzles, python, tours

PROBLEMS = by_kind(
    formula.Formula,
    python.PythonFunction,
    bitstrings.OneMax,
    bitstrings.Traps,
    bitstrings.RoyalRoad,
    puzzles.Phrase,
    puzzles.Queens,
    tours.Tour,
    knapsack.Knapsack,
    formula.SinePeaks,
    formula.SquareSine,
    formula.Goldberg,
    formula.Michalewicz1,
    formula.Michalewicz2,
    benchmarks.Sphere,
    benchmarks.Rosenbrock,
    benchmarks.Step,
    benchmarks.Quartic,
    benchmarks.Foxholes,
    benchmarks.Rastrigin,
    benchmarks.Ackley,
    benchmarks.Griewank,
    benchmarks.Schwefel,
    benchmarks.Himmelblau,
    benchmarks.Health,
)
