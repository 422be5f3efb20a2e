"""How the founders share the population's bits, over time."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPen

from engine.analysis.lineage import Takeover, takeover
from engine.progress import Progress
from gui import theme as look
from gui.frame import Frame
from gui.theme import Mark, Theme
from gui.views.canvas import Canvas
from gui.views.curves import horizon
from gui.views.inquiry import Inquiry
from gui.views.plot import Plot
from gui.views.sketch import Sketch

_BANDS = 40
_DEPTHS = (0.5, 0.25, 0.75)


class Founders(Plot):
    name = "founders"
    title = "Founders"

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self.inquiry: Inquiry = Inquiry(self, lambda frame: frame.head.number, _study)
        self.x_axis.whole = True
        self.found: Takeover | None = None

    def refresh(self) -> None:
        found = self.found = self.inquiry.findings()
        end, marks = horizon(self.frame.head), []
        if found:
            row = found.numbers.searchsorted(self.frame.snapshot.number, "right") - 1
            left = int(np.count_nonzero(found.shares[row]))
            size = found.shares.shape[1]
            who = "each founder" if size <= _BANDS else f"each of {_BANDS} founders"
            text = f"A band for {who}; {left:,} of {size:,} left"
            if found.is_settled and row == len(found.numbers) - 1:
                text += f", for good since generation {found.numbers[-1]:,}"
                end = min(end, max(20, 2 * int(found.numbers[-1])))
            elif found.numbers[row] != self.frame.snapshot.number and not self.frame.playing:
                text += f" at generation {found.numbers[row]:,}"
            if len(found.loci) < self.frame.snapshot.setup.genome.length:
                text += f" (sampled at {len(found.loci):,} loci)"
            marks = [Mark(text, look.series(0), "block", 13)]
        self.set_axes(
            "Generation", (0, end), f"Share of {self.frame.snapshot.setup.genome.noun}s", (0, 1)
        )
        self.legend.set_marks(marks, self.theme)

    def draw(self, canvas: Canvas) -> None:
        if not self.found:
            return
        now = self.frame.snapshot.number
        past = self.found.numbers <= now
        last = max(now, 0.02 * canvas.x_range[1])  # so that generation 0 has some width
        numbers = np.append(self.found.numbers[past], last)
        shares = self.found.shares[past][np.minimum(np.arange(len(numbers)), len(numbers) - 2)]
        # Those that mattered most get bands; the rest are one band on top.
        named = np.sort(np.argsort(-shares.sum(axis=0), kind="stable")[:_BANDS])
        tops = np.column_stack(
            (np.zeros(len(shares)), shares[:, named].cumsum(axis=1), np.ones(len(shares)))
        )
        painter, sketch = canvas.painter, Sketch(canvas.painter, self.theme)
        painter.setPen(QPen(self.theme.color("paper"), 0.7))
        colors = [*map(self._color, named.tolist()), self.theme.tint("border", 0.6)]
        for index, color in enumerate(colors):
            lower, upper = (canvas.pixels(numbers, tops[:, index + side]) for side in (0, 1))
            alive = 1 + np.flatnonzero(np.append(1, (lower - upper)[:-1, 1]) > 1e-6)[-1]
            painter.setBrush(color)
            painter.drawPath(pg.arrayToQPath(*np.vstack((upper[:alive], lower[:alive][::-1])).T))
        for index, founder in enumerate(named.tolist()):
            lower, upper = (canvas.pixels(numbers, tops[:, index + side]) for side in (0, 1))
            places = np.linspace(14, min(upper[-1, 0], canvas.width) - 14, 40)
            low, high = (
                np.interp(places[:, None] + (-9, 0, 9), *edge.T) for edge in (lower, upper)
            )
            room = low.min(axis=1) - high.max(axis=1)
            best = len(room) - 1 - room[::-1].argmax()
            if room[best] >= 12 and places[-1] >= places[0]:
                y = high[best].max() + room[best] / 2
                sketch.text(
                    QRectF(places[best] - 30, y - 8, 60, 16), str(founder + 1), 13, bold=True
                )

    def _color(self, founder: int) -> QColor:
        """Founders that share a hue differ in its depth."""
        return self.theme.tint(look.series(founder), _DEPTHS[founder // look.SERIES % len(_DEPTHS)])

    def click(self, point: QPointF) -> None:
        self.sought.emit(round(self.x_at(point)), None)


def _study(frame: Frame, _: object, earlier: Takeover | None, progress: Progress) -> Takeover:
    return takeover(frame.head, earlier, progress)
