"""How the combinations get on as they spend evaluations."""

from typing import Any

import numpy as np

from engine.experiments.curves import quartiles
from engine.experiments.plan import Plan
from engine.experiments.report import Line
from engine.population import Array
from gui import theme as look
from gui.experiment.plots.base import (
    Chart,
    ScaledChart,
    names_of,
    series_mark,
)
from gui.theme import Mark, Theme
from gui.views.axis import Span
from gui.views.canvas import Canvas
from gui.views.legend import remark

_MOST_BANDS = 3
_MOST_STEPS = 400


class Clock:
    """A chart's axis of evaluations, and its curves."""

    def __init__(self, chart: Chart) -> None:
        self._chart, tip = chart, "Count the evaluations on a logarithmic scale"
        chart.add_switch("log time", "Log time", tip, on=True)
        self.series: list[tuple[Mark, Line]] = []
        self.marks: list[Mark] = []
        self.span: Span = (0, 1)

    def follow(self) -> None:
        chart, wanted, plan = self._chart, self._chart.frame.cells, self._chart.report.plan
        # The rivals come last, and are not to be crowded out.
        rivals = [at for at in wanted if plan.cells[at].place is None][:4]
        cells = chart.spaced([at for at in wanted if at not in rivals], len(rivals))
        cells = sorted(cells + rivals)
        lines, (names, key) = [chart.report.lines[at] for at in cells], names_of(plan, cells)
        self.series = [
            (series_mark(index, names[index], 4.2 if chart.frame.chosen == (at,) else 2.2), line)
            for index, (at, line) in enumerate(zip(cells, lines, strict=True))
            if line.runs
        ]
        self.marks = [*remark(key and f"{key}:"), *(mark for mark, _ in self.series)]
        self.marks += chart.left_out(len(cells), len(wanted))
        first = min(line.cell.settings.algorithm.population for line in lines)
        last = max(line.trials.records["evaluations"].max(initial=first + 1) for line in lines)
        low, high = self.place(np.array([first, last])).tolist()
        self.span = (low - 0.015 * (high - low), high + 0.015 * (high - low))
        chart.x_axis.whole = True
        chart.x_axis.named = _round_numbers(first, last) if chart.choices["log time"] else {}

    @property
    def label(self) -> str:
        return "Evaluations" + " (logarithmic)" * self._chart.choices["log time"]

    def place(self, evaluations: Array) -> Array:
        return np.log10(evaluations) if self._chart.choices["log time"] else evaluations


class Medians(ScaledChart):
    name = "convergence"
    title = "Median convergence"

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self.clock = Clock(self)
        self._quartiles: list[Array] = []

    def refresh(self) -> None:
        self.clock.follow()
        lines = [line for _, line in self.clock.series]
        self._quartiles = [_quartiles(line) for line in lines]
        has_bands = len(lines) <= _MOST_BANDS
        shown = [each if has_bands else each[1] for each in self._quartiles]
        label = f"Best {self.report.measure} so far"
        self.rescale(label, True, list(zip(lines, shown, strict=True)))
        self.y_axis.powers = self.scale.is_logarithmic
        marks = self.clock.marks + [Mark("Middle half", "muted", "shade", 13)] * has_bands
        x, y = self.clock.span, self.scale.span
        self.show_axes(self.clock.label, x, self.scale.label, y, marks + self.scale.marks)

    def draw_scenery(self, canvas: Canvas) -> None:
        self.draw_grid(canvas)
        canvas.level(look.OPTIMUM_LINE, self.scale.optimum)
        for (mark, line), values in zip(self.clock.series, self._quartiles, strict=True):
            last = line.trials.records["evaluations"].max()
            times = self.clock.place(line.trials.marks(line.cell.settings).clip(max=last))
            lower, median, upper = canvas.pixels(times, self.scale.place(line, values))
            if len(self._quartiles) <= _MOST_BANDS:
                canvas.area(mark.role, lower, upper, 0.14)
            canvas.line(mark, median)


class Reached(Chart):
    name = "success"
    title = "Success"
    needs = "Give a target, to say what counts as success."

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self.clock = Clock(self)
        self.y_axis.named = {step / 4: f"{step / 4:.0%}" for step in range(5)}

    @classmethod
    def fits(cls, plan: Plan) -> bool:
        return plan.has_targets

    def refresh(self) -> None:
        self.clock.follow()
        label, clock = "Runs at the target", self.clock
        self.show_axes(clock.label, clock.span, label, (-0.04, 1.04), clock.marks)

    def draw_scenery(self, canvas: Canvas) -> None:
        self.draw_grid(canvas)
        for mark, line in self.clock.series:
            if line.cell.target:
                times, shares = steps(line)
                canvas.line(mark, canvas.pixels(self.clock.place(times), shares))


def steps(line: Line) -> tuple[Array, Array]:
    """The corners of the share of runs that have succeeded, from the first evaluations on."""
    records = line.trials.records
    needed = np.sort(records["evaluations_to_success"])[: line.to_success.valid]
    times = np.unique(np.append(needed[:: 1 + len(needed) // _MOST_STEPS], needed[-1:]))
    shares = np.append(0, needed.searchsorted(times, "right") / line.runs)
    ends = line.cell.settings.algorithm.population, records["evaluations"].max()
    return np.concatenate((ends[:1], times.repeat(2), ends[1:])), shares.repeat(2)


def _quartiles(line: Line) -> Array:
    if not len(curves := line.trials.curves):  # only its later runs have been made
        return np.full((3, 1), np.nan)
    return quartiles(curves, line.cell.settings.problem)


def _round_numbers(first: int, last: int) -> dict[float, str]:
    factors = (1,) if last > 1000 * first else (1, 2, 5) if last > 5 * first else range(1, 10)
    counts = (factor * 10**power for power in range(15) for factor in factors)
    inside = [count for count in counts if first <= count <= last]
    return {
        float(np.log10(count)): f"{count:,}" for count in inside[len(inside) < 2 :] or [first, last]
    }
