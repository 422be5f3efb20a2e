"""Figures for print: on white, with a title and a caption, whatever the window looks like."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QImage,
    QImageWriter,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
)
from PySide6.QtSvg import QSvgGenerator

from engine.files.output import replacing
from gui.theme import PRINT, font
from gui.views.base import S, View

if TYPE_CHECKING:
    from engine.files.reports import Picture

FORMATS = ("png", "svg", "pdf")
_SCREEN_DPI, _REPORT_DPI, _PRINT_DPI = 96, 192, 300
_HEADING = 50
_IN_A_REPORT = QSize(670, 900)  # at the most


@contextmanager
def off_screen(kind: type[View[S]], choices: dict[str, Any], size: QSize) -> Iterator[View[S]]:
    """A second copy of a view, in the colours of print."""
    view = kind(PRINT, choices)
    view.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    view.setFixedSize(size)
    view.show()
    try:
        yield view
    finally:
        view.close()
        for widget in (view, view.controls):  # those have no parent, and would keep it alive
            widget.deleteLater()


class Page(Generic[S]):
    """A view and a frame, to be laid out for paper."""

    def __init__(self, kind: type[View[S]], choices: dict[str, Any], frame: S) -> None:
        self._kind, self._choices, self._frame = kind, choices, frame
        self._title = f"{kind.title}: {frame.title}"
        self._body = kind.page_size(frame)
        self._size = self._body + QSize(0, _HEADING)

    def save(self, path: Path, format: str) -> None:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        {"png": self._png, "svg": self._svg, "pdf": self._pdf}[format](buffer)
        with replacing(path) as draft:
            draft.write_bytes(buffer.data().data())

    def image(self, dpi: int = _PRINT_DPI) -> QImage:
        scale = dpi / _SCREEN_DPI
        image = QImage(self._size * scale, QImage.Format.Format_RGB32)
        image.fill(PRINT.paper)
        self._paint(image, scale)
        image.setDotsPerMeterX(round(dpi / 0.0254))
        image.setDotsPerMeterY(image.dotsPerMeterX())
        return image

    def picture(self) -> "Picture":
        """For a report, which has several."""
        from engine.files.reports import Picture

        buffer = QBuffer()
        QImageWriter(buffer, b"png").write(self.image(_REPORT_DPI))
        fitted = self._size.scaled(_IN_A_REPORT, Qt.AspectRatioMode.KeepAspectRatio)
        width = min(fitted.width(), round(0.9 * self._size.width()))
        return Picture(self._title, bytes(buffer.data().data()), width)

    def _png(self, buffer: QBuffer) -> None:
        QImageWriter(buffer, b"png").write(self.image())

    def _svg(self, buffer: QBuffer) -> None:
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default version cannot clip
        svg.setOutputDevice(buffer)
        svg.setResolution(_SCREEN_DPI)
        svg.setSize(self._size)
        svg.setViewBox(QRect(QPoint(), self._size))
        svg.setTitle(self._title)
        svg.setDescription("Made with Evolectern")
        self._paint(svg)
        buffer.close()
        fallbacks = b'font-family="Inter, Helvetica, Arial, sans-serif"'
        buffer.setData(bytes(buffer.data().data()).replace(b'font-family="Inter"', fallbacks))

    def _pdf(self, buffer: QBuffer) -> None:
        pdf = QPdfWriter(buffer)
        pdf.setResolution(_SCREEN_DPI)
        inches, exactly = QSizeF(self._size) / _SCREEN_DPI, QPageSize.SizeMatchPolicy.ExactMatch
        pdf.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", exactly))
        pdf.setPageMargins(QMarginsF())
        pdf.setTitle(self._title)
        pdf.setCreator("Evolectern")
        self._paint(pdf)

    def _paint(self, device: QPaintDevice, scale: float = 1) -> None:
        with off_screen(self._kind, self._choices, self._body) as view, QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            painter.scale(scale, scale)
            painter.fillRect(QRect(QPoint(), self._size), PRINT.color("paper"))
            self._paint_heading(painter)
            painter.translate(0, _HEADING)
            view.print(self._frame, painter)

    def _paint_heading(self, painter: QPainter) -> None:
        caption = self._frame.caption
        painter.setPen(PRINT.color("ink"))
        for text, face, baseline in ((self._title, font(16, bold=True), 23), (caption, font(), 42)):
            painter.setFont(face)
            room = self._size.width() - 20
            text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
            painter.drawText(10, baseline, text)
