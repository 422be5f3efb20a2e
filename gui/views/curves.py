"""Statistics over the course of a run."""

from math import floor, log10
from typing import Any, ClassVar

import numpy as np

from engine.population import Array
from gui import theme as look
from gui.theme import Mark, Theme
from gui.views.axis import Span, padded, round_up
from gui.views.canvas import Canvas
from gui.views.outline import Outline
from gui.views.plot import Plot


class Curves(Plot):
    """Columns of the log against time, with a line at each change of settings."""

    series: ClassVar[dict[str, Mark]]

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self.add_choice("clock", "What the horizontal axis counts", ["Generations", "Evaluations"])
        self.x_axis.whole = True
        self._outline: Outline
        self._times = self.values = np.empty(0)

    def scale(self) -> tuple[str, Span, list[Mark]]:
        """The vertical axis for `values`, which this may transform, and more for the legend."""
        raise NotImplementedError

    @property
    def clock(self) -> Array:
        return self.frame.snapshot.log[("generation", "evaluations")[self.choices["clock"]]]

    def refresh(self) -> None:
        snapshot = self.frame.snapshot
        if self.new_run:
            self._outline = Outline(list(self.series))
        generations, self.values = self._outline.of(snapshot.log)
        self._times = self.clock[generations]
        y_label, y_span, extras = self.scale()
        x_label = ("Generation", "Evaluations")[self.choices["clock"]]
        self.set_axes(x_label, self._time_span(), y_label, y_span)
        self.legend.set_marks(
            [*reversed(self.series.values()), *extras, *self._change_marks()], self.theme
        )

    def _time_span(self) -> Span:
        """Up to the next round number, or to the end of the run if that is near."""
        snapshot = self.frame.snapshot
        horizon = round_up(max(snapshot.number, 20))
        last = snapshot.number if snapshot.stop_reason else snapshot.settings.stop.last_generation
        ahead = max(1, last if last <= max(horizon, 100) else horizon) - snapshot.number
        end = float(self.clock[-1] + ahead * (snapshot.setup.brood if self.choices["clock"] else 1))
        return -0.012 * end, 1.012 * end

    def draw(self, canvas: Canvas) -> None:
        for mark, values in zip(self.series.values(), self.values, strict=True):
            canvas.line(mark, canvas.pixels(self._times, values))
        snapshot = self.frame.snapshot
        for change in snapshot.settings.changes:
            if change.generation <= snapshot.number:
                time = self.clock[change.generation]
                canvas.line(look.CHANGE_LINE, canvas.pixels(time, canvas.y_range))

    def _change_marks(self) -> list[Mark]:
        """The latest changes, in the legend and so off the curves."""
        notes = list(self.frame.snapshot.settings.change_notes().items())
        return [
            look.CHANGE_LINE.named(f"At {generation:,}: {note}")
            for generation, note in notes[-(8 if self.printing else 2) :]
        ]


class Convergence(Curves):
    name = "convergence"
    title = "Convergence"
    series: ClassVar[dict[str, Mark]] = {
        "worst": look.WORST_LINE,
        "mean": look.MEAN_LINE,
        "best": look.BEST_LINE,
        "best_so_far": look.RECORD_LINE,
    }

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        tip = "Plot the distance from the optimum, on a logarithmic scale"
        self._gap_switch = self.add_switch("gap", "Log gap", tip)
        self._floor = 1.0

    @property
    def _shows_gap(self) -> bool:
        return bool(self.choices["gap"] and self.frame.snapshot.setup.problem.optimum())

    def scale(self) -> tuple[str, Span, list[Mark]]:
        problem = self.frame.snapshot.setup.problem
        optimum = problem.optimum()
        self._gap_switch.setEnabled(optimum is not None)
        self.y_axis.powers = self._shows_gap
        if optimum is None:
            return problem.measure.capitalize(), padded(*_extremes(self.values)), []
        if self._shows_gap:
            # A gap of zero has no logarithm, so it lies on a floor under all the others.
            gaps = self._gaps(self.values)
            smallest = np.min(gaps, where=gaps > 0, initial=1.0)
            self._floor = 10.0 ** max(-300, floor(log10(smallest)) - 1)
            self.values = self._heights(self.values)
            low, high = _extremes(self.values)
            reached = [look.OPTIMUM_LINE.named("No gap")] if (gaps <= 0).any() else []
            return "Gap to optimum", padded(low, np.fmax(high, low + 2)), reached
        low, high = _extremes(self.values)
        # An optimum that is very far off would flatten the curves.
        if (
            not low - 10 * (high - low) <= optimum.fitness <= high + 10 * (high - low)
            and low < high
        ):
            return problem.measure.capitalize(), padded(low, high), []
        span = padded(np.fmin(low, optimum.fitness), np.fmax(high, optimum.fitness))
        return problem.measure.capitalize(), span, [look.OPTIMUM_LINE.named(optimum.label)]

    @np.errstate(over="ignore")
    def _gaps(self, fitness: Array) -> Array:
        problem = self.frame.snapshot.setup.problem
        optimum = problem.optimum()
        assert optimum
        gaps = np.subtract(optimum.fitness, fitness)
        return gaps if problem.maximizes else -gaps

    def _heights(self, fitness: Array) -> Array:
        return (
            np.log10(self._gaps(fitness).clip(self._floor, 1e300)) if self._shows_gap else fitness
        )

    def draw(self, canvas: Canvas) -> None:
        snapshot, selected = self.frame.snapshot, self.frame.selected
        if optimum := snapshot.setup.problem.optimum():
            canvas.level(look.OPTIMUM_LINE, float(self._heights(np.array(optimum.fitness))))
        super().draw(canvas)
        if selected is not None:
            height = self._heights(snapshot.fitness[selected])
            canvas.marks(look.Mark("", "ink", "ring", 13), canvas.pixels(self.clock[-1], height))


class Diversity(Curves):
    name = "diversity"
    title = "Diversity"
    series: ClassVar[dict[str, Mark]] = {
        "diversity": look.MEAN_LINE.named("Bits that differ between two individuals, on average")
    }

    def scale(self) -> tuple[str, Span, list[Mark]]:
        return "Share of bits", padded(0, max(0.5, self.values.max()), below=0.02), []


def _extremes(values: Array) -> Span:
    return float(np.fmin.reduce(values, axis=None)), float(np.fmax.reduce(values, axis=None))
