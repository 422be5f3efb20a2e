"""Documents on A4."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import escape
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter, QTextDocument

from engine.files.output import replacing
from engine.files.reports import Contents, Picture, as_html, image_tag
from engine.files.running import result_sheet
from engine.files.sheets import write_text
from engine.progress import Progress, silently
from gui.export.figures import Page
from gui.frame import Frame
from gui.theme import PRINT, font, palette
from gui.views.running.planning import PlanView

_MARGIN = 56  # at 96 to the inch
_STYLE = f"""
    h1 {{ font-size: 21px; font-weight: 600; margin-bottom: 0; }}
    h2 {{ font-size: 15px; font-weight: 600; margin: 16px 0 2px; }}
    p {{ margin: 4px 0 6px; }}
    pre {{ font-size: 10px; white-space: pre-wrap; margin: 4px 0; }}
    table {{ border-collapse: collapse; margin-top: 6px; }}
    td, th {{ padding: 2px 4px 2px 6px; border-bottom: 1px solid {PRINT.border}; }}
    th {{ font-weight: 600; vertical-align: bottom; }}
    .wide td, .wide th {{ font-size: 10px; }}
    td[align="right"] {{ white-space: nowrap; }}
    .small {{ font-size: 11px; color: {PRINT.muted}; }}
"""


@contextmanager
def a4(title: str, path: Path) -> Iterator[tuple[QPdfWriter, QPainter]]:
    """Pages with no margins, at 96 to the inch."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    pdf = QPdfWriter(buffer)
    pdf.setResolution(96)
    pdf.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    pdf.setPageMargins(QMarginsF())
    pdf.setTitle(title)
    pdf.setCreator("Evolectern")
    with QPainter(pdf) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        yield pdf, painter
    with replacing(path) as draft:
        draft.write_bytes(buffer.data().data())


def write_pdf(html: str, title: str, path: Path, progress: Progress = silently) -> None:
    """From the simple HTML that Qt lays out."""
    with a4(title, path) as (pdf, painter):
        width, height = pdf.width() - 2 * _MARGIN, pdf.height() - 2 * _MARGIN
        document = QTextDocument(defaultFont=font(), defaultStyleSheet=_STYLE, documentMargin=0)
        document.documentLayout().setPaintDevice(pdf)
        document.setPageSize(QSizeF(width, height))
        document.setHtml(html)
        context = document.documentLayout().PaintContext()
        context.palette = palette(PRINT)  # whatever the window's theme is
        for page in range(count := document.pageCount()):
            progress(page / count)
            if page:
                pdf.newPage()
            painter.save()
            painter.translate(_MARGIN, _MARGIN - page * height)
            context.clip = QRectF(0, page * height, width, height)
            painter.setClipRect(context.clip)
            document.documentLayout().draw(painter, context)
            painter.restore()
            painter.setFont(font(10))
            footer = QRectF(_MARGIN, _MARGIN + height, width, _MARGIN)
            painter.drawText(footer, Qt.AlignmentFlag.AlignCenter, f"{page + 1} of {count}")


def write_report(
    contents: Contents, pictures: Sequence[Picture], path: Path, progress: Progress = silently
) -> None:
    if path.suffix.lower() == ".pdf":
        write_pdf(as_html(contents, pictures), contents.title, path, progress)
    else:
        write_text(path, as_html(contents, pictures, path.name))


def write_programme(frame: Frame, path: Path) -> None:
    sheet = result_sheet(frame.snapshot)
    html = (
        f"<h1>{escape(sheet.title)}</h1><p>{'<br>'.join(map(escape, sheet.notes))}</p>"
        f"{sheet.table_as_html()}<p>{image_tag(Page(PlanView, {}, frame).picture())}</p>"
    )
    write_pdf(html, sheet.title, path)
