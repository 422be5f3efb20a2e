"""Documents on A4, from the simple HTML that Qt lays out."""

from collections.abc import Mapping
from html import escape
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QSizeF, QUrl
from PySide6.QtGui import QImage, QPageLayout, QPageSize, QPdfWriter, QTextDocument

from engine.files.output import replacing
from engine.files.running import result_sheet
from gui.export.figures import Page
from gui.frame import Frame
from gui.theme import PRINT, font
from gui.views.running.planning import PlanView

WIDTH = 670  # of the text, at 96 to the inch

_STYLE = f"""
    h1 {{ font-size: 21px; font-weight: 600; }}
    th {{ border-bottom: 1px solid {PRINT.ink}; font-weight: 600; }}
    td {{ border-bottom: 1px solid {PRINT.grid}; }}
    td, th {{ padding: 2px 8px; }}
    table {{ border-collapse: collapse; margin-top: 10px; }}
"""


def write_pdf(html: str, images: Mapping[str, QImage], title: str, path: Path) -> None:
    """Each image is given by the name that the HTML has as its source."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    pdf = QPdfWriter(buffer)
    pdf.setResolution(96)
    pdf.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    pdf.setPageMargins(QMarginsF(15, 15, 15, 15), QPageLayout.Unit.Millimeter)
    pdf.setTitle(title)
    pdf.setCreator("Evolectern")
    document = QTextDocument(defaultFont=font(), defaultStyleSheet=_STYLE)
    document.documentLayout().setPaintDevice(pdf)
    document.setPageSize(QSizeF(pdf.width(), pdf.height()))
    for name, image in images.items():
        document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
    document.setHtml(html)
    document.print_(pdf)
    with replacing(path) as draft:
        draft.write_bytes(buffer.data().data())


def write_programme(frame: Frame, path: Path) -> None:
    sheet = result_sheet(frame.snapshot)
    html = (
        f"<h1>{escape(sheet.title)}</h1><p>{'<br>'.join(map(escape, sheet.notes))}</p>"
        f'{sheet.table_as_html()}<p><img src="plan" width="{WIDTH - 70}"></p>'
    )
    write_pdf(html, {"plan": Page(PlanView, {}, frame).image()}, sheet.title, path)
