"""Working through an exercise a stage at a time, and being shown the first slip."""

from secrets import randbits

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QPushButton, QStackedWidget, QVBoxLayout, QWidget

from engine.errors import InputError
from engine.worksheets.exercise import Exercise, exercises, from_code
from engine.worksheets.formats import FORMATS
from engine.worksheets.stages import Stages
from gui.widgets import beside, chain_tabs, plain_label, tab_bar
from gui.worksheets.fields import Entry, StageTable
from gui.worksheets.maker import format_box


class PracticeDialog(QDialog):
    watch = Signal(object)  # the settings of the exercise's run

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle("Practise a generation")
        self.exercise: Exercise
        self._stages: Stages
        self.code, self.format = Entry("Code"), format_box()
        self.code.setFixedWidth(140)
        self.code.setToolTip("From the top right of a worksheet")
        self.tabs, self._tables = tab_bar("Stages", [], "tabs"), QStackedWidget()
        self.rule, self.news = plain_label(wraps=True), plain_label(wraps=True)
        self.buttons: dict[str, QPushButton] = {}
        for text, tip, act in (
            ("&Open", "The exercise that has this code", self.open_code),
            ("&New exercise", "Another of this kind", self.make_new),
            ("&Watch it in Step through", "See this very generation being made", self._watch),
            ("&Show me", "Fill in the first answer that is wrong or missing", self.show_me),
            ("&Check", "Point to the first answer that is wrong", self.check),
        ):
            self.buttons[text.replace("&", "")] = button = QPushButton(text, autoDefault=False)
            button.setToolTip(tip)
            button.clicked.connect(lambda *_, act=act: act())
        self.buttons["Check"].setDefault(True)
        self.tabs.currentChanged.connect(self._show_stage)
        self._lay_out()
        self.make_new()

    def _lay_out(self) -> None:
        opening, new, watching, *helps = self.buttons.values()
        label, gap = plain_label("Sheet's co&de"), QWidget()
        label.setBuddy(self.code)
        self._top = beside(label, self.code, opening, gap, self.format, new, stretching=gap)
        bottom = beside(watching, gap := QWidget(), *helps, stretching=gap)
        # Room for the longest, so that the table and the buttons keep still.
        for text, lines in ((self.rule, 3), (self.news, 2)):
            text.setMinimumHeight(lines * text.fontMetrics().lineSpacing())
            text.setAlignment(Qt.AlignmentFlag.AlignTop)
        layout = QVBoxLayout(self)
        layout.setSpacing(10)
        for each in (self._top, beside(self.tabs), self.rule, self._tables, self.news):
            layout.addWidget(each, stretch=int(each is self._tables))
        layout.addWidget(bottom)
        self.resize(800, 590)

    @property
    def table(self) -> StageTable:
        table = self._tables.currentWidget()
        assert isinstance(table, StageTable)
        return table

    def make_new(self) -> None:
        self.start(next(exercises(FORMATS[self.format.currentData()], randbits(63))))

    def open_code(self) -> None:
        try:
            exercise = from_code(self.code.text())
        except InputError as error:
            self._tell(str(error), self.code)
            return
        if exercise.code != self.exercise.code:
            self.start(exercise)
        else:  # the answers so far are kept
            self.code.setText(exercise.code)
            self._show_stage(self.tabs.currentIndex())

    def start(self, exercise: Exercise) -> None:
        self.exercise, self._stages = exercise, Stages.of(exercise)
        self.code.setText(exercise.code)
        self.format.setCurrentIndex(self.format.findData(exercise.format.letter))
        self.tabs.blockSignals(True)
        while self.tabs.count():
            self.tabs.removeTab(0)
            self._tables.removeWidget(old := self.table)
            old.deleteLater()
        for place, stage in enumerate(self._stages):
            self.tabs.addTab(f"{place + 1}  {stage.title}")
            self.tabs.setTabEnabled(place, not place)  # each gives away the one before
            self._tables.addWidget(table := StageTable(stage))
            table.finished.connect(self.check)
        self.tabs.setCurrentIndex(0)
        self.tabs.blockSignals(False)
        chain_tabs([self._top, self.tabs, self._tables, *reversed([*self.buttons.values()][2:])])
        self._show_stage(0)

    def check(self) -> None:
        place = self.tabs.currentIndex()
        if field := self.table.first_wrong():
            self._tell(self.table.blanks[field].fault(field.text()), field)
            return
        self.tabs.setTabText(place, f"✓ {self._stages[place].title}")
        if place + 1 < len(self._stages):
            self.tabs.setTabEnabled(place + 1, True)
            self.tabs.setCurrentIndex(place + 1)
            self._visit()
            self._tell(f"Every answer in {self._stages[place].title} is right.")
        else:
            old, new = (sum(each.fitness) for each in (self.exercise.old, self.exercise.new))
            change = f"stayed at {old}" if old == new else f"went from {old} to {new}"
            self._tell(
                f"All correct: you have made a whole generation. The total fitness {change}."
            )

    def show_me(self) -> None:
        if not (field := self.table.first_wrong()):
            self.check()
            return
        blank = self.table.blanks[field]
        field.setText(blank.answer)
        self._tell(f"{blank.name} is {blank.answer}. {blank.hint}")
        (self.table.first_wrong() or field).visit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter does what goes with the control that it is pressed in."""
        focus = self.focusWidget()
        names: dict[object, str] = {self.code: "Open", self.format: "New exercise"}
        button = self.buttons[names[focus]] if focus in names else focus
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(button, QPushButton):
            button.click()
        else:
            super().keyPressEvent(event)

    def _watch(self) -> None:
        self.watch.emit(self.exercise.settings)

    def _show_stage(self, place: int) -> None:
        is_browsing = self.tabs.hasFocus()
        self._tables.setCurrentIndex(place)
        self.rule.setText(self._stages[place].rule)
        self._tell("")
        if not is_browsing:
            self._visit()

    def _visit(self) -> None:
        (self.table.first_wrong() or next(iter(self.table.blanks))).visit()

    def _tell(self, news: str, wrong: Entry | None = None) -> None:
        for field in self.findChildren(Entry):
            if field is wrong or field.property("wrong"):
                field.mark(field is wrong)
        self.news.setText(news)
        self.news.setObjectName("error" if wrong else "")
        self.news.style().polish(self.news)
        if wrong:
            wrong.visit()
