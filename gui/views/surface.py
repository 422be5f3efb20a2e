"""The population on the fitness of two variables, as a surface that can be turned."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QImage, QKeySequence, QMouseEvent, QPainter, QShortcut
from PySide6.QtWidgets import QToolButton

from engine.analysis.landscape import affordable_points, section
from engine.population import Array
from engine.problems.base import NumericProblem
from engine.settings import Settings
from engine.wording import apart
from gui.theme import BEST, GOOD, INDIVIDUAL, INVALID, OPTIMUM, POOR, SELECTED, Theme, island_marks
from gui.views.axis import HUGE
from gui.views.camera import TINTS, Camera, Scale
from gui.views.canvas import Canvas
from gui.views.crowd import draw_crowd, nearest
from gui.views.diagram import Diagram
from gui.views.sketch import Sketch
from gui.widgets import tool_button

_FIRST_ANGLE = (30, 42)  # turn and tilt, in degrees
_MOVES = (
    ("←", "Turn left", "A", (15, 0)),
    ("→", "Turn right", "D", (-15, 0)),
    ("↑", "Look from higher up", "W", (0, 10)),
    ("↓", "Look from lower down", "S", (0, -10)),
)
_CELLS, _ROUGH = 200, 40  # along each side: at rest, and on the move
_BEHIND = replace(INDIVIDUAL, label="Behind a hill", role="one")  # the colour of a faint one


class Relief:
    """The fitness, sampled on a grid and fitted into the camera's box."""

    def __init__(self, problem: NumericProblem) -> None:
        cells = min(_CELLS, int(np.sqrt(affordable_points(problem))) - 1)
        cells -= cells % _ROUGH if cells > _ROUGH else 0
        x, y = (np.linspace(*bounds, cells + 1) for bounds in problem.ranges().values())
        fitness = section(problem, np.zeros(2), {0: x[:, None], 1: y}).clip(-HUGE, HUGE)
        valid = np.zeros(1) if np.isnan(fitness).all() else fitness[~np.isnan(fitness)]
        ends = np.quantile(valid, [0, 0.02, 0.1, 0.9, 0.98, 1], method="nearest")
        whole, bulk, core = ends[:2:-1] - ends[:3]
        poles = whole / 5 > bulk and bulk / 1000 < core  # a lone peak on a plain is no pole
        measure = problem.measure.capitalize()
        self.scales = [Scale(name, *bounds) for name, bounds in problem.ranges().items()]
        self.scales.append(
            Scale(measure + ", cut off" * int(poles), *ends[[1, 4] if poles else [0, 5]])
        )
        self.grid = self.place(x[:, None], y, fitness)

        # Coloured by rank, as the landscape is, so that a shallow valley still shows.
        score, shares = problem.score(fitness), np.linspace(0.1, 0.9, TINTS - 1)
        levels = np.quantile(problem.score(valid), shares, method="nearest")
        self._tints = (levels.searchsorted(score) + levels.searchsorted(score, "right")) // 2
        worst, best = apart(*problem.fitness(levels[[0, -1]]))
        poorer, better = "≤≥" if problem.maximizes else "≥≤"
        key = [POOR.named(f"{measure} {poorer} {worst}"), GOOD.named(f"{better} {best}")]
        self.key = key if core else []

    def place(self, *values: Any) -> Array:
        """Two variables and a fitness, as points (..., 3) of the box."""
        x, y, z = (scale.share(each) for scale, each in zip(self.scales, values, strict=True))
        return np.stack(np.broadcast_arrays(2 * x - 1, 2 * y - 1, z), axis=-1)

    def mesh(self, rough: bool) -> tuple[Array, Array]:
        """The grid and its tints, thinned out if rough will do."""
        step = max(1, len(self.grid) // _ROUGH) if rough else 1
        return self.grid[::step, ::step], self._tints[::step, ::step]


class Surface(Diagram):
    name = "surface"
    beside = "landscape"
    title = "Surface"
    needs = "A surface needs a problem with exactly two variables."
    least = (340, 200)
    most_scale = 1

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, {"angle": _FIRST_ANGLE} | (choices or {}))
        self._relief: Relief
        self._picture = QImage()
        self._look: tuple[Any, ...] = ()  # all that the picture depends on
        self._rough = False
        self._camera: Camera
        self._rest = QTimer(self, singleShot=True, interval=200)
        self._rest.timeout.connect(self.pad.update)
        self._placed = np.empty((0, 2))
        self._grip: QPointF | None = None  # where the mouse is, while its button is down
        self._dragged = False
        self._home = self._add_button("First angle", "Go back to the first angle", "F")
        self._home.clicked.connect(lambda: self.choose("angle", _FIRST_ANGLE))
        for sign, tip, key, move in _MOVES:
            button = self._add_button(sign, tip, key)
            button.setAutoRepeat(True)
            button.clicked.connect(partial(self.rotate, *move))
        self.control_row.setSpacing(0)
        self.setMinimumHeight(240)
        self.pad.setCursor(Qt.CursorShape.OpenHandCursor)

    def _add_button(self, text: str, tip: str, key: str) -> QToolButton:
        self.control_row.addWidget(button := tool_button(text, f"{tip} ({key})"))
        button.setAccessibleName(tip)
        QShortcut(QKeySequence(key), button).activated.connect(button.click)  # repeats if held
        return button

    @classmethod
    def applies(cls, settings: Settings) -> bool:
        problem = settings.problem
        return isinstance(problem, NumericProblem) and len(problem.ranges()) == 2

    def rotate(self, turn: float, tilt: float) -> None:
        turned, tilted = self.choices["angle"]
        self.choose("angle", ((turned + turn) % 360, max(5, min(tilted + tilt, 85))))

    def refresh(self) -> None:
        snapshot = self.frame.snapshot
        problem, islands = snapshot.setup.problem, snapshot.setup.islands
        assert isinstance(problem, NumericProblem)
        if self.new_run:
            self._relief = Relief(problem)
        crowd = island_marks(islands) if islands > 1 else [INDIVIDUAL, _BEHIND]
        marks = [*self._relief.key, *crowd, BEST]
        marks += [OPTIMUM.named(optimum.label)] if (optimum := problem.optimum()) else []
        marks += [INVALID] * bool(snapshot.log["invalid"][-1])
        # On screen, this one would shift the plot.
        marks += [SELECTED] * (self.printing and self.frame.selected is not None)
        self.legend.set_marks(marks, self.theme)
        self._home.setVisible(self.choices["angle"] != _FIRST_ANGLE)
        self.pad.update()

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        relief = self._relief
        self._take_picture(relief, area)
        self._camera.draw_walls(sketch)
        sketch.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        sketch.painter.drawImage(area, self._picture)
        self._camera.draw_axes(sketch)
        self._draw_population(sketch, area, relief, self._camera)

    def _take_picture(self, relief: Relief, area: QRectF) -> None:
        """Of the ground alone: rough while its look keeps changing, and fine once it rests."""
        size = self.pad.size() * (3 if self.printing else self.devicePixelRatioF())
        look = (relief, self.choices["angle"], area, size, self.theme)
        if look != self._look and self._look and not self.printing:
            self._rest.start()
        rough = self._rest.isActive()
        if (look, rough) != (self._look, self._rough):
            self._look, self._rough = look, rough
            self._camera = Camera(self.choices["angle"], area, relief.scales)
            # Drawn large and shrunk, since antialiasing would leave seams between the cells.
            large = size if rough or size.width() > 2600 else size * 2
            image = QImage(large, QImage.Format.Format_ARGB32_Premultiplied)
            image.fill(0)
            with QPainter(image) as painter:
                painter.scale(large.width() / area.width(), large.height() / area.height())
                self._camera.draw_ground(painter, self.theme, *relief.mesh(rough))
            self._picture = image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)

    def _draw_population(
        self, sketch: Sketch, area: QRectF, relief: Relief, camera: Camera
    ) -> None:
        snapshot, selected = self.frame.snapshot, self.frame.selected
        canvas = Canvas(
            sketch.painter, self.theme, area.width(), area.height(), (0, 1), (0, 1), self.printing
        )
        points = relief.place(*snapshot.setup.genome.decode(snapshot.genes).T, snapshot.fitness)
        invalid = ~np.isfinite(snapshot.fitness)
        points[invalid, 2] = 0  # on the floor
        self._placed = camera.pixels(points)
        hidden = camera.hidden(points, relief.grid)
        optimum = snapshot.setup.problem.optimum()
        optima = relief.place(*optimum.places.T, optimum.fitness) if optimum else np.empty((0, 3))
        hidden_optima = camera.hidden(optima, relief.grid)
        for behind, opacity in ((True, 0.45), (False, 1)):
            with sketch.faded(opacity):
                crosses = self._placed[invalid & (hidden == behind)]
                canvas.marks(INVALID, crosses[:: 1 + len(crosses) // 200])
                dots = np.where((~invalid & (hidden == behind))[:, None], self._placed, np.nan)
                draw_crowd(canvas, dots, snapshot.best, None, snapshot.setup.islands)
        canvas.marks(OPTIMUM, camera.pixels(optima[~hidden_optima]))
        with sketch.faded(0.6):  # these matter too much to be lost under the crowd
            canvas.marks(OPTIMUM, camera.pixels(optima[hidden_optima]))
            if snapshot.best is not None and hidden[snapshot.best]:
                canvas.marks(BEST, self._placed[snapshot.best])
        if selected is not None:
            canvas.marks(SELECTED, self._placed[selected])

    def click(self, point: QPointF) -> None:
        """Only its release will tell a click from a drag."""
        self._grip, self._dragged = point, False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None:
            point = self.pad.mapFromParent(event.position()) / self.pad.scale()
            move = point - self._grip
            if self._dragged or move.manhattanLength() > 4:
                self._grip, self._dragged = point, True
                self.rotate(-0.4 * move.x(), 0.3 * move.y())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None and event.button() == Qt.MouseButton.LeftButton:
            point, self._grip = self._grip, None
            if not self._dragged:
                self.picked.emit(nearest(self._placed, point.x(), point.y(), self.frame.selected))
