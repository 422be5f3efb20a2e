"""What only some methods have to show: adaptive rates, islands, and TDR's cycle."""

from typing import Any, ClassVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from engine.analysis.cycles import COMPONENTS, cycle_columns, is_tdr
from engine.analysis.samples import Adaptation, adaptation, sample
from engine.operators.stage import Generation
from engine.population import Array
from engine.progress import Progress
from engine.settings import Settings
from engine.wording import number
from gui import theme as look
from gui.frame import Frame
from gui.theme import Mark, Theme
from gui.views.axis import Span, padded
from gui.views.canvas import Canvas
from gui.views.curves import horizon
from gui.views.diagram import Diagram
from gui.views.inquiry import Inquiry
from gui.views.plot import Plot
from gui.views.sketch import LEFT, RIGHT, Sketch

_CROSSING = Mark("Crossover", "cut", "line", 3)
_CROSSED = Mark("Pairs crossed", "cut", "dots", 1.5)
_MUTATING = Mark("Mutation", "flip", "dashes", 2.5)
_THRESHOLD = Mark("Threshold", "ink", "line", 2.5)
_PAIR = Mark("A pair; those under it may cross", "population", "block", 5)
_MIGRATION = Mark("Migration", "border", "line", 1)


class Sampled(Plot):
    """A plot of something that is measured in each generation, as far as the one being shown."""

    opens_itself = True

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self.inquiry: Inquiry = Inquiry(self, lambda frame: frame.head.number, self._study)
        self.x_axis.whole = True
        self.numbers, self.values = np.empty(0), list[Any]()

    @staticmethod
    def measure(generation: Generation, frame: Frame) -> Any:
        raise NotImplementedError

    def scale(self) -> tuple[str, Span, list[Mark]]:
        """The vertical axis, and the legend."""
        raise NotImplementedError

    def refresh(self) -> None:
        found = self.inquiry.findings() or {}
        self.numbers = np.array([each for each in found if each <= self.frame.snapshot.number])
        self.values = list(found.values())[: len(self.numbers)]
        (label, span, marks), end = self.scale(), horizon(self.frame.head)
        self.set_axes("Generation", (-0.012 * end, 1.05 * end), label, span)
        self.legend.set_marks(marks, self.theme)

    def click(self, point: QPointF) -> None:
        self.sought.emit(round(self.x_at(point)), None)

    def _study(self, frame: Frame, _: object, known: Any, progress: Progress) -> dict[int, Any]:
        return sample(frame.head, lambda each: self.measure(each, frame), known, progress)


class RatesView(Sampled):
    name = "rates"
    title = "Rates"
    needs = "This shows a run with adaptive rates."

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        tip = "The pairs' similarity against SCAGA's threshold"
        self._switch = self.add_switch("similarity", "Similarity", tip, on=True)
        self._is_sine = False

    @classmethod
    def applies(cls, settings: Settings) -> bool:
        return any(algorithm.adapts for algorithm in settings.algorithms)

    @staticmethod
    def measure(generation: Generation, frame: Frame) -> Adaptation:
        return adaptation(generation)

    def scale(self) -> tuple[str, Span, list[Mark]]:
        snapshot = self.frame.snapshot
        self._is_sine = snapshot.settings.algorithm_after(snapshot.number).rates.is_per_gene
        self._switch.setVisible(self._is_sine)
        self.y_axis.powers = self._is_sine and not self.choices["similarity"]
        if self.y_axis.powers:  # a rate per gene would lie flat on a plain scale
            lowest = np.log10(0.3 / snapshot.setup.genome.length)
            return (
                "Mean chance",
                (min(-2.1, lowest), 0.1),
                [_CROSSING, _CROSSED, _MUTATING.named("Mutation per gene")],
            )
        if self._is_sine:
            return "Similarity", (-0.03, 1.05), [_THRESHOLD, _PAIR]
        return "Mean chance", (-0.03, 1.05), [_CROSSING, _CROSSED, _MUTATING]

    def draw(self, canvas: Canvas) -> None:
        if not self.values:
            return
        *rates, threshold, similarity = map(np.array, zip(*self.values, strict=True))
        if self._is_sine and self.choices["similarity"]:
            canvas.specks(
                _PAIR,
                np.unique(
                    canvas.pixels(self.numbers[:, None], similarity).reshape(-1, 2).round(), axis=0
                ),
                3,
            )
            canvas.line(_THRESHOLD, canvas.pixels(self.numbers, threshold))
            return
        for mark, values in zip((_CROSSING, _CROSSED, _MUTATING), rates, strict=True):
            heights = np.log10(values.clip(1e-9)) if self.y_axis.powers else values
            canvas.line(mark, canvas.pixels(self.numbers, heights))


class IslandsView(Sampled):
    name = "islands"
    title = "Islands"
    needs = "This shows a run with islands."

    @classmethod
    def applies(cls, settings: Settings) -> bool:
        return settings.algorithm.islands.number(settings.algorithm.population) > 1

    @staticmethod
    def measure(generation: Generation, frame: Frame) -> Array:
        setup = frame.head.setup
        return setup.problem.fitness(generation.population.score.reshape(setup.islands, -1).max(1))

    def scale(self) -> tuple[str, Span, list[Mark]]:
        setup, values = self.frame.head.setup, np.append(self.values, np.nan)
        span = padded(np.fmin.reduce(values), np.fmax.reduce(values))
        return (
            f"Best {setup.problem.measure}",
            span,
            [*look.island_marks(setup.islands), _MIGRATION],
        )

    def draw(self, canvas: Canvas) -> None:
        snapshot = self.frame.snapshot
        ends = [*(change.generation for change in snapshot.settings.changes), snapshot.number]
        for algorithm, start, end in zip(
            snapshot.settings.algorithms, [0, *ends], ends, strict=False
        ):
            every = getattr(algorithm.islands, "interval", 0)
            if every > horizon(self.frame.head) / 100:
                for at in range(
                    start // every * every + every, min(end, snapshot.number) + 1, every
                ):
                    canvas.line(_MIGRATION, canvas.pixels(at, canvas.y_range))
        for island, values in enumerate(np.transpose(self.values)):
            canvas.line(
                Mark("", look.series(island), "line", 2), canvas.pixels(self.numbers, values)
            )


class Cycle(Diagram):
    name = "cycle"
    title = "TDR cycle"
    needs = "This shows a run of the TDR method."
    opens_itself = True
    least = (400, 170)
    most_scale = 1.4
    meanings: ClassVar = ("heaven", "earth", "human")

    @classmethod
    def applies(cls, settings: Settings) -> bool:
        return is_tdr(settings)

    def refresh(self) -> None:
        self.legend.set_marks(
            [Mark("The component that has just run", "population", "circle", 11)], self.theme
        )
        self.pad.update()

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        snapshot, centre = self.frame.snapshot, QPointF(88, area.center().y() + 12)
        angles = np.radians([0, 120, 240])
        spots = [centre + QPointF(np.sin(angle), -np.cos(angle)) * 60 for angle in angles]
        for index, spot in enumerate(spots):
            here = snapshot.number and (snapshot.number - 1) % 3 == index
            disc = QRectF(spot.x() - 27, spot.y() - 27, 54, 54)
            sketch.box(disc, self.theme.color("population" if here else "ground"), radius=27)
            role = "paper" if here else "ink"
            sketch.text(disc.adjusted(0, 0, 0, -14), COMPONENTS[index], 15, role=role, bold=True)
            sketch.text(disc.adjusted(0, 18, 0, 0), self.meanings[index], 11, role=role)
            way = (spots[(index + 1) % 3] - spot) / 104
            sketch.arrow(spot + way * 31, spot + way * 73)
        sketch.text(QRectF(centre.x() - 20, centre.y() - 12, 40, 20), "Chi", 14, bold=True)

        table = area.adjusted(180, 2, -10, 0)
        log = snapshot.log[-max(1, int(table.height() // 19) - 1) :]
        heights = [number(value) for value in log["best"].tolist()]
        iterations, components, outcomes = cycle_columns(log)
        heading = ("Chi", "", snapshot.setup.problem.measure.capitalize(), "")
        rows = [heading, *zip(map(str, iterations), components, heights, outcomes, strict=True)]
        for row, cells in enumerate(rows):
            role = "ink" if cells[3] == "success" else "muted"
            for cell, (start, end, side) in zip(cells, _COLUMNS, strict=True):
                left, width = table.left() + start * table.width(), (end - start) * table.width()
                sketch.text(QRectF(left, table.top() + 19 * row, width, 19), cell, 13, side, role)


_COLUMNS = ((0, 0.14, RIGHT), (0.18, 0.36, LEFT), (0.36, 0.7, RIGHT), (0.75, 1, LEFT))
