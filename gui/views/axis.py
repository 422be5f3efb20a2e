"""An axis with few, large labels, and a range that suits a live plot."""

from math import ceil, floor, inf, isfinite, log10
from typing import TypeAlias

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtGui import QFontMetricsF, QPainter, QPen

from gui.theme import PLOT_TEXT_SIZE, TEXT_SIZE, Theme, font

Span: TypeAlias = tuple[float, float]

HUGE = 1e305  # a span between any two numbers up to this is still finite
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_CHARACTER = 8  # pixels


def padded(low: float, high: float, below: float = 0.06, above: float = 0.08) -> Span:
    """A span for these values. It moves in steps, so that a live axis is mostly still."""
    if not (isfinite(low) and isfinite(high)):
        return 0, 1
    low, high = (max(-HUGE, min(float(end), HUGE)) for end in (low, high))
    width = high - low
    if width <= max(1e-12 * abs(high), 1e-290):
        width = max(abs(high), 1)
    step = round_up(width / 40)
    return floor((low - below * width) / step) * step, ceil((high + above * width) / step) * step


def extremes(values: ArrayLike) -> Span:
    """The lowest and the highest that are numbers."""
    low, high = (each.reduce(values, axis=None, initial=np.nan) for each in (np.fmin, np.fmax))
    return float(low), float(high)


def round_up(value: float) -> float:
    """To the next of 1, 2, 5, 10, 20, ..."""
    power = 10.0 ** floor(log10(value))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= value)


def multiples(step: float, low: float, high: float) -> list[float]:
    return [k * step for k in range(ceil(low / step), floor(high / step) + 1)]


class Axis(pg.AxisItem):
    def __init__(self, side: str) -> None:
        self.whole = False  # whether only whole numbers make sense
        self.powers = False  # whether its values are exponents of ten
        self.named: dict[float, str] = {}  # its only ticks, if it has any
        self._zoom = 1.0
        super().__init__(side, maxTickLength=4)
        self.enableAutoSIPrefix(False)
        self.setStyle(tickAlpha=255, hideOverlappingLabels=False)

    def set_theme(self, theme: Theme) -> None:
        self._zoom = theme.zoom
        self.setStyle(tickFont=font(round(TEXT_SIZE * theme.zoom)))
        self.label.setFont(font(round(PLOT_TEXT_SIZE * theme.zoom)))
        if self.orientation == "bottom":
            self.setHeight(round(42 * theme.zoom))
        self.setPen(QPen(theme.color("terrain"), 1))
        self.setTextPen(QPen(theme.color("ink")))

    def fit_width(self) -> None:
        ((spacing, values),) = self.tickValues(self.range[0], self.range[1], 1000)
        longest = max(map(len, self.tickStrings(values, 1, spacing)), default=0)
        width = 32.0 + _CHARACTER * max(3, longest)
        if self.named:
            width = 36 + max(map(QFontMetricsF(font()).horizontalAdvance, self.named.values()))
        self.setWidth(round(width * self._zoom))

    def ticks(self, pixels: float) -> list[float]:
        return self.tickValues(self.range[0], self.range[1], pixels)[0][1]

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[float, list[float]]]:
        if self.named:
            return [(1, self._named_ticks(low, high, pixels / self._zoom))]
        room = 34
        if self.orientation == "bottom":
            room = 24 + _CHARACTER * len(self._text(high, (high - low) / 9))
        step = round_up((high - low) / min(max(pixels / self._zoom / room, 1), 11.1))
        while len(multiples(step, low, high)) < 2 and step > (high - low) / 4:  # one gives no scale
            step = round_up(step / 3)
        step = max(step, self.whole or self.powers)
        return [(step, multiples(step, low, high))]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [self.named.get(value) or self._text(value, spacing) for value in values]

    def _named_ticks(self, low: float, high: float, pixels: float) -> list[float]:
        """As many as there is room for."""
        metrics, ticks, taken = QFontMetricsF(font()), [], -inf
        way = 1 if self.orientation == "bottom" else -1  # in the order of reading
        for value in sorted(value for value in self.named if low <= value <= high)[::way]:
            place, reach = way * (value - low) / (high - low) * pixels, 5.5
            if way > 0:
                reach = metrics.horizontalAdvance(self.named[value]) / 2 + 4
            if place - reach >= taken:
                ticks.append(value)
                taken = place + reach
        return ticks

    def _text(self, value: float, spacing: float) -> str:
        if self.powers:
            return "10" + str(round(value)).translate(_RAISED)
        if abs(value) < spacing / 2:
            return "0"
        digits = max(1, 1 + floor(log10(abs(value))) - floor(log10(spacing)))
        whole = spacing >= 1 and abs(value) < 1e8
        return (f"{value:,.0f}" if whole else f"{value:.{digits}g}").replace("-", "−")

    def paint(self, painter: QPainter, *_: object) -> None:
        # Straight onto the painter: pyqtgraph's recorded picture is lost in SVG.
        if specs := self.generateDrawSpecs(painter):
            spine, ticks, texts = specs
            # In SVG, the plotting area's clip would stay in force until another is set.
            painter.setClipRect(self.boundingRect().adjusted(-80, -40, 80, 40))
            for pen, start, end in (spine, *ticks):
                painter.setPen(pen)
                painter.drawLine(start, end)
            painter.setPen(self.textPen())
            for box, flags, text in texts:
                painter.drawText(box, int(flags), text)
