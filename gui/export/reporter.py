"""An Export menu that also makes reports, and the name and notes that go on them."""

from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING

from engine.cover import Cover
from engine.progress import CancelledError
from gui.export.exporter import Exporter
from gui.views.base import S

if TYPE_CHECKING:
    from engine.files.reports import Contents


class Covers:
    """What the user has made of each cover that a file came with. The blank one is her own."""

    def __init__(self) -> None:
        self.edited: dict[Cover, Cover] = {}

    def of(self, original: Cover) -> Cover:
        return self.edited.get(original, original)


class Reporter(Exporter[S]):
    @cached_property
    def covers(self) -> Covers:
        return Covers()

    def cover_of(self, frame: S) -> Cover:
        """As it was when it was opened."""
        raise NotImplementedError

    def contents(self, frame: S) -> "Contents":
        raise NotImplementedError

    def at_its_end(self, frame: S) -> S:
        return frame

    def report(self) -> None:
        from gui.export.dialogs import ReportDialog
        from gui.export.paper import write_report

        frame = self.at_its_end(self._frame())
        figures = [figure for figure in self.menus if figure.suits(frame)]
        original = self.cover_of(frame)
        dialog = ReportDialog(self._window, self.covers.of(original), figures)
        is_wanted = dialog.exec()
        self.covers.edited[original] = dialog.cover
        dialog.deleteLater()
        if is_wanted:
            with suppress(CancelledError):
                pictures = [self._page(view, frame).picture() for view in dialog.picker.picked]
                write = partial(write_report, self.contents(frame), pictures)
                self.save_as(f"report.{dialog.suffix}", write)
