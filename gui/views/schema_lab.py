"""The schema lab: the schemata being tracked, and their counts beside what the theorem expects."""

from typing import Any

from PySide6.QtCore import QPointF, QRectF, QSize, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHBoxLayout, QWidget

from engine.analysis.schemata import Census, Schema, breaches, census, suggestions, verdict
from engine.errors import InputError
from engine.progress import Progress
from engine.settings import Settings
from gui import theme as look
from gui.frame import Frame
from gui.panels.editors import Field
from gui.theme import Mark, Theme
from gui.views.axis import padded
from gui.views.canvas import Canvas
from gui.views.curves import horizon
from gui.views.diagram import Pad
from gui.views.inquiry import Inquiry
from gui.views.plot import Plot
from gui.views.sketch import LEFT, RIGHT, Sketch
from gui.widgets import plain_label, tool_button

_MOST = 5
_ROW, _NAME, _FACTS = 21, 40, 236
_NONE_FITTER = "No other short schema is fitter than the mean in this generation."
_INVITATION = "Type a schema, click the loci below, or press Suggest."
_BOUND = Mark("Holland's bound", "ink", "dots", 2)
_EXACT = Mark("Exact expectation", "ink", "line", 1.2)


class SchemaLab(Plot):
    name = "schemata"
    title = "Schemata"
    needs = "Schemata are patterns of bits, so they need the binary encoding."

    highlighted = Signal()

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self.choices = {"schemata": (), "active": 0} | self.choices
        self.inquiry: Inquiry = Inquiry(self, self._question, _study)
        self.found: Census | None = None
        self.x_axis.whole = self.y_axis.whole = True
        self.field = Field("Schema", takes_spaces=True)
        self.field.setPlaceholderText("Such as 1**0*")
        self.field.setMaxLength(1_000_000)
        self.field.setFixedWidth(170)
        self.field.returnPressed.connect(self._on_typed)
        self.field.abandoned.connect(lambda: self._complain(""))
        self.suggest = tool_button("Suggest", "Track the fittest short schemata of this generation")
        self.suggest.clicked.connect(self._on_suggest)
        self.rows = _Rows(self)
        self.note = plain_label(name="note", wraps=True)
        self.mend = tool_button("Use the theorem's settings")
        self.mend.clicked.connect(self._on_mend)
        self._complaint = ""
        self._footer = QWidget()
        self._footer.setObjectName("dockTitle")
        footer = QHBoxLayout(self._footer)
        footer.setContentsMargins(10, 0, 6, 3)
        footer.addWidget(self.note, stretch=1)
        footer.addWidget(self.mend)
        for button in (self.suggest, self.mend):
            button.setObjectName("outlined")
        for widget in (self.field, self.suggest):
            self.control_row.addWidget(widget)
        for part in (self.rows, self._footer):
            self.column.addWidget(part)

    @classmethod
    def applies(cls, settings: Settings) -> bool:
        return settings.encoding.kind == "binary"

    @classmethod
    def page_size(cls, frame: Frame) -> QSize:
        return QSize(672, 480)

    def tracked(self, frame: Frame) -> tuple[Schema, ...]:
        """Those that fit the run. On paper there is nothing to click, so suggestions stand in."""
        length = frame.snapshot.setup.genome.length
        fitting = tuple(each for each in self.choices["schemata"] if len(each.text) == length)
        return fitting if fitting or not self.printing else tuple(suggestions(frame.snapshot, 3))

    def highlight(self, frame: Frame) -> tuple[Schema, str] | None:
        tracked = self.tracked(frame) if self.applies(frame.head.settings) else ()
        active = min(self.choices["active"], len(tracked) - 1)
        return (tracked[active], look.series(active + 1)) if tracked else None

    def track(self, schemata: tuple[Schema, ...], active: int) -> None:
        self.choices |= {"schemata": schemata, "active": active}
        self._complain("")
        self.highlighted.emit()

    def refresh(self) -> None:
        tracked, snapshot = self.tracked(self.frame), self.frame.snapshot
        found = self.inquiry.findings()
        self.found = found if found and found.schemata == tracked else None
        span = padded(0, snapshot.setup.size, 0.04, 0.04)
        end = horizon(self.frame.head)
        self.set_axes("Generation", (-0.012 * end, 1.07 * end), "Members", span)
        marks = []
        if highlight := self.highlight(self.frame):
            name = f"H{tracked.index(highlight[0]) + 1}"
            marks = [Mark(f"Count of {name}", highlight[1], "line", 3), _EXACT, _BOUND]
        self.legend.set_marks(marks, self.theme)
        rows = len(tracked) + (len(tracked) < _MOST and not self.printing)
        self.rows.setFixedHeight(round((_ROW * rows + 4) * self.theme.zoom))
        self.rows.update()
        broken = breaches(snapshot.settings.algorithm_after(snapshot.number))
        self.note.setText(self._complaint or verdict(snapshot.settings, snapshot.number))
        self.note.setStyleSheet(f"color: {self.theme.error}" if self._complaint else "")
        self.mend.setVisible(bool(broken) and not self.printing)

    def draw(self, canvas: Canvas) -> None:
        if not (highlight := self.highlight(self.frame)):
            box = QRectF(0, 0, canvas.width, canvas.height)
            Sketch(canvas.painter, self.theme).paragraph(box, _INVITATION, 15, "muted")
        if not (self.found and highlight):
            return
        past = self.found.numbers <= self.frame.snapshot.number
        numbers, values = self.found.numbers[past], self.found.values[..., past]
        active = self.found.schemata.index(highlight[0])
        for index in sorted(range(len(values)), key=lambda index: index == active):
            mark = Mark("", look.series(index + 1), "line", 3 if index == active else 1.5)
            canvas.line(mark, points := canvas.pixels(numbers, values[index, 0]))
            x, y = points[-1]
            canvas.tag(f"H{index + 1}", x, y, 4, mark.role)
        canvas.line(_EXACT, canvas.pixels(numbers[1:], values[active, 3, 1:]))
        canvas.line(_BOUND, canvas.pixels(numbers[1:], values[active, 1, 1:]))

    def print_body(self, painter: QPainter) -> None:
        super().print_body(painter)
        painter.translate(0, self.graph.height())
        self.rows.paint(painter)
        box = QRectF(10, self.rows.height(), self.width() - 20, self._footer.height())
        Sketch(painter, self.theme).text(box, self.note.text(), 13, LEFT, "muted")

    def _question(self, frame: Frame) -> tuple[int, tuple[Schema, ...]]:
        return frame.snapshot.number, self.tracked(frame)

    def _complain(self, sentence: str) -> None:
        self._complaint = sentence
        self.field.setProperty("wrong", bool(sentence) and bool(self.field.text()))
        self.field.style().polish(self.field)
        if self.ready:
            self.refresh()

    def _add(self, new: list[Schema]) -> None:
        tracked = tuple(dict.fromkeys([*self.tracked(self.frame), *new]))
        if len(tracked) > _MOST or not new:
            full = f"Up to {_MOST} schemata can be tracked; remove one with its ×."
            self._complain(full if len(self.tracked(self.frame)) == _MOST else _NONE_FITTER)
        else:
            self.field.clear()
            self.track(tracked, tracked.index(new[0]))

    def _on_typed(self) -> None:
        try:
            schema = Schema.read(self.field.text(), self.frame.snapshot.setup.genome.length)
        except InputError as error:
            self._complain(str(error))
        else:
            if schema.order:
                self._add([schema])

    def _on_suggest(self) -> None:
        tracked = self.tracked(self.frame)
        self._add(suggestions(self.frame.snapshot, min(3, _MOST - len(tracked)), tracked))

    def _on_mend(self) -> None:
        snapshot = self.frame.snapshot
        cures = breaches(snapshot.settings.algorithm_after(snapshot.number)).values()
        self.edits_wanted.emit({key: value for cure in cures for key, value in cure.items()})


class _Rows(Pad):
    """A strip for each schema, whose loci can be clicked, and a blank one to start another."""

    def __init__(self, lab: SchemaLab) -> None:
        super().__init__(lab)
        self._lab = lab
        self.setToolTip("Click a locus to turn it from * to 1 to 0; click a name to highlight it")

    def _schemata(self) -> list[Schema]:
        frame = self._lab.frame
        blank = [] if self._lab.printing else [Schema("*" * frame.snapshot.setup.genome.length)]
        return [*self._lab.tracked(frame), *blank][:_MOST]

    def strip(self, row: int) -> QRectF:
        length = self._lab.frame.snapshot.setup.genome.length
        width = min(self.width() / self.scale() - _NAME - _FACTS - 24, 26 * length)
        return QRectF(_NAME, 3 + row * _ROW, width, _ROW - 3)

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        frame = self._lab.frame
        highlight = self._lab.highlight(frame)
        for row, schema in enumerate(self._schemata()):
            strip, role = self.strip(row), look.series(row + 1)
            facts = QRectF(strip.right() + 8, strip.top(), _FACTS - 8, strip.height())
            sketch.schema(strip, schema, role)
            if not schema.order:
                sketch.text(facts, "Click loci to make a schema", 13, LEFT, "muted")
                continue
            is_active = highlight is not None and highlight[0] == schema
            name = QRectF(8, strip.top(), _NAME - 12, strip.height())
            sketch.box(name, sketch.theme.tint(role, 1 if is_active else 0.15), radius=3)
            sketch.text(name, f"H{row + 1}", 13, role="paper" if is_active else "ink", bold=True)
            members = int(schema.matches(frame.snapshot.genes).sum())
            words = f"order {schema.order}, defining length {schema.defining_length}: {members:,}"
            sketch.text(facts, f"{words} match", 13, LEFT)
            if not self._lab.printing:
                sketch.text(facts.adjusted(0, 0, 16, 0), "×", 15, RIGHT, "muted")

    def click(self, point: QPointF) -> None:
        schemata, row = self._schemata(), int((point.y() - 2) // _ROW)
        if not 0 <= row < len(schemata):
            return
        strip, schema = self.strip(row), schemata[row]
        if strip.left() <= point.x() < strip.right():
            locus = int((point.x() - strip.left()) / strip.width() * len(schema.text))
            schemata[row] = schema.cycled(locus)
        elif point.x() > strip.right() + _FACTS:
            del schemata[row]
        self._lab.track(tuple(each for each in schemata if each.order), row)


def _study(
    frame: Frame,
    question: tuple[int, tuple[Schema, ...]],
    earlier: Census | None,
    progress: Progress,
) -> Census:
    return census(frame.snapshot, question[1], earlier, progress)
