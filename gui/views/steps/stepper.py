"""The view that plays a generation: the cycle above, a stage's picture, and a sentence below."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QEasingCurve, QPointF, QRectF, QSize, QVariantAnimation, Signal

from engine import limits
from engine.analysis.narration import narrate
from engine.analysis.walkthrough import Phase, Step, Walkthrough
from engine.operators.stage import Setup
from gui import theme as look
from gui.frame import Frame
from gui.theme import Mark, Theme
from gui.views.diagram import Diagram
from gui.views.pictures.catalogue import PICTURES
from gui.views.sketch import LEFT, RIGHT, Sketch
from gui.views.steps.crossing import draw_crossing
from gui.views.steps.mutating import draw_mutation
from gui.views.steps.scene import Scene
from gui.views.steps.selecting import draw_selection
from gui.views.steps.tables import draw_evaluation, draw_survival
from gui.widgets import tool_button

# For each stage: its picture, its legend, and what its steps are.
_STAGES = {
    Phase.EVALUATE: (draw_evaluation, [look.BEST], "Page"),
    Phase.SELECT: (draw_selection, [], "Parent"),
    Phase.CROSS: (draw_crossing, [look.FIRST_PARENT, look.SECOND_PARENT, look.CUT], "Pair"),
    Phase.MUTATE: (draw_mutation, [], "Mutant"),
    Phase.IMPROVE: (draw_mutation, [], "Child"),
    Phase.SURVIVE: (draw_survival, [look.ELITE, look.GONE], "Page"),
}
_CYCLE, _SENTENCE = 48, 54
_PILLS = (586, 26, 20)  # their width in all, their height, and the gap between two


class Stepper(Diagram):
    name = "step"
    title = "Step through"
    least = (940, 510)

    generation_wanted = Signal(int)  # 1 for the next, -1 for the one before

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self.choices.setdefault("step", Step(Phase.EVALUATE))
        self._time = 1.0
        self._number: int | None = None  # of the generation that the step is in
        self._awaited = 0  # the direction of a generation that has been asked for
        self._pills: dict[Phase, QRectF] = {}
        self._motion = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=800)
        self._motion.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._motion.valueChanged.connect(self._on_moved)
        self._islands = self.add_choice("island", "The island that is shown", [])
        self._walk: Walkthrough | None = None
        for text, tip, act in (
            ("Stage back", "To the end of the stage before (Shift+Left)", lambda: self.skip(-1)),
            ("← Back", "One step back (Left or Page Up)", lambda: self.move_by(-1)),
            ("Next →", "One step on (Right or Page Down)", lambda: self.move_by(1)),
            ("End of stage", "Skip to the end of the stage (Shift+Right)", lambda: self.skip(1)),
        ):
            self.control_row.addWidget(button := tool_button(text, tip))
            button.setObjectName("outlined")
            button.clicked.connect(act)

    @classmethod
    def page_size(cls, frame: Frame) -> QSize:
        return QSize(cls.least[0], cls.least[1] + 21)

    @classmethod
    def moments(cls, frame: Frame) -> list[dict[str, Any]]:
        """The end of each stage."""
        return [
            {"step": Step(phase, limits.INDIVIDUALS)} for phase in Phase if phase != Phase.IMPROVE
        ]

    @property
    def walk(self) -> Walkthrough | None:
        return self._walk if self.ready else None

    @property
    def step(self) -> Step:
        step: Step = self.choices["step"]
        if self.walk and step.phase not in self.walk.phases:
            step = Step(Phase.SURVIVE)
        return min(step, self.walk.last(step.phase)) if self.walk else step

    @property
    def sentence(self) -> str:
        return narrate(self.walk, self.step) if self.walk else ""

    def rewind(self) -> None:
        self.choices["step"], self._awaited = Step(Phase.EVALUATE), 0

    def stop_waiting(self) -> None:
        """The engine has answered everything, if not with the generation that was asked for."""
        self._awaited = 0

    def move_by(self, direction: int) -> None:
        if self.walk:
            step = (self.walk.following if direction > 0 else self.walk.preceding)(self.step)
            self._go(step, direction, animated=direction > 0)

    def skip(self, direction: int) -> None:
        """To the end of this stage, or of the next if we are there; or of the one before."""
        if self.walk:
            is_at_end = self.step == self.walk.last(self.step.phase)
            phase = self.walk.beside(self.step.phase, int(is_at_end) if direction > 0 else -1)
            self._go(None if phase is None else self.walk.last(phase), direction)

    def _go(self, step: Step | None, direction: int = 0, animated: bool = False) -> None:
        if self._awaited:  # keys pressed meanwhile would skip a generation
            return
        if step is None:
            if 0 <= self.frame.snapshot.number + direction <= limits.GENERATIONS:
                self._awaited = direction
                self.generation_wanted.emit(direction)
            return
        self._motion.stop()
        self._time = 0 if animated else 1
        self.choose("step", step)
        if animated:
            self._motion.start()

    def refresh(self) -> None:
        walk, snapshot = self.frame.walkthrough, self.frame.snapshot
        if walk is None and self.printing:
            walk = Walkthrough.of(snapshot, self.frame.head.after(snapshot.number))
        self._offer_islands(snapshot.setup.islands)
        walk = self._walk = walk and replace(walk, island=self.choices["island"])
        if walk and not self.printing and walk.number != self._number:
            # Otherwise the place is kept, so that a change of settings shows its effect.
            is_back = self._awaited == -1
            self.choices["step"] = walk.last(Phase.SURVIVE) if is_back else Step(Phase.EVALUATE)
            self._number, self._awaited = walk.number, 0
        self.legend.set_marks(self._key(snapshot.setup), self.theme)
        self.setAccessibleDescription(self.sentence)
        self.pad.update()

    def _offer_islands(self, count: int) -> None:
        self.choices["island"] = min(self.choices["island"], count - 1)
        if count != self._islands.count():
            self._islands.clear()
            self._islands.addItems([f"Island {island + 1}" for island in range(count)])
            self._islands.setCurrentIndex(self.choices["island"])
            self._islands.setVisible(count > 1)

    def _key(self, setup: Setup) -> list[Mark]:
        phase, marks = self.step.phase, look.allele_marks(setup.genome.extremes)
        if setup.genome.encoding == "tree" and phase in (Phase.CROSS, Phase.MUTATE):
            changes = [Mark("Goes", "cut", "shade", 13), Mark("Comes", "flip", "shade", 13)]
            return marks + (changes if phase == Phase.MUTATE else _STAGES[phase][1][:2])
        if phase in (Phase.MUTATE, Phase.IMPROVE):
            marks.append(look.change_mark(setup.genome.encoding))
            marks += [] if setup.problem.kind in PICTURES else [look.BEFORE, look.AFTER]
        migrates = phase == Phase.SURVIVE and setup.islands > 1
        return marks + _STAGES[phase][1] + [look.MIGRANT.named("Gives way to a migrant")] * migrates

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        if not (walk := self.walk):
            return
        self._draw_cycle(sketch, QRectF(14, 2, area.width() - 28, _CYCLE), walk)
        body = area.adjusted(16, _CYCLE + 4, -18, -_SENTENCE - 8)
        _STAGES[self.step.phase][0](Scene(sketch, body, walk, self.step, self._time))
        strip = QRectF(8, area.bottom() - _SENTENCE - 4, area.width() - 16, _SENTENCE)
        sketch.box(strip, self.theme.color("ground"))
        sketch.paragraph(strip.adjusted(14, 2, -14, -2), self.sentence, 18)

    def _draw_cycle(self, sketch: Sketch, box: QRectF, walk: Walkthrough) -> None:
        (whole, height, gap), step, self._pills = _PILLS, self.step, {}
        left, width = box.center().x() - whole / 2, (whole + gap) / len(walk.phases) - gap
        for index, phase in enumerate(walk.phases):
            pill = self._pills[phase] = QRectF(
                left + index * (width + gap), box.top(), width, height
            )
            here = phase == step.phase
            sketch.box(pill, self.theme.color("population" if here else "ground"), radius=13)
            sketch.text(pill, phase.name.title(), 15, role="paper" if here else "ink", bold=here)
            if phase:
                entry = QPointF(pill.left() - 3, pill.center().y())
                sketch.arrow(entry - QPointF(gap - 6, 0), entry)
        first, last = (
            QPointF(self._pills[end].center().x(), box.top() + height + 1)
            for end in (Phase.EVALUATE, Phase.SURVIVE)
        )
        down = QPointF(0, 12)
        sketch.line(last, last + down, "muted", 1.5)
        sketch.line(last + down, first + down, "muted", 1.5)
        sketch.arrow(first + down, first)

        side = QRectF(box.left(), box.top(), left - box.left() - 10, height)
        sketch.text(side, f"Generation {walk.number:,} → {walk.number + 1:,}", 16, LEFT, bold=True)
        side.moveRight(box.right())
        noun, end = _STAGES[step.phase][2], walk.last(step.phase).at
        count = end + (noun == "Page")
        place = f"{noun} {step.at + 1:,} of {count:,}" if step.at < count else "Summary"
        sketch.text(side, place if end else "", 16, RIGHT, "muted")

    def click(self, point: QPointF) -> None:
        for phase, pill in self._pills.items():
            if pill.contains(point):
                self._go(Step(phase), animated=True)

    def _on_moved(self, time: float) -> None:
        self._time = 1 if time > 0.999 else time
        self.pad.update()
