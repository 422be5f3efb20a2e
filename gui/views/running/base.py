"""What the running lab's views share: whose curve to show, and a plot of heart rate over speed."""

from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from engine.population import Array
from engine.problems.runner import RunnerProblem
from engine.running.recording import Recording
from gui import theme as look
from gui.theme import Mark
from gui.views.axis import Span, multiples, padded, round_up
from gui.views.base import OfProblem, S
from gui.views.canvas import Canvas
from gui.views.plot import Plot

MEASURED = Mark("Measured", "ink", "circle", 9)
OTHERS = Mark("Population", "population", "line", 1)
SPEED = Mark("Speed", "usual", "shade", 13)
TIME = "Time (min)"

_BOTH = "km/h" + 10 * "\xa0" + "Heart rate (bpm)" + 6 * "\xa0"
_STRIP = 0.28  # the height of the speed, beside that of the heart rate
_MOST_CURVES, _MOST_CORNERS, _MOST_DOTS = 24, 150, 150


class OfRunner(OfProblem):
    """A view of the selected individual, or else of the best so far."""

    subject: ClassVar[Any] = RunnerProblem

    @property
    def solution(self) -> Array:
        return self.frame.snapshot.setup.genome.decode(self.frame.chromosome)

    @property
    def own_line(self) -> Mark:
        selected = self.frame.selected
        name = "Best so far" if selected is None else f"Individual {selected + 1:,}"
        return Mark(name, look.BEST_LINE.role, "line", 3)

    @property
    def solutions(self) -> Array:
        """That one first, and then a sample of the population."""
        snapshot = self.frame.snapshot
        some = snapshot.genes[:: -(-len(snapshot.genes) // _MOST_CURVES)]
        return np.vstack((self.solution, snapshot.setup.genome.decode(some)))


class Pulse(Plot[S]):
    """The speed has a strip at the bottom, and its own ticks on the one vertical axis."""

    def frame_axes(self, minutes: Span, rates: Span, fastest: float, scenery: object) -> None:
        low, high = padded(*rates, 0.05, 0.05)
        top = max(2.0, 2 * np.ceil(fastest / 2))
        self._floor, self._lowest = low - 1.15 * _STRIP * (high - low), low
        self._per_speed = _STRIP * (high - low) / top
        ticks = multiples(round_up((high - low) / 6), low + 0.04 * (high - low), high)
        self.y_axis.named = {rate: f"{rate:g}" for rate in ticks} | {
            self._floor + speed * self._per_speed: f"{speed:g}" for speed in (0, top / 2, top)
        }
        room = 0.01 * (minutes[1] - minutes[0])
        across = (minutes[0] - room, minutes[1] + room)
        self.set_axes(TIME, across, _BOTH, (self._floor, high), scenery)

    def draw_speeds(self, canvas: Canvas, edges: Array, speeds: Array) -> None:
        """Each is held from one edge, in minutes, to the next."""
        heights = self._floor + self._per_speed * speeds.repeat(2)
        floor, outline = (canvas.pixels(edges.repeat(2)[1:-1], y) for y in (self._floor, heights))
        canvas.area(SPEED.role, floor, outline, look.SHADE)
        canvas.line(Mark("", SPEED.role, "line", 1.5), outline)

    def draw_run(self, canvas: Canvas, run: Recording) -> None:
        if len(run.time) > canvas.width:
            self.draw_speeds(canvas, run.moments / 60, run.means(run.speed))
        else:
            self.draw_speeds(canvas, run.time / 60, run.speed[:-1])

    def draw_others(self, canvas: Canvas, minutes: Array, curves: Array) -> None:
        """Curves (count, times), kept out of the speed's strip."""
        shown = np.unique(np.linspace(0, len(minutes) - 1, _MOST_CORNERS).astype(int))
        canvas.painter.setOpacity(0.4)
        for curve in np.unique(curves[:, shown].round(1), axis=0):
            self.draw_curve(canvas, OTHERS, minutes[shown], curve)
        canvas.painter.setOpacity(1)

    def draw_curve(self, canvas: Canvas, mark: Mark, minutes: Array, rates: Array) -> None:
        canvas.painter.save()
        canvas.painter.setClipRect(0, 0, int(canvas.width), int(canvas.pixels(0, self._lowest)[1]))
        canvas.line(mark, canvas.pixels(minutes, rates))
        canvas.painter.restore()


def draw_readings(canvas: Canvas, mark: Mark, seconds: Array, values: Array) -> None:
    points = canvas.pixels(seconds / 60, values)
    if len(points) <= _MOST_DOTS:
        canvas.marks(replace(mark, size=9 if len(points) < 30 else 6), points)
    else:
        canvas.specks(
            mark, np.unique(points.round(), axis=0), 2.5 if len(points) > canvas.width else 4
        )


def shade(canvas: Canvas, role: str, x: Span, y: Span, opacity: float) -> None:
    corners = canvas.pixels(x, y[::-1])
    canvas.blocks(role, corners[:1], corners[1:], opacity)
