"""A fit's parameters or a programme's minutes, with what there is to say about them."""

from collections.abc import Mapping, Sequence
from html import escape
from time import monotonic
from typing import Any

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from engine.errors import InputError
from engine.files.running import result_sheet
from engine.problems.programme import NOT_ADVICE, Programme
from gui.theme import Theme
from gui.views.base import TextView
from gui.views.running.base import OfRunner
from gui.widgets import beside, outlined

_REWRITE_SECONDS = 0.3  # nobody reads more quickly


class Findings(OfRunner, TextView):
    name = "findings"
    title = "Findings"
    needs = "This shows a heart-rate fit or a running programme."

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self._rows: dict[type, QWidget] = {}
        self._shown_at = 0.0

    def offer(self, actions: Mapping[type, Sequence[QAction]]) -> None:
        """Buttons for what can be done next with each kind of problem."""
        for kind, own in actions.items():
            buttons = [outlined("") for _ in own]
            for action, button in zip(own, buttons, strict=True):
                button.setDefaultAction(action)
            self._rows[kind] = row = beside(*buttons)
            row.setContentsMargins(0, 4, 0, 0)
            self.column.addWidget(row)

    def refresh(self) -> None:
        if (
            self.frame.playing
            and not self.printing
            and monotonic() - self._shown_at < _REWRITE_SECONDS
        ):
            return
        self._shown_at, theme = monotonic(), self.theme
        for kind, row in self._rows.items():
            row.setVisible(isinstance(self.problem, kind))
        problem, solution = self.problem, self.frame.snapshot.solution
        try:
            table = result_sheet(self.frame.snapshot).table_as_html()
            shown = problem.rounded(solution) if isinstance(problem, Programme) else solution
            scores, cautions = problem.scores(shown), problem.cautions(shown)
        except InputError as error:
            scores, cautions, table = [], [str(error)], ""
        lines = [
            *(f"<b>{escape(each)}</b>" for each in scores),
            *(f'<span style="color: {theme.error}">{escape(each)}</span>' for each in cautions),
            *[NOT_ADVICE] * isinstance(problem, Programme),
        ]
        self.text.document().setDefaultStyleSheet(
            f"th {{ color: {theme.muted}; font-weight: normal; }} td, th {{ padding: 0 12px 0 0; }}"
        )
        self.show_html(f"<p style='margin-bottom: 4px'>{'<br>'.join(lines)}</p>{table}")
