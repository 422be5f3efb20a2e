"""Statistics over the course of a run, or of several branches."""

from typing import Any, ClassVar, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF

from engine.population import Array
from engine.settings.differences import change_notes, contrast
from engine.snapshot import Snapshot
from engine.timeline import Branch
from gui import theme as look
from gui.theme import Mark, Theme
from gui.views.axis import Span, padded, round_up
from gui.views.canvas import Canvas
from gui.views.outline import Outline
from gui.views.plot import Plot

_OVERLAID = 6  # other branches, at the most


def horizon(snapshot: Snapshot) -> int:
    """The next round generation, or the end of the run if that is near."""
    round_number = int(round_up(max(snapshot.number, 20)))
    last = snapshot.number if snapshot.stop_reason else snapshot.settings.stop.last_generation
    return max(1, snapshot.number, last if last <= max(round_number, 100) else round_number)


class _Curve(NamedTuple):
    branch: Branch
    mark: Mark
    times: Array
    values: Array


class Curves(Plot):
    """Columns of the log against time, with a line at each change of settings."""

    series: ClassVar[dict[str, Mark]]
    compared: ClassVar[dict[str, Mark]]  # those that are drawn for each of several branches

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self.add_choice("clock", "What the horizontal axis counts", ["Generations", "Evaluations"])
        self.x_axis.whole = True
        self._outlines: dict[int, Outline] = {}
        self._branches: list[Branch] = []
        self.curves: list[_Curve] = []

    def scale(self, values: Array) -> tuple[str, Span, list[Mark]]:
        """The vertical axis for these values, and more for the legend."""
        raise NotImplementedError

    def heights(self, values: Array) -> Array:
        return values

    def scenery(self) -> object:
        """Whatever `draw_scenery` depends on, besides the axes."""
        return None

    def clock(self, snapshot: Snapshot) -> Array:
        return snapshot.log[("generation", "evaluations")[self.choices["clock"]]]

    def refresh(self) -> None:
        timeline = self.frame.timeline
        others = [branch for branch in timeline.comparable() if branch is not timeline.current]
        self._branches = [*others[-_OVERLAID:], timeline.current]
        self._outlines = {
            branch.serial: self._outlines.get(branch.serial) or Outline(list(self.series))
            for branch in self._branches
        }
        self.curves = [curve for branch in self._branches for curve in self._curves(branch)]
        y_label, y_span, extras = self.scale(np.concatenate([each.values for each in self.curves]))
        end = max(map(self._end, self._branches))
        x_label = ("Generation", "Evaluations")[self.choices["clock"]]
        self.set_axes(
            x_label,
            (-0.012 * end, (1.05 if others else 1.012) * end),
            y_label,
            y_span,
            self.scenery(),
        )
        if others:
            marks = [*reversed(self.compared.values()), *extras, *self._branch_marks()]
        else:
            marks = [*reversed(self.series.values()), *extras, *self._change_marks()]
        self.legend.set_marks(marks, self.theme)

    def _curves(self, branch: Branch) -> list[_Curve]:
        generations, rows = self._outlines[branch.serial].of(branch.snapshot.log)
        times, values = (
            self.clock(branch.snapshot)[generations],
            dict(zip(self.series, rows, strict=True)),
        )
        if len(self._branches) == 1:
            return [_Curve(branch, mark, times, values[name]) for name, mark in self.series.items()]
        role = look.branch_role(branch.letter)
        return [
            _Curve(branch, Mark("", role, mark.shape, mark.size), times, values[name])
            for name, mark in self.compared.items()
        ]

    def _end(self, branch: Branch) -> float:
        snapshot = branch.snapshot
        ahead = horizon(snapshot) - snapshot.number if branch.serial == self.frame.run else 0
        each = snapshot.setup.brood if self.choices["clock"] else 1
        return float(self.clock(snapshot)[-1] + ahead * each)

    def draw(self, canvas: Canvas) -> None:
        head, now = self.frame.head, self.clock(self.frame.snapshot)[-1]
        ends = {}
        for branch, mark, times, values in self.curves:
            points = canvas.pixels(times, self.heights(values))
            ends[branch] = points[-1]
            if branch.serial == self.frame.run and self.frame.is_past:
                past = int(times.searchsorted(now, "right"))
                canvas.painter.setOpacity(0.3)
                canvas.line(Mark("", mark.role, mark.shape, 1), points[past - 1 :])
                canvas.painter.setOpacity(1)
                points = points[:past]
            canvas.line(mark, points)
        for change in head.settings.changes:
            if change.generation <= head.number:
                time = self.clock(head)[change.generation]
                canvas.line(look.CHANGE_LINE, canvas.pixels(time, canvas.y_range))
        if self.frame.is_past:
            canvas.line(look.NOW_LINE, canvas.pixels(now, canvas.y_range))
        if len(ends) > 1:
            self._name_ends(canvas, ends)

    def _name_ends(self, canvas: Canvas, ends: dict[Branch, Array]) -> None:
        """A letter at the end of each branch, moved down where two would overlap."""
        taken: list[tuple[float, float]] = []
        for branch, (x, y) in sorted(ends.items(), key=lambda end: end[1][1]):
            y = max([y + 4, 12, *(other + 14 for across, other in taken if abs(across - x) < 16)])
            taken.append((x, y))
            if np.isfinite(y):
                canvas.tag(branch.letter, x, y, 3, look.branch_role(branch.letter))

    def click(self, point: QPointF) -> None:
        times = self.clock(self.frame.head)
        self.sought.emit(int(np.abs(times - self.x_at(point)).argmin()), None)

    def _change_marks(self) -> list[Mark]:
        """The latest changes, in the legend and so off the curves."""
        notes = list(change_notes(self.frame.head.settings).items())
        return [
            look.CHANGE_LINE.named(f"At {generation:,}: {note}")
            for generation, note in notes[-(8 if self.printing else 2) :]
        ]

    def _branch_marks(self) -> list[Mark]:
        """Each branch, with how it differs from the first."""
        shown = [branch for branch in self.frame.timeline.branches if branch in self._branches]
        marks = []
        for branch in shown:
            difference = contrast(shown[0].snapshot.settings, branch.snapshot.settings)
            label = branch.title + (f": {difference}" if difference else "")
            marks.append(Mark(label, look.branch_role(branch.letter), "block", 13))
        return marks


class Diversity(Curves):
    name = "diversity"
    title = "Diversity"
    series: ClassVar[dict[str, Mark]] = {
        "diversity": look.MEAN_LINE.named("Between two individuals, on average")
    }
    compared: ClassVar[dict[str, Mark]] = {
        "diversity": Mark("Between two individuals", "muted", "line", 2)
    }

    def scale(self, values: Array) -> tuple[str, Span, list[Mark]]:
        label = self.frame.snapshot.setup.genome.variety
        return label, padded(0, max(0.5, values.max()), below=0.02), []
