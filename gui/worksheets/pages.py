"""Drawing a worksheet and a page of the key, in black and white, at 96 units to the inch."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from PySide6.QtCore import QLineF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from engine.worksheets.exercise import Exercise
from engine.worksheets.stages import LOCI, Column, Stage, Stages
from gui.theme import PRINT, figures, font

A4 = QSizeF(794, 1123)
TEXT = QRectF(57, 50, 680, 1020)

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_CENTRE = Qt.AlignmentFlag.AlignCenter
_TOP = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop

_ROWS = {4: 38, 6: 31, 8: 24}  # their height, by the population
_HEADING, _INDENT = 30, 116  # a table's heading, and a rule's text
_KEY_TITLE, _KEY_ROW, _KEY_GAP = 44, 12, 18


def draw_sheet(painter: QPainter, exercise: Exercise) -> None:
    evaluate, select, cross, mutate, again = stages = Stages.of(exercise)
    _, parents, *luck = cross.known
    copies = replace(parents, texts=[""] * len(parents.texts))  # the student fills them in
    child, _, flips = mutate.known
    parts = (
        ([evaluate], [*evaluate.known, *evaluate.asked]),
        (
            [select, cross],
            [*select.known[select.aside :], *select.asked, copies, *luck, *cross.asked],
        ),
        ([mutate, again], [child, flips, *mutate.asked, *again.asked]),
    )
    top, row = _draw_title(painter, exercise), _ROWS[exercise.format.population]
    for ruled, columns in parts:
        for stage in ruled:
            top = _draw_rule(painter, stages.index(stage) + 1, stage, top)
        top = _draw_table(painter, columns, top + 2, row) + row / 2
    advice = f"To check your work in Evolectern: Teach → Practise a generation, {exercise.code}."
    _write(painter, QRectF(TEXT.x(), TEXT.bottom(), TEXT.width(), 14), advice, 10, _RIGHT)


def keys_per_page(exercise: Exercise) -> int:
    return 2 * int((TEXT.height() - _KEY_TITLE + _KEY_GAP) // _key_pitch(exercise))


def draw_key(painter: QPainter, exercises: Sequence[Exercise], note: str) -> None:
    title = QRectF(TEXT.x(), TEXT.y(), TEXT.width(), 26)
    _write(painter, title, "Answer key", 21, _LEFT, bold=True)
    _write(painter, title, note, 11, _RIGHT)
    width = (TEXT.width() - _KEY_GAP) / 2
    for place, exercise in enumerate(exercises):
        left = TEXT.x() + place % 2 * (width + _KEY_GAP)
        top = TEXT.y() + _KEY_TITLE + place // 2 * _key_pitch(exercise)
        _draw_answers(painter, exercise, QRectF(left, top, width, _KEY_ROW))


def _draw_title(painter: QPainter, exercise: Exercise) -> float:
    line = QRectF(TEXT.x(), TEXT.y(), TEXT.width(), 26)
    _write(painter, line, "One generation by hand", 21, _LEFT, bold=True)
    _write(painter, line, exercise.code, 21, _RIGHT, bold=True)
    line.translate(0, 36)
    _write(painter, line, f"{exercise.format.label}. {LOCI}", 12, _LEFT)
    _write(painter, line.adjusted(380, 0, 0, 0), "Name", 12, _LEFT)
    _rule(painter, line.x() + 418, line.bottom() - 6, line.right(), line.bottom() - 6)
    return line.bottom() + 12


def _draw_rule(painter: QPainter, number: int, stage: Stage, top: float) -> float:
    box = QRectF(TEXT.x(), top, TEXT.width(), 100)
    _write(painter, box, f"{number}  {stage.title}", 12, _TOP, bold=True)
    painter.setFont(font(12))
    box, flags = box.adjusted(_INDENT, 0, 0, 0), _TOP | Qt.TextFlag.TextWordWrap
    return painter.drawText(box, flags, stage.rule).bottom() + 5


def _draw_table(painter: QPainter, columns: Sequence[Column], top: float, row: float) -> float:
    """Whatever the student works out is left empty. Returns where the table ends."""
    wishes = [max(20 * each.loci, 50, 10 + 6 * len(each.heading)) for each in columns]
    widths = [wish * TEXT.width() / sum(wishes) for wish in wishes]
    body = QRectF(TEXT.x(), top + _HEADING, TEXT.width(), row * len(columns[0].texts))
    for column, left, width in zip(columns, accumulate([TEXT.x(), *widths]), widths, strict=False):
        _draw_column(painter, column, QRectF(left, body.y(), width, body.height()))
        if column.total:
            _frame(painter, total := QRectF(left, body.bottom(), width, row))
            _write(painter, total.translated(-width - 8, 0), "Total", 12, _RIGHT, bold=True)
    return body.bottom() + row * any(column.total for column in columns)


def _draw_column(painter: QPainter, column: Column, body: QRectF) -> None:
    heading = QRectF(body.x(), body.y() - _HEADING, body.width(), _HEADING)
    _frame(painter, heading)
    if column.loci:
        ruler = heading.adjusted(0, _HEADING - 13, 0, -1)
        _write_across(painter, ruler, [str(locus + 1) for locus in range(column.loci)], 8)
        heading.setBottom(ruler.top() + 2)
    _write(painter, heading, column.heading, 11, bold=True)
    height = body.height() / len(column.texts)
    for place, text in enumerate(column.texts):
        _frame(painter, cell := QRectF(body.x(), body.y() + place * height, body.width(), height))
        if text and not column.blanks:
            _write_across(painter, cell, text if column.loci else [text], 14)
    for locus in range(1, column.loci):
        x = body.x() + locus * body.width() / column.loci
        _rule(painter, x, body.top(), x, body.bottom(), 0.3)


def _key_pitch(exercise: Exercise) -> float:
    return (exercise.format.population + 3) * _KEY_ROW + 8 + _KEY_GAP


def _draw_answers(painter: QPainter, exercise: Exercise, line: QRectF) -> None:
    """From the top `line` down."""
    stages = Stages.of(exercise)
    columns = [stages.evaluate.known[0], *(column for stage in stages for column in stage.asked)]
    xs = ["x"] * exercise.format.has_x
    headings = ["", *xs, "Fit.", "Share", "Run.", "Sel.", "Crossed", "Mutated", *xs, "Fit."]
    wishes = [
        max(1.5 + max(map(len, [*column.texts, column.total])), 0.5 + len(heading))
        for column, heading in zip(columns, headings, strict=True)
    ]
    size = 9 if exercise.format.length > 8 else 10
    _write(painter, line, exercise.code, 12, _LEFT, bold=True)
    cell = QRectF(line.x(), line.bottom() + 4, 0, _KEY_ROW)
    for column, heading, wish in zip(columns, headings, wishes, strict=True):
        cell.setRect(cell.right(), cell.y(), wish * line.width() / sum(wishes), _KEY_ROW)
        _write(painter, cell, heading, 9, _RIGHT, bold=True)
        for row, text in enumerate(column.texts, 1):
            _write(painter, cell.translated(0, 2 + row * _KEY_ROW), text, size, _RIGHT)
        last = cell.translated(0, 4 + (len(column.texts) + 1) * _KEY_ROW)
        _write(painter, last, column.total, size, _RIGHT, bold=True)
    for y, weight in ((cell.top() - 1, 1), (cell.bottom() + 1, 0.4), (last.top() - 1, 0.4)):
        _rule(painter, line.left(), y, line.right(), y, weight)


def _write(
    painter: QPainter,
    box: QRectF,
    text: str,
    size: int,
    side: Qt.AlignmentFlag = _CENTRE,
    *,
    bold: bool = False,
) -> None:
    _take_pen(painter, 1)
    painter.setFont(font(size, bold) if any(map(str.isalpha, text)) else figures(size, bold))
    painter.drawText(box, side | Qt.TextFlag.TextDontClip, text)


def _write_across(painter: QPainter, box: QRectF, texts: Sequence[str], size: int) -> None:
    width = box.width() / len(texts)
    for place, text in enumerate(texts):
        _write(painter, QRectF(box.x() + place * width, box.y(), width, box.height()), text, size)


def _frame(painter: QPainter, box: QRectF) -> None:
    _take_pen(painter, 0.9)
    painter.drawRect(box)


def _rule(
    painter: QPainter, x1: float, y1: float, x2: float, y2: float, weight: float = 0.6
) -> None:
    _take_pen(painter, weight)
    painter.drawLine(QLineF(x1, y1, x2, y2))


def _take_pen(painter: QPainter, weight: float) -> None:
    painter.setPen(QPen(QColor(PRINT.ink), weight))
