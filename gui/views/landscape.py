"""The population on the fitness landscape, or in the problem's own picture."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from engine.encodings.base import sampled
from engine.population import Array
from engine.problems.tours import Tour
from engine.settings import Settings
from gui.theme import (
    BEST,
    INDIVIDUAL,
    INVALID,
    MIGRANT,
    OPTIMUM,
    SELECTED,
    STEP,
    Mark,
    Theme,
    island_marks,
)
from gui.views.canvas import Canvas
from gui.views.crowd import draw_crowd, nearest
from gui.views.pictures.catalogue import PICTURES, ProblemPicture
from gui.views.pictures.tour import Map, clicked
from gui.views.plot import Plot
from gui.views.sketch import Sketch
from gui.views.stripes import draw_stripes
from gui.views.terrain import Curve, Envelope, HeatMap, Terrain, terrain_for
from gui.widgets import tool_button

_MOST_MARKED = 60
_REDRAW_SECONDS = 0.3  # of evolving, between maps that follow the best so far


class Landscape(Plot):
    name = "landscape"
    title = "Landscape"
    needs = "This problem has a view of its own in place of a landscape; see the View menu."

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self._axes = [
            self.add_choice("across", "The variable on the horizontal axis", [], 0),
            self.add_choice("up", "The variable on the vertical axis", [], 1),
        ]
        self._placing = self.add_switch("placing", "Place cities", "Click to add or remove a city")
        self._scatter = tool_button("Random", "Go back to random cities")
        self._scatter.clicked.connect(lambda: self.edits_wanted.emit({"problem.kind": Tour.kind}))
        self.control_row.addWidget(self._scatter)
        self._picture: ProblemPicture | None = None
        self._box = QRectF()
        self._terrain: Terrain
        self._surveyed: tuple[Any, ...] = ()
        self._surveyed_at = 0.0
        self._placed = np.empty((0, 2))

    @classmethod
    def applies(cls, settings: Settings) -> bool:
        return not settings.problem.has_own_method

    def choose(self, key: str, value: Any) -> None:
        other = {"across": "up", "up": "across"}.get(key)
        if other and self.choices[other] == value:
            self.choices[other] = self.choices[key]
        super().choose(key, value)

    def refresh(self) -> None:
        snapshot = self.frame.snapshot
        self._offer_axes()
        self._offer_cities()
        self._picture = PICTURES.get(snapshot.setup.problem.kind)
        for axis in (self.x_axis, self.y_axis):
            axis.setVisible(not self._picture)
        if self._picture:
            self.set_axes("", (0, 1), "", (0, 1))
            selected = self.frame.selected
            who = "The best" if selected is None else f"Individual {selected + 1:,}"
            self.legend.set_marks(
                [Mark(f"{who}:", "paper", "circle", 0), *self._picture.key], self.theme
            )
            return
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

        islands = snapshot.setup.islands
        crowd = [*island_marks(islands), MIGRANT] if islands > 1 else [INDIVIDUAL]
        marks = [*terrain.key, *crowd, BEST] + [STEP] * (snapshot.deviations is not None)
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
        names = self.frame.snapshot.setup.genome.names
        if max(self.choices["across"], self.choices["up"]) >= len(names) or len(names) == 2:
            self.choices |= {"across": 0, "up": 1}
        for box, key in zip(self._axes, ("across", "up"), strict=True):
            if self.new_run:
                box.clear()
                box.addItems([f"{name} {key}" for name in names])
                box.setVisible(len(names) > 2)
            box.setCurrentIndex(self.choices[key])

    def _offer_cities(self) -> None:
        problem = self.frame.snapshot.setup.problem
        tour = problem if isinstance(problem, Tour) else None
        self._placing.setVisible(bool(tour and tour.is_open))
        self._scatter.setVisible(bool(tour and (tour.cities or tour.distances)))

    def _survey(self) -> None:
        """Make the terrain, unless the one that we have is still right."""
        snapshot = self.frame.snapshot
        problem, genome = snapshot.setup.problem, snapshot.setup.genome
        axes, optimum = (self.choices["across"], self.choices["up"]), problem.optimum()
        many = len(genome.names) > 2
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
        if self._picture:
            return
        if not isinstance(self._terrain, HeatMap):
            self.draw_grid(canvas)
        self._terrain.draw(canvas)
        if self.frame.highlight:
            axes = (self.choices["across"], self.choices["up"])
            draw_stripes(canvas, *self.frame.highlight, self.frame.snapshot.setup.genome, axes)

    def draw(self, canvas: Canvas) -> None:
        snapshot = self.frame.snapshot
        if self._picture:
            self._draw_picture(canvas, self._picture)
            return
        points = canvas.pixels(
            *self._terrain.places(snapshot.setup.genome, snapshot.genes, snapshot.fitness)
        )
        invalid = np.isnan(points[:, 1])
        on_floor = np.column_stack((points[:, 0], np.full(len(points), canvas.height - 8)))
        canvas.marks(INVALID, np.unique(on_floor[invalid].round(), axis=0))
        if (deviations := snapshot.deviations) is not None:
            self._draw_steps(canvas, points, deviations)
        draw_crowd(canvas, points, snapshot.best, self.frame.selected, snapshot.setup.islands)
        canvas.marks(MIGRANT, points[snapshot.migrants[:_MOST_MARKED]])
        self._placed = np.where(invalid[:, None], on_floor, points)
        if self.frame.selected is not None and invalid[self.frame.selected]:
            canvas.marks(SELECTED, on_floor[self.frame.selected])
        if optimum := snapshot.setup.problem.optimum():
            canvas.marks(OPTIMUM, canvas.pixels(*self._terrain.optima(optimum)))

    def _draw_picture(self, canvas: Canvas, picture: ProblemPicture) -> None:
        snapshot, ladder = (
            self.frame.snapshot,
            np.argsort(-self.frame.snapshot.score, kind="stable"),
        )
        self._box = canvas.unit_square()
        if (
            isinstance(tour := snapshot.setup.problem, Tour)
            and tour.is_open
            and self.choices["placing"]
        ):
            canvas.painter.fillRect(Map(tour, self._box).frame, self.theme.color("ground"))
        shown = snapshot.genes[ladder[0] if self.frame.selected is None else self.frame.selected]
        crowd = sampled(snapshot.genes[ladder])
        picture.draw(
            Sketch(canvas.painter, self.theme), self._box, snapshot.setup.problem, shown, crowd
        )

    def _draw_steps(self, canvas: Canvas, points: Array, deviations: Array) -> None:
        """One standard deviation to each side: a bar for one variable, and an ellipse for two."""
        axes = [self.choices["across"], self.choices["up"]]
        reaches = deviations[:, axes] if deviations.shape[1] > 1 else deviations * (1, 0)
        spans = np.abs(np.diff([canvas.x_range, canvas.y_range])[:, 0])
        reaches = (reaches / spans * (canvas.width, canvas.height)).clip(0, 5000)
        canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        canvas.painter.setPen(QPen(self.theme.tint(STEP.role, 0.7), 1))
        canvas.painter.setBrush(Qt.BrushStyle.NoBrush)
        rows = np.column_stack((points, reaches))[:: 1 + len(points) // _MOST_MARKED]
        for x, y, across, up in rows[np.isfinite(rows).all(axis=1)].tolist():
            canvas.painter.drawEllipse(QPointF(x, y), across, max(0.5, up))

    def click(self, point: QPointF) -> None:
        problem = self.frame.snapshot.setup.problem
        if isinstance(problem, Tour) and problem.is_open and self.choices["placing"]:
            self.edits_wanted.emit({"problem.cities": clicked(problem, self._box, point)})
        elif self._picture:
            self.picked.emit(None)
        else:
            self.picked.emit(nearest(self._placed, point.x(), point.y(), self.frame.selected))
