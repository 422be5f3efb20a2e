"""The best, the mean and the worst over time; and behind them, what a hundred other seeds do."""

from typing import Any, ClassVar

import numpy as np

from engine.errors import InputError
from engine.experiments.band import SEEDS, Band, band
from engine.population import Array
from engine.progress import Progress, StoppedError
from gui import theme as look
from gui.frame import Frame
from gui.theme import Mark, Theme
from gui.views.axis import Span, extremes, padded
from gui.views.canvas import Canvas
from gui.views.curves import Curves, horizon
from gui.views.gaps import Logarithms, gaps
from gui.views.inquiry import Inquiry

_BANDS = (
    look.USUAL_BAND.named(f"Median and quartiles of {SEEDS} seeds: best so far"),
    Mark("and mean", "population", "shade", 13),
)


class Convergence(Curves):
    name = "convergence"
    title = "Convergence"
    series: ClassVar[dict[str, Mark]] = {
        "worst": look.WORST_LINE,
        "mean": look.MEAN_LINE,
        "best": look.BEST_LINE,
        "best_so_far": look.RECORD_LINE,
    }
    compared: ClassVar[dict[str, Mark]] = {
        "mean": Mark("Mean", "muted", "line", 1.2),
        "best": Mark("Best", "muted", "line", 3.5),
    }

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        tip = "Plot the distance from the optimum, on a logarithmic scale"
        self._gap_switch = self.add_switch("gap", "Log gap", tip)
        self._log_switch = self.add_switch("log", "Log", "Use a logarithmic scale", on=True)
        tip = f"Show what these settings do with {SEEDS} other seeds: the median and the quartiles"
        self.add_switch("band", f"{SEEDS} seeds", tip)
        self.inquiry: Inquiry = Inquiry(self, self._question, _study, f"{SEEDS} seeds…")
        self.band: Band | None = None
        self._logarithms = Logarithms(np.ones(1))

    def refresh(self) -> None:
        self.band = None
        if not self.choices["band"]:
            self.inquiry.give_up()
        elif (found := self.inquiry.findings()) and found.clock == self._clock_name:
            self.band = found
        super().refresh()

    def scenery(self) -> object:
        return self.band and (self.band, self._logarithms.floor)

    @property
    def _clock_name(self) -> str:
        return ("generation", "evaluations")[self.choices["clock"]]

    def _question(self, frame: Frame) -> object:
        """The band is of the settings that Reset would start with, or a slider is about to."""
        if not self.choices["band"]:
            return None
        settings = frame.tentative or frame.timeline.current.plan
        settings = settings.model_copy(update={"stop": frame.head.settings.stop})
        return settings, self._clock_name, horizon(frame.head)

    @property
    def _shows_gap(self) -> bool:
        problem = self.frame.snapshot.setup.problem
        if problem.is_error:  # which is its own gap, from zero
            return bool(self.choices["log"])
        return bool(self.choices["gap"] and problem.optimum())

    def scale(self, values: Array) -> tuple[str, Span, list[Mark]]:
        if not self.band:
            return self._scale(values)
        label, span, marks = self._scale(np.append(values, [self.band.best_so_far, self.band.mean]))
        return label, span, [*marks, *_BANDS]

    def _scale(self, values: Array) -> tuple[str, Span, list[Mark]]:
        problem = self.frame.snapshot.setup.problem
        optimum, label = problem.optimum(), problem.measure.capitalize()
        self._gap_switch.setEnabled(optimum is not None)
        self._gap_switch.setHidden(problem.is_error)
        self._log_switch.setVisible(problem.is_error)
        self.y_axis.powers = self._shows_gap
        if self._shows_gap:
            # A model that runs away would flatten the curves of those that do not.
            most = 1000 * (self.frame.head.log["best"][0] or np.nan) if problem.is_error else np.nan
            self._logarithms = Logarithms(self._gaps(np.fmin(values, most)))
            reached = [look.OPTIMUM_LINE.named("No gap")] * self._logarithms.has_zero
            return label if problem.is_error else "Gap to optimum", self._logarithms.span, reached
        low, high = extremes(values)
        reach = 10 * (high - low)  # an optimum any further off would flatten the curves
        if optimum is None or (low < high and not low - reach <= optimum.fitness <= high + reach):
            return label, padded(low, high), []
        span = padded(np.fmin(low, optimum.fitness), np.fmax(high, optimum.fitness))
        return label, span, [look.OPTIMUM_LINE.named(optimum.label)]

    def _gaps(self, fitness: Array) -> Array:
        problem = self.frame.snapshot.setup.problem
        optimum = problem.optimum()
        return gaps(fitness, optimum.fitness if optimum else 0, problem.maximizes)

    def heights(self, values: Array) -> Array:
        return self._logarithms.of(self._gaps(values)) if self._shows_gap else values

    def draw_scenery(self, canvas: Canvas) -> None:
        super().draw_scenery(canvas)
        if self.band:
            for mark, values in zip(_BANDS, (self.band.best_so_far, self.band.mean), strict=True):
                lower, median, upper = canvas.pixels(self.band.times, self.heights(values))
                canvas.area(mark.role, lower, upper, look.SHADE)
                canvas.line(Mark("", mark.role, "line", 1), median)

    def draw(self, canvas: Canvas) -> None:
        snapshot, selected = self.frame.snapshot, self.frame.selected
        if optimum := snapshot.setup.problem.optimum():
            canvas.level(look.OPTIMUM_LINE, float(self.heights(np.array(optimum.fitness))))
        super().draw(canvas)
        if selected is not None:
            point = canvas.pixels(
                self.clock(snapshot)[-1], self.heights(snapshot.fitness[selected])
            )
            canvas.marks(Mark("", "ink", "ring", 13), point)


def _study(frame: Frame, question: Any, earlier: object, progress: Progress) -> Band | None:
    try:
        return band(question[0], question[1], question[2], progress) if question else None
    except StoppedError:
        raise
    except InputError:  # the user's code failed; an older band would be of other settings
        return None
