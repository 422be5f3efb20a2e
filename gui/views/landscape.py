"""The population on the fitness landscape."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF

from engine.encodings.binary import BinaryNumbers
from gui.theme import BEST, INDIVIDUAL, INVALID, OPTIMUM, SELECTED, Mark, Theme
from gui.views.canvas import Canvas
from gui.views.crowd import draw_crowd, nearest
from gui.views.plot import Plot
from gui.views.stripes import draw_stripes
from gui.views.terrain import Curve, Envelope, HeatMap, Terrain, terrain_for

_REDRAW_SECONDS = 0.3  # of evolving, between maps that follow the best so far


class Landscape(Plot):
    name = "landscape"
    title = "Landscape"

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self._axes = [
            self.add_choice("across", "The variable on the horizontal axis", [], 0),
            self.add_choice("up", "The variable on the vertical axis", [], 1),
        ]
        self._terrain: Terrain
        self._surveyed: tuple[Any, ...] = ()
        self._surveyed_at = 0.0
        self._placed = np.empty((0, 2))

    def choose(self, key: str, value: Any) -> None:
        other = {"across": "up", "up": "across"}.get(key)
        if other and self.choices[other] == value:
            self.choices[other] = self.choices[key]
        super().choose(key, value)

    def refresh(self) -> None:
        snapshot = self.frame.snapshot
        self._offer_axes()
        self._survey()
        terrain, optimum = self._terrain, snapshot.setup.problem.optimum()
        self.x_axis.whole = isinstance(terrain, Envelope)
        y_span = terrain.y_span(snapshot.fitness)
        self.set_axes(
            terrain.x_label,
            terrain.x_span,
            terrain.y_label,
            y_span,
            (self._surveyed, self.frame.highlight),
        )

        marks = [*terrain.key, INDIVIDUAL, BEST]
        if optimum and y_span[0] <= np.min(terrain.optima(optimum)[1]) <= y_span[1]:
            marks.append(OPTIMUM.named(optimum.label))
        if snapshot.log["invalid"][-1] and isinstance(terrain, Curve):
            marks.append(INVALID)
        if self.frame.selected is not None and self.printing:  # on screen it would shift the plot
            marks.append(SELECTED)
        if self.frame.highlight:
            marks.append(Mark("Schema", self.frame.highlight[1], "block", 13))
        self.legend.set_marks(marks, self.theme)

    def _offer_axes(self) -> None:
        genome = self.frame.snapshot.setup.genome
        names = genome.names if isinstance(genome, BinaryNumbers) else []
        if max(self.choices["across"], self.choices["up"]) >= len(names) or len(names) == 2:
            self.choices |= {"across": 0, "up": 1}
        for box, key in zip(self._axes, ("across", "up"), strict=True):
            if self.new_run:
                box.clear()
                box.addItems([f"{name} {key}" for name in names])
                box.setVisible(len(names) > 2)
            box.setCurrentIndex(self.choices[key])

    def _survey(self) -> None:
        """Make the terrain, unless the one that we have is still right."""
        snapshot = self.frame.snapshot
        problem, genome = snapshot.setup.problem, snapshot.setup.genome
        axes, optimum = (self.choices["across"], self.choices["up"]), problem.optimum()
        many = isinstance(genome, BinaryNumbers) and len(genome.names) > 2
        follows_best = many and not optimum
        survey = (self.frame.run, axes, snapshot.champion.tobytes() if follows_best else None)
        hurried = self.frame.playing and 0 <= snapshot.seconds - self._surveyed_at < _REDRAW_SECONDS
        if survey == self._surveyed or (hurried and survey[:2] == self._surveyed[:2]):
            return
        self._surveyed, self._surveyed_at = survey, snapshot.seconds
        through = optimum.places[0] if optimum else genome.decode(snapshot.champion)
        whose = "the optimum" if optimum else "the best so far"
        self._terrain = terrain_for(snapshot.setup, axes, through, whose)

    def draw_scenery(self, canvas: Canvas) -> None:
        if not isinstance(self._terrain, HeatMap):
            self.draw_grid(canvas)
        self._terrain.draw(canvas)
        if self.frame.highlight:
            axes = (self.choices["across"], self.choices["up"])
            draw_stripes(canvas, *self.frame.highlight, self.frame.snapshot.setup.genome, axes)

    def draw(self, canvas: Canvas) -> None:
        snapshot = self.frame.snapshot
        points = canvas.pixels(
            *self._terrain.places(snapshot.setup.genome, snapshot.genes, snapshot.fitness)
        )
        invalid = np.isnan(points[:, 1])
        on_floor = np.column_stack((points[:, 0], np.full(len(points), canvas.height - 8)))
        canvas.marks(INVALID, np.unique(on_floor[invalid].round(), axis=0))
        draw_crowd(canvas, points, snapshot.best, self.frame.selected)
        self._placed = np.where(invalid[:, None], on_floor, points)
        if self.frame.selected is not None and invalid[self.frame.selected]:
            canvas.marks(SELECTED, on_floor[self.frame.selected])
        if optimum := snapshot.setup.problem.optimum():
            canvas.marks(OPTIMUM, canvas.pixels(*self._terrain.optima(optimum)))

    def click(self, point: QPointF) -> None:
        self.picked.emit(nearest(self._placed, point.x(), point.y(), self.frame.selected))
