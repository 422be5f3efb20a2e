"""What a lesson can quote of a run or an experiment, by name."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeAlias

import numpy as np

from engine.analysis.schemata import Schema, expectations
from engine.analysis.statistics import ROW
from engine.analysis.walkthrough import Phase, Walkthrough
from engine.errors import InputError
from engine.experiments.report import Line, Report
from engine.population import Array
from engine.problems.heart_rate import HeartRateFit
from engine.problems.trees import TreeProblem
from engine.running.contest import Attempt, by_least_squares
from engine.snapshot import Snapshot
from engine.wording import listed

# Each is worked out only if it is wanted. Some take the number in square brackets after the name.
Facts: TypeAlias = dict[str, Callable[..., float | str]]

_MOST_LOCI = 14  # for every schema to be counted


def facts_of(subject: Snapshot | Report, schemata: Sequence[Schema] = ()) -> Facts:
    if isinstance(subject, Report):
        return _of_experiment(subject)
    return (
        _of_problem(subject)
        | _of_run(subject)
        | _of_breeding(subject)
        | _of_bits(subject, schemata)
    )


def _nth(items: Sequence[object] | Array, number: int) -> int:
    """Its index. People count from 1."""
    return range(len(items)).index(number - 1)


def _count(flags: Array) -> int:
    return int(np.count_nonzero(flags))


def _of_run(snapshot: Snapshot) -> Facts:
    setup, log, last = snapshot.setup, snapshot.log, snapshot.number
    genome, optimum = setup.genome, setup.problem.optimum()
    columns: Facts = {
        name: lambda at=last, name=name: float(log[name][at]) for name in ROW.names or ()
    }
    return columns | {
        "total": lambda at=last: float(log["mean"][at] * setup.size),
        "found": lambda at=last: at - int(log["stall"][at]),
        "distinct": lambda at=last: len(
            np.unique(snapshot.at(int(log["generation"][at])).genes, axis=0)
        ),
        "population": lambda: setup.size,
        "length": lambda: genome.length,
        "optimum": lambda: optimum.fitness if optimum else np.nan,
        "chromosome": lambda: genome.text(snapshot.champion),
        "fitness": lambda n: float(snapshot.fitness[_nth(snapshot.genes, n)]),
    }


def _of_problem(snapshot: Snapshot) -> Facts:
    """The best solution's variables and metrics; and what LM would make of a fit."""
    problem, solution = snapshot.setup.problem, snapshot.solution
    values = dict(zip(snapshot.setup.genome.names, solution.tolist(), strict=False))
    facts: Facts = {
        name: lambda value=value: value
        for name, value in (values | problem.metrics(solution)).items()
    }
    if isinstance(problem, TreeProblem):
        facts["tree"] = lambda: problem.text(snapshot.champion)
    if isinstance(problem, HeartRateFit):

        @cache
        def rival() -> Attempt:
            return by_least_squares(problem, snapshot.settings.seed)[1]

        facts["lm_rmse"] = lambda: float(problem.evaluate(rival().solution))
        facts["lm_evaluations"] = lambda: rival().evaluations
    return facts


def _of_breeding(snapshot: Snapshot) -> Facts:
    """Of the making of the next generation."""

    @cache
    def walk() -> Walkthrough:
        return Walkthrough.of(snapshot, snapshot.after(snapshot.number))

    def changed() -> int:
        before, after, *_ = walk().changes[Phase.MUTATE]
        alleles = snapshot.setup.genome.alleles
        return _count(alleles(before.genes) != alleles(after.genes))

    return {
        "share": lambda n: float(walk().shares[_nth(walk().shares, n)]),
        "copies": lambda n: _count(walk().parents == n - 1),
        "parents": lambda: listed([str(place + 1) for place in walk().parents]),
        "pool_total": lambda: float(walk().pool.fitness.sum()),
        "crossed_pairs": lambda: _count(walk().are_crossed),
        "crossed_total": lambda: float(walk().crossed.fitness.sum()),
        "mutated_total": lambda: float(walk().mutated.fitness.sum()),
        "flips": changed,
    }


def _of_bits(snapshot: Snapshot, schemata: Sequence[Schema]) -> Facts:
    def expected(n: int) -> tuple[float, float, float]:
        if not snapshot.number:
            raise InputError("Nothing is expected of generation 0, which has none before it.")
        algorithm = snapshot.settings.algorithm_after(snapshot.number - 1)
        previous = snapshot.at(snapshot.number - 1).latest.population
        return expectations(schemata[_nth(schemata, n)], previous, algorithm, snapshot.setup)

    def members(n: int, at: int = snapshot.number) -> int:
        return _count(schemata[_nth(schemata, n)].matches(snapshot.at(at).genes))

    def sampled() -> float:
        """Each choice of loci to fix gives as many schemata as there are patterns at them."""
        length = snapshot.setup.genome.length
        if length > _MOST_LOCI or snapshot.settings.encoding.kind != "binary":
            return np.nan
        codes = snapshot.setup.genome.alleles(snapshot.genes) @ 2 ** np.arange(length)
        return sum(len(np.unique(codes & fixed)) for fixed in range(2**length))

    return {
        "members": members,
        "first_members": lambda n: members(n, 0),
        "bound": lambda n: float(expected(n)[0]),
        "expected": lambda n: float(expected(n)[2]),
        "schemata": sampled,
    }


def _of_experiment(report: Report) -> Facts:
    """The number is that of a row of the summary."""

    def line(n: int) -> Line:
        return report.lines[_nth(report.lines, n)]

    return {
        "runs": lambda: report.plan.runs,
        "repeats": lambda: report.plan.design.repeats,
        "name": lambda n: line(n).cell.name,
        "median": lambda n: line(n).summary.median,
        "mean": lambda n: line(n).summary.mean,
        "success": lambda n: line(n).success[0],
        "evaluations": lambda n: line(n).mean_evaluations,
        "p": lambda n: test.adjusted if (test := line(n).comparison) else np.nan,
    }
