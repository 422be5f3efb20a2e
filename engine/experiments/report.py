"""Results, judged: a line of statistics for each combination, and its test against a baseline."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import nan

import numpy as np

from engine.experiments.design import Outcome
from engine.experiments.inference import Comparison, Summary, compare, summary, wilson
from engine.experiments.plan import Cell, Plan
from engine.experiments.results import Results
from engine.experiments.trials import Trials
from engine.population import Array
from engine.progress import stop_if_asked
from engine.wording import counted, number

COUNTS = ("evaluations", "generations")
_SIDES = {  # the words for beating the baseline, and for losing to it
    "best": ("better", "worse"),
    "success": ("succeeds more often", "succeeds less often"),
    "evaluations": ("fewer evaluations", "more evaluations"),
    "test-error": ("better", "worse"),
    "generations": ("fewer generations", "more generations"),
}


@dataclass(frozen=True, eq=False)
class Line:
    cell: Cell
    trials: Trials
    outcome: Outcome
    values: Array  # each run's outcome; or, if that is success, its best fitness
    summary: Summary
    to_success: Summary  # of the evaluations that the successful runs needed
    baseline: int  # the cell that it is tested against, which may be itself
    comparison: Comparison | None = None

    @property
    def runs(self) -> int:
        return len(self.values)

    @property
    def rises(self) -> bool:
        """Whether higher values are better."""
        return self.outcome in ("best", "success") and self.cell.settings.problem.maximizes

    @property
    def merit(self) -> Array:
        """Each run's outcome, such that higher is better."""
        if self.outcome == "success":
            return np.isfinite(self.trials.records["evaluations_to_success"])
        # The same tour from another start differs in its last digits, which are no merit.
        mantissas, exponents = np.frexp(self.values if self.rises else -self.values)
        return np.nan_to_num(np.ldexp(np.rint(mantissas * 2**40), exponents - 40), nan=-np.inf)

    @property
    def extremes(self) -> tuple[float, float]:
        """The best and the worst."""
        least, most = self.summary.least, self.summary.most
        return (most, least) if self.rises else (least, most)

    @property
    def mean_evaluations(self) -> float:
        return float(self.trials.records["evaluations"].mean()) if self.runs else nan

    @property
    def success(self) -> tuple[float, float, float]:
        """The share of runs that succeeded, and its interval."""
        if not (self.cell.target and self.runs):
            return nan, nan, nan
        return self.to_success.valid / self.runs, *wilson(self.to_success.valid, self.runs)

    @property
    def estimate(self) -> tuple[float, float, float]:
        """The mean outcome, and its interval."""
        if self.outcome == "success":
            return self.success
        return self.summary.mean, self.summary.low, self.summary.high


@dataclass(frozen=True, eq=False)
class Report:
    results: Results
    outcome: Outcome
    baseline: int
    lines: list[Line]

    @classmethod
    def of(
        cls,
        results: Results,
        outcome: Outcome | None = None,
        baseline: int | None = None,
        tested: bool = True,
    ) -> "Report":
        """The outcome and the baseline are the design's, unless they are given."""
        plan = results.plan
        outcome = outcome or plan.design.outcome
        if baseline is None:
            baseline = plan.find(plan.design.baseline) if plan.design.baseline else 0
        rows = zip(plan.cells, results.trials, _baselines(plan, baseline), strict=True)
        lines = [_line(cell, trials, outcome, against) for cell, trials, against in rows]
        places = [
            place
            for place, line in enumerate(lines)
            if tested and line.baseline != place and line.runs and lines[line.baseline].runs
        ]
        pairs = [(lines[place].merit, lines[lines[place].baseline].merit) for place in places]
        for place, comparison in zip(places, compare(pairs), strict=True):
            lines[place] = replace(lines[place], comparison=comparison)
        return cls(results, outcome, baseline, lines)

    @property
    def plan(self) -> Plan:
        return self.results.plan

    @property
    def has_targets(self) -> bool:
        return self.plan.has_targets

    @cached_property
    def has_tests(self) -> bool:
        return any(line.comparison for line in self.lines)

    @property
    def measure(self) -> str:
        """What the problems' values are called."""
        measures = {cell.settings.problem.measure for cell in self.plan.cells}
        return measures.pop() if len(measures) == 1 else "value"

    @property
    def quantity(self) -> str:
        """What the lines' values are."""
        is_fitness = self.outcome in ("best", "success")
        return f"Best {self.measure}" if is_fitness else self.outcome.capitalize().replace("-", " ")

    @property
    def outcome_label(self) -> str:
        return "Success rate" if self.outcome == "success" else self.quantity

    @property
    def title(self) -> str:
        titles = {cell.settings.problem.title for cell in self.plan.cells}
        return self.plan.design.title or (titles.pop() if len(titles) == 1 else "several problems")

    @property
    def caption(self) -> str:
        plan, results = self.plan, self.results
        parts = [f"{counted(plan.design.repeats, 'run')} each", f"seed {plan.seed}"]
        if len(goals := {cell.settings.problem.direction for cell in plan.cells}) == 1:
            parts.insert(0, goals.pop().capitalize())
        if plan.budget:
            parts.append(f"a budget of {counted(plan.budget, 'evaluation')}")
        if not results.is_complete:
            parts.append(f"only {results.done:,} of {plan.runs:,} runs made")
        if results.failed:
            parts.append(f"{results.failed:,} failed")
        return "; ".join(parts)

    def verdict(self, line: Line) -> str:
        """How it compares with its baseline, in a few words."""
        if not (comparison := line.comparison):
            return "baseline" if self.has_tests and self.lines[line.baseline] is line else ""
        if not comparison.is_clear:
            runs = min(line.runs, self.lines[line.baseline].runs)
            return f"no clear difference at {counted(runs, 'run')}"
        side = _SIDES[self.outcome][comparison.effect < 0.5]
        ours, theirs = (
            (number(each.summary.median), number(each.summary.mean))
            for each in (line, self.lines[line.baseline])
        )
        is_slight = self.outcome == "best" and ours == theirs
        return (
            f"{side}, but only past 6 digits" if is_slight else f"{side} ({comparison.size} effect)"
        )


def _line(cell: Cell, trials: Trials, outcome: Outcome, baseline: int) -> Line:
    stop_if_asked()
    values = trials.records[outcome if outcome in COUNTS else "best_fitness"].astype(float)
    if outcome == "test-error":
        values = trials.details.get("metrics.test_error", np.full(len(values), np.nan))
    to_success = summary(trials.records["evaluations_to_success"])
    return Line(cell, trials, outcome, values, summary(values), to_success, baseline)


def _baselines(plan: Plan, chosen: int) -> list[int]:
    """Fitness compares only within a problem, so each has the cell most like the chosen one."""
    wanted = plan.cells[chosen]

    def likeness(place: int) -> tuple[bool, int]:
        cell = plan.cells[place]
        if cell.place is None or wanted.place is None:
            is_alike = cell.settings.algorithm.method == wanted.settings.algorithm.method
            return place == chosen, 0 if cell.place == wanted.place and is_alike else -1
        return place == chosen, sum(a == b for a, b in zip(cell.place, wanted.place, strict=True))

    def groups(cell: Cell) -> tuple[object, object]:
        """A rival is held only to a cell that had as many evaluations, if there is one."""
        problem = id(cell.settings.problem)
        return problem, (problem, cell.settings.stop.evaluations)

    nearest: dict[object, int] = {}
    for place in sorted(range(len(plan.cells)), key=likeness, reverse=True):
        for group in groups(cell := plan.cells[place])[
            : 1 + (cell.place is not None or place == chosen)
        ]:
            nearest.setdefault(group, place)
    return [
        nearest.get(equals, nearest[problem]) if cell.place is None else nearest[problem]
        for cell in plan.cells
        for problem, equals in [groups(cell)]
    ]
