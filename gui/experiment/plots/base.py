"""What an experiment's plots share: what they are given, their scales, and their colours."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from engine.experiments.axes import Axis
from engine.experiments.plan import Cell, Plan
from engine.experiments.report import Line, Report
from engine.experiments.targets import known_optimum
from engine.population import Array
from engine.wording import shorten
from gui import theme as look
from gui.theme import Mark, Theme
from gui.views.axis import Span, extremes, padded
from gui.views.canvas import Canvas
from gui.views.gaps import Logarithms, gaps
from gui.views.legend import remark
from gui.views.plot import Plot

T = TypeVar("T")

MOST_SERIES = 12
LABEL_CHARACTERS = 44

_TERSE_FROM = 26  # characters
# Green dots are kept for the optimum, and no two series have both a colour and a pattern in common.
_PATTERNS: tuple[look.Shape, ...] = (
    *("line", "dashes", "line", "dots") * 2,
    *("dashes", "line") * 2,
)


@dataclass(frozen=True, eq=False)
class Exhibit:
    report: Report
    chosen: tuple[int, ...] = ()  # the cells whose rows are selected

    @property
    def run(self) -> int:
        return id(self.report.plan)

    @property
    def title(self) -> str:
        return self.report.title

    @property
    def caption(self) -> str:
        return self.report.caption

    @property
    def cells(self) -> Sequence[int]:
        """Those that are to be compared."""
        return self.chosen if len(self.chosen) > 1 else range(len(self.report.lines))


class Chart(Plot[Exhibit]):
    """It picks cells by their places, and seeks a run by its cell's place and its own."""

    @classmethod
    def fits(cls, plan: Plan) -> bool:
        return True

    @classmethod
    def suits(cls, frame: Exhibit) -> bool:
        return cls.fits(frame.report.plan)

    @property
    def report(self) -> Report:
        return self.frame.report

    def draw(self, canvas: Canvas) -> None:
        """It is all scenery, since it changes only with the report."""

    def spaced(self, series: Sequence[T], kept: int = 0) -> list[T]:
        """As many as there is room for, evenly spread, beside some that are kept in any case."""
        room = max(1, (MOST_SERIES if self.theme.zoom == 1 else MOST_SERIES // 2) - kept)
        places = np.linspace(0, len(series) - 1, min(room, len(series))).round().astype(int)
        return [series[place] for place in places.tolist()]

    def left_out(self, shown: int, count: int) -> list[Mark]:
        hint = "" if self.printing else "; select rows to choose"
        return remark(f"{shown} of {count:,} are drawn{hint}" * (shown < count))

    def show_axes(self, x_label: str, x: Span, y_label: str, y: Span, marks: list[Mark]) -> None:
        choices = [(key, value) for key, value in self.choices.items() if key != "zoom"]
        self.set_axes(x_label, x, y_label, y, (self.frame, choices))
        self.legend.set_marks(marks, self.theme)


class Scale:
    """An axis for outcomes: as they are, or as logarithms. Of fitness, those are of its gap."""

    def __init__(
        self, label: str, is_fitness: bool, shown: list[tuple[Line, ArrayLike]], logs: bool
    ) -> None:
        problems = {id(line.cell.settings.problem): line.cell.settings.problem for line, _ in shown}
        self._optima = {key: known_optimum(each) for key, each in problems.items() if is_fitness}
        self.can_log = None not in self._optima.values()
        self._logarithms: Logarithms | None = None
        self.label, self.marks, self.optimum = label, [], np.nan
        if logs and self.can_log:
            self._logarithms = Logarithms(_joined([self._gaps(*each) for each in shown]))
            self.span, self.label = self._logarithms.span, "Gap to optimum" if is_fitness else label
            if self._logarithms.has_zero:
                self.optimum = np.log10(self._logarithms.floor)
                self.marks = [look.OPTIMUM_LINE.named("No gap" if is_fitness else "Zero")]
            return
        low, high = extremes(_joined([values for _, values in shown]))
        if len(optima := set(self._optima.values())) == 1 and (only := optima.pop()) is not None:
            reach = 10 * (high - low) or np.inf  # any further off, it would flatten the rest
            if low - reach <= only <= high + reach:
                self.optimum, self.marks = only, [look.OPTIMUM_LINE]
        self.span = padded(*extremes([low, high, self.optimum]))

    @property
    def is_logarithmic(self) -> bool:
        return self._logarithms is not None

    def place(self, line: Line, values: ArrayLike) -> Array:
        if self._logarithms:
            return self._logarithms.of(self._gaps(line, values))
        return np.asarray(values, float)

    def _gaps(self, line: Line, values: ArrayLike) -> Array:
        problem = line.cell.settings.problem
        if (optimum := self._optima.get(id(problem))) is None:
            return np.asarray(values, float)
        return gaps(values, optimum, problem.maximizes)


class ScaledChart(Chart):
    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        tip = "Use a logarithmic scale; for fitness, of the distance from the known optimum"
        self.log_switch = self.add_switch("log", "Log", tip)
        self.scale: Scale

    def rescale(self, label: str, is_fitness: bool, shown: list[tuple[Line, ArrayLike]]) -> None:
        self.scale = Scale(label, is_fitness, shown, self.choices["log"])
        self.log_switch.setText("Log gap" if is_fitness else "Log")
        self.log_switch.setEnabled(self.scale.can_log)


class Across:
    """A chart's choice of the setting that runs along it. The other settings make its rows."""

    def __init__(self, chart: Chart) -> None:
        self._chart = chart
        self._box = chart.add_choice("along", "The setting that runs along the plot", [], -1)
        self._plan: Plan | None = None

    @property
    def axis(self) -> Axis:
        return self._chart.report.plan.axes[self.index]

    @property
    def index(self) -> int:
        return int(self._chart.choices["along"])

    def follow(self) -> None:
        plan, choices = self._chart.report.plan, self._chart.choices
        if plan is self._plan:
            return
        labels = [axis.label for axis in plan.axes]
        if self.index < 0 or (self._plan and labels != [each.label for each in self._plan.axes]):
            numeric = (place for place, axis in enumerate(plan.axes) if len(axis.numbers or ()) > 1)
            choices["along"] = next(numeric, 0)
        self._plan = plan
        self._box.clear()
        self._box.addItems(labels)
        self._box.setCurrentIndex(self.index)
        self._box.setVisible(len(labels) > 1)

    def rows(self) -> list[list[int]]:
        """The cells of each combination of the other settings."""
        rows: dict[object, list[int]] = {}
        for number, cell in enumerate(self._chart.report.plan.cells):
            if place := cell.place:
                rows.setdefault(place[: self.index] + place[self.index + 1 :], []).append(number)
        return list(rows.values())


def names_of(plan: Plan, cells: Sequence[int], without: int = -1) -> tuple[list[str], str]:
    """Their names, less one axis. Long ones are cut to their values, and come with a key."""
    kept = [at for at in range(len(plan.axes)) if at != without]

    def name(cell: Cell, is_terse: bool) -> str:
        if not cell.place:
            return cell.name
        steps = [(plan.axes[at], cell.place[at]) for at in kept]
        if is_terse:
            return " / ".join(axis.texts[step] for axis, step in steps)
        return ", ".join(axis.phrase(step) for axis, step in steps)

    full = [name(plan.cells[cell], False) for cell in cells]
    if len(kept) < 2 or max(map(len, full), default=0) <= _TERSE_FROM:
        return full, ""
    key = " / ".join(plan.axes[at].label for at in kept)
    return [name(plan.cells[cell], True) for cell in cells], key


def series_mark(index: int, label: str, size: float = 2.2) -> Mark:
    pattern = _PATTERNS[index]
    return Mark(shorten(label, 70), look.series(index), pattern, size + 0.6 * (pattern == "dots"))


def _joined(arrays: Sequence[ArrayLike]) -> Array:
    return np.concatenate([np.empty(0), *map(np.ravel, arrays)])
