"""Some views over a range of generations, as an animated GIF."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from math import ceil, sqrt
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter

from engine.files.output import replacing
from engine.progress import Progress, part, silently
from engine.wording import describe_best
from gui.export.figures import off_screen
from gui.frame import Frame
from gui.theme import PRINT, figures, font
from gui.views.base import View

if TYPE_CHECKING:
    from PIL import Image

MOST_VIEWS = 4
MOST_PICTURES = 200

_TILE = QSize(480, 300)
_HEADING, _TITLE = 34, 22
_LAST_MILLISECONDS = 2000
_SLOWEST_STAGE = 1200  # milliseconds, for pictures that have a sentence to be read


@dataclass(frozen=True)
class Film:
    views: Sequence[tuple[type[View], dict[str, Any]]]  # each with its choices
    frame: Frame
    first: int
    last: int
    rate: int = 8  # pictures a second

    @property
    def moments(self) -> list[dict[str, Any]]:
        return max((kind.moments(self.frame) for kind, _ in self.views), key=len)

    @property
    def numbers(self) -> list[int]:
        """Every generation, or as many as there is room for, evenly spaced."""
        count = min(self.last - self.first + 1, MOST_PICTURES // len(self.moments))
        return [round(number) for number in np.linspace(self.first, self.last, count)]

    def shoot(self, progress: Progress = silently) -> list["Image.Image"]:
        """In the window's thread, since views are widgets."""
        from PIL import Image

        return [
            Image.frombytes("RGBX", (x.width(), x.height()), bytes(x.constBits()))
            .convert("RGB")
            .quantize(method=Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
            for x in self._images(progress)
        ]

    def write(self, pictures: list["Image.Image"], path: Path) -> None:
        each = 1000 // self.rate if len(self.moments) == 1 else _SLOWEST_STAGE
        durations = [each] * (len(pictures) - 1) + [_LAST_MILLISECONDS]
        with replacing(path) as draft:
            pictures[0].save(
                draft, "GIF", save_all=True, append_images=pictures[1:], duration=durations, loop=0
            )

    def _images(self, progress: Progress) -> Iterator[QImage]:
        sizes = [kind.page_size(self.frame) for kind, _ in self.views]
        tile = sizes[0] if len(sizes) == 1 or len(self.moments) > 1 else _TILE
        across, numbers = 3 if len(sizes) == 3 else ceil(sqrt(len(sizes))), self.numbers
        whole = QSize(across * tile.width(), ceil(len(sizes) / across) * (tile.height() + _TITLE))
        with ExitStack() as stack:
            views = [stack.enter_context(off_screen(*each, tile)) for each in self.views]
            for done, number in enumerate(numbers):
                progress(done / len(numbers))
                snapshot = self.frame.head.at(number, part(progress, done / len(numbers), 0))
                frame = Frame(self.frame.timeline, snapshot, highlight=self.frame.highlight)
                for moment in self.moments:
                    for view in views:
                        view.choices |= moment
                    yield _compose(views, frame, whole + QSize(0, _HEADING), across)


def _compose(views: list[View], frame: Frame, size: QSize, across: int) -> QImage:
    image = QImage(size, QImage.Format.Format_RGBX8888)
    image.fill(PRINT.paper)
    with QPainter(image) as painter:
        heading = f"Generation {frame.snapshot.number:,}    {describe_best(frame.snapshot, 6, 40)}"
        painter.setFont(figures(16, bold=True))
        painter.drawText(
            QRect(10, 0, size.width(), _HEADING), Qt.AlignmentFlag.AlignVCenter, heading
        )
        for place, view in enumerate(views):
            row, column = divmod(place, across)
            painter.save()
            painter.translate(column * view.width(), _HEADING + row * (view.height() + _TITLE))
            painter.setFont(font(14, bold=True))
            title = f"{view.title}: {frame.title}" if len(views) == 1 else view.title
            painter.drawText(10, _TITLE - 6, title)
            painter.translate(0, _TITLE)
            painter.setClipRect(view.rect())
            view.print(frame, painter)
            painter.restore()
    return image
