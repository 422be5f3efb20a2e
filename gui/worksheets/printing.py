"""A class's worksheets and their key, as two PDF files."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtGui import QPainter

from engine.progress import Progress, silently
from engine.worksheets.exercise import Exercise, Sheets
from gui.export.paper import a4
from gui.worksheets.pages import draw_key, draw_sheet, keys_per_page


def writers(sheets: Sheets, progress: Progress = silently) -> dict[str, Callable[[Path], None]]:
    """By the name of the file. Progress is that of the worksheets, which take the longer."""
    exercises = sheets.exercises()
    pages = [partial(draw_sheet, exercise=exercise) for exercise in exercises]
    return {
        "worksheets.pdf": partial(_write, "One generation by hand", pages, progress),
        "key.pdf": partial(_write, "Answer key", _key_pages(sheets, exercises), silently),
    }


def _key_pages(sheets: Sheets, exercises: list[Exercise]) -> list[Callable[[QPainter], None]]:
    by_code, each = sorted(exercises, key=lambda one: one.code), keys_per_page(exercises[0])
    starts = range(0, len(by_code), each)
    return [
        partial(
            draw_key,
            exercises=by_code[start : start + each],
            note=f"{sheets.format.label}. Seed {sheets.seed}. Page {page} of {len(starts)}.",
        )
        for page, start in enumerate(starts, 1)
    ]


def _write(
    title: str, pages: Sequence[Callable[[QPainter], None]], progress: Progress, path: Path
) -> None:
    with a4(title, path) as (pdf, painter):
        for done, draw in enumerate(pages):
            progress(done / len(pages))
            if done:
                pdf.newPage()
            draw(painter)
