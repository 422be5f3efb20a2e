"""The dialog that shows Python code, and asks whether it may run."""

import re

from PySide6.QtGui import QFont, QFontDatabase, QIcon
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QVBoxLayout, QWidget

from engine.experiments.results import Results
from engine.files.sources import Document
from engine.problems.python import PythonFunction
from engine.settings import Settings
from engine.trust import is_trusted, trust
from engine.wording import counted, shorten
from gui.theme import TEXT_SIZE
from gui.widgets import plain_label

_WARNING = (
    "This is a program. If you run it, it can do anything that you can on this computer: read, "
    "change or delete your files, and send them elsewhere. Run it only if you wrote it, or have "
    "read it all and trust it."
)
_ROLE = QDialogButtonBox.ButtonRole


def ask_trust(parent: QWidget | None, name: str, code: str) -> bool:
    """Whether the user agrees to run the code. If they do, it is trusted from now on."""
    dialog = TrustDialog(parent, name, code)
    agrees = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    if agrees:
        trust(code)
    return agrees


class TrustDialog(QDialog):
    def __init__(self, parent: QWidget | None, name: str, code: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Run Python code?")
        lines = [_visible(line) for line in re.split(r"\r\n?|\n", code.rstrip("\r\n"))]
        # Long lines wrap, so that nothing can hide beyond the right edge.
        self.listing = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.listing.setPlainText("\n".join(lines))
        self.listing.setAccessibleName("Code")
        self.listing.setFont(_typewriter())
        buttons = QDialogButtonBox()
        self.agree = buttons.addButton("Run this code", _ROLE.AcceptRole)
        self.refuse = buttons.addButton("Do not run", _ROLE.RejectRole)
        for button in buttons.buttons():
            button.setIcon(QIcon())
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        extent = f"{counted(len(lines), 'line')}. A yes lasts until you quit, or the code changes."
        column = QVBoxLayout(self)
        column.addWidget(plain_label(f"Run {shorten(_visible(name), 60)}?", "heading"))
        column.addWidget(plain_label(_WARNING, wraps=True))
        column.addWidget(self.listing)
        column.addWidget(plain_label(extent, "note", wraps=True))
        column.addWidget(buttons)
        # Space and Return run the simulation, so either may be on its way when this appears.
        self.agree.setAutoDefault(False)
        self.refuse.setDefault(True)
        self.refuse.setFocus()
        self.resize(760, 520)


def _visible(text: str) -> str:
    """With escapes for the characters that could hide or reorder what the reader sees."""
    return "".join(c if c.isprintable() or c == "\t" else ascii(c)[1:-1] for c in text)


def _typewriter() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setStyleHint(QFont.StyleHint.Monospace)
    font.setPixelSize(TEXT_SIZE)
    return font


def may_run(parent: QWidget | None, start: Document) -> bool:
    """Ask about any Python code in a run that the user has not yet agreed to."""
    if isinstance(start, Results):  # which can be read without running anything
        return True
    every = (
        [start]
        if isinstance(start, Settings)
        else [
            settings
            for branch in start.branches
            for settings in (branch.snapshot.settings, branch.plan)
        ]
    )
    return all(
        is_trusted(problem.code) or ask_trust(parent, problem.name, problem.code)
        for settings in every
        if isinstance(problem := settings.problem, PythonFunction)
    )
