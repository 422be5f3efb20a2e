"""An Export menu that also makes reports, and the name and notes that go on them."""

from contextlib import suppress
from functools import cached_property, partial
from typing import Any

from engine.cover import Cover
from engine.files.reports import Contents
from engine.progress import CancelledError
from gui.export.dialogs import ReportDialog
from gui.export.exporter import Exporter
from gui.export.paper import write_report
from gui.views.base import S


class Covers:
    """The user's own; but a file that came with one keeps it, for as long as it is open."""

    def __init__(self) -> None:
        self._own = self.current = Cover()

    def on_opened(self, document: Any) -> None:
        theirs = getattr(document, "cover", Cover())
        self.current = self._own if theirs == Cover() else theirs

    def take(self, cover: Cover) -> None:
        if cover != self.current:
            self._own = self.current = cover


class Reporter(Exporter[S]):
    @cached_property
    def covers(self) -> Covers:
        return Covers()

    def contents(self, frame: S) -> Contents:
        raise NotImplementedError

    def at_its_end(self, frame: S) -> S:
        return frame

    def report(self) -> None:
        frame = self.at_its_end(self._frame())
        figures = [figure for figure in self.menus if figure.suits(frame)]
        dialog = ReportDialog(self._window, self.covers.current, figures)
        is_wanted = dialog.exec()
        self.covers.take(dialog.cover)
        dialog.deleteLater()
        if is_wanted:
            with suppress(CancelledError):
                pictures = [self._page(view, frame).picture() for view in dialog.picker.picked]
                write = partial(write_report, self.contents(frame), pictures)
                self._write(f"report.{dialog.suffix}", write)
