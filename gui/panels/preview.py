"""Choosing a problem's file, and seeing what was read from it before it is used."""

from itertools import islice

from PySide6.QtWidgets import (
    QDialog,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from engine.problems.base import Problem
from gui.widgets import ok_and_cancel, plain_label

_ROWS = 200


class Preview(QDialog):
    def __init__(self, parent: QWidget, problem: Problem) -> None:
        super().__init__(parent)
        self.finished.connect(self.deleteLater)
        self.setWindowTitle("What was read")
        summary, columns = problem.preview()
        rows = list(islice(zip(*columns.values(), strict=True), _ROWS))
        self.table = QTableWidget(len(rows), len(columns))
        self.table.setHorizontalHeaderLabels(list(columns))
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setStretchLastSection(True)
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                text = cell if isinstance(cell, str) else f"{cell:.10g}"
                self.table.setItem(row, column, QTableWidgetItem(text))
        more = f" The first {_ROWS} are shown." if len(rows) == _ROWS else ""
        layout = QVBoxLayout(self)
        layout.addWidget(plain_label(problem.title, "heading", wraps=True))
        layout.addWidget(plain_label(summary + more, wraps=True))
        layout.addWidget(self.table)
        layout.addWidget(ok_and_cancel(self, "Use it"))
        self.resize(520, 460)
