"""What all views share: a frame to show, a theme, and the user's choices."""

from collections.abc import Sequence
from typing import Any, ClassVar, Generic, Protocol

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QAbstractTextDocumentLayout, QPainter, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QFrame, QHBoxLayout, QTextBrowser, QVBoxLayout, QWidget
from typing_extensions import TypeVar

from engine.settings import Settings
from gui.frame import Frame
from gui.theme import Theme, palette
from gui.views.inquiry import Inquiry
from gui.views.legend import Legend
from gui.widgets import CheckBox, ComboBox, plain_label


class Subject(Protocol):
    """What a view shows: a frame of a run, or an experiment's report."""

    @property
    def run(self) -> int:
        """The same for as long as it is the same run or experiment."""

    @property
    def title(self) -> str: ...

    @property
    def caption(self) -> str: ...


S = TypeVar("S", bound=Subject, default=Frame)


class View(QWidget, Generic[S]):
    name: ClassVar[str]  # of its files
    title: ClassVar[str]
    needs: ClassVar[str] = ""  # what it says in place of a run that it does not apply to
    opens_itself: ClassVar[bool] = False  # when a run comes that it applies to
    beside: ClassVar[str] = "inspector"  # the view whose place it shares

    edits_wanted = Signal(object)
    picked = Signal(object)  # the place of an individual, or None
    sought = Signal(int, object)  # a generation, and the place of an individual in it or None

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__()
        self.theme = theme
        self.choices = dict(choices or {})  # all that a copy needs in order to look the same
        self.frame: S
        self.new_run = True  # whether the frame is the first that is drawn of its run
        self.printing = False
        self.switches: list[CheckBox] = []
        self.inquiry: Inquiry | None = None
        self._waiting: S | None = None
        self.setAccessibleName(self.title)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(0)
        self.controls = QWidget()  # the dock puts these beside the title
        self.control_row = QHBoxLayout(self.controls)
        self.control_row.setContentsMargins(0, 0, 0, 0)
        self._excuse = plain_label(self.needs, "excuse", wraps=True)
        self._excuse.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._excuse.setParent(self)
        self._excuse.hide()

    @classmethod
    def applies(cls, settings: Settings) -> bool:
        return True

    @classmethod
    def suits(cls, frame: S) -> bool:
        return not isinstance(frame, Frame) or cls.applies(frame.head.settings)

    @property
    def ready(self) -> bool:
        return hasattr(self, "frame")

    def display(self, frame: S) -> None:
        """Show a frame. A hidden view does no work until it is seen."""
        self._waiting = frame
        if not self.isVisible():
            if self.ready and self.frame.run != frame.run:
                del self.frame  # or it would keep a replaced run's history in memory
            return
        applies = self.suits(frame)
        if self._excuse.isHidden() != applies:
            self._excuse.setHidden(applies)
            for part in (self.controls, *self._parts()):
                part.setEnabled(applies)
        if not applies:
            vars(self).pop("frame", None)
            self._excuse.raise_()
        else:
            self.new_run = not self.ready or self.frame.run != frame.run
            self.frame, self._waiting = frame, None
            self.refresh()
            self.new_run = False

    def _parts(self) -> list[QWidget]:
        items = map(self.column.itemAt, range(self.column.count()))
        return [widget for item in items if item and (widget := item.widget())]

    def refresh(self) -> None:
        """Bring the picture up to date with the frame, the theme and the choices."""
        raise NotImplementedError

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        if self.ready and self.isVisible():
            self.refresh()

    def choose(self, key: str, value: Any) -> None:
        self.choices[key] = value
        if self.ready:
            self.refresh()

    def add_switch(self, key: str, label: str, tip: str, on: bool = False) -> CheckBox:
        box = CheckBox(label)
        box.setToolTip(tip)
        box.setChecked(self.choices.setdefault(key, on))
        box.toggled.connect(lambda checked: self.choose(key, checked))
        self.control_row.addWidget(box)
        self.switches.append(box)
        return box

    def add_choice(self, key: str, tip: str, labels: Sequence[str], index: int = 0) -> ComboBox:
        box = ComboBox(tip)
        box.setToolTip(tip)
        box.addItems(labels)
        box.setCurrentIndex(self.choices.setdefault(key, index))
        box.activated.connect(lambda chosen: self.choose(key, chosen))
        self.control_row.addWidget(box)
        return box

    @classmethod
    def page_size(cls, frame: S) -> QSize:
        """Its size in print, at 96 to the inch."""
        return QSize(672, 400)

    def print(self, frame: S, painter: QPainter) -> None:
        """Paint a frame exactly, where the screen may make do with what is quick."""
        raise NotImplementedError

    @classmethod
    def moments(cls, frame: S) -> list[dict[str, Any]]:
        """The choices for each picture that an animation has of one frame."""
        return [{}]

    def sizeHint(self) -> QSize:
        return QSize(380, 200)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._excuse.setGeometry(self.rect())

    def showEvent(self, event: QShowEvent) -> None:
        if self._waiting or self.ready:
            self.display(self._waiting or self.frame)


class TextView(View):
    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self.text = QTextBrowser()
        self.text.setAccessibleName(self.title)
        self.text.setFrameShape(QFrame.Shape.NoFrame)
        self.text.document().setDocumentMargin(8)
        self.column.addWidget(self.text)
        self.setMinimumHeight(150)

    def show_html(self, html: str) -> None:
        scrolled = self.text.verticalScrollBar().value()
        self.text.setHtml(html)
        self.text.verticalScrollBar().setValue(scrolled)

    def print(self, frame: Frame, painter: QPainter) -> None:
        self.printing = True
        self.display(frame)
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette = palette(self.theme)
        self.text.document().setTextWidth(self.width())
        self.text.document().documentLayout().draw(painter, context)


class Figure(View[S]):
    """A view with a legend, which can be exported as a picture."""

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self.legend = Legend()
        self.column.addWidget(self.legend)
        self.setMinimumSize(260, 190)

    def print(self, frame: S, painter: QPainter) -> None:
        self.printing = True
        self.display(frame)
        for _ in range(2):  # the legend finds its height, and then the plot its axes
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        self.legend.paint(painter)
        painter.translate(0, self.legend.height())
        self.print_body(painter)

    def print_body(self, painter: QPainter) -> None:
        raise NotImplementedError


class OfProblem:
    """Mixed into a view that is for one family of problems, and opens when one of them comes."""

    subject: ClassVar[Any]  # the class of those problems
    opens_itself: ClassVar[bool] = True
    frame: Frame

    @classmethod
    def applies(cls, settings: Settings) -> bool:
        return isinstance(settings.problem, cls.subject)

    @property
    def problem(self) -> Any:
        return self.frame.snapshot.setup.problem
