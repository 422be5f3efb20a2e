"""A text file or a workbook as rows of cells, before any of them is given a meaning."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO, StringIO
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from engine.errors import InputError
from engine.files.numerals import decimal_marks, is_number, to_numbers
from engine.files.reading import as_text, reading
from engine.population import Array

SAMPLE = 200  # rows that are enough to tell a file's layout

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how xlsx and ods begin, and how xls does
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t ]*(?=\n)', re.IGNORECASE)
_SPACED_CELL = re.compile(r'"([^"]*)"|([^ \t\n]+(?: [(\[][^)\]]*[)\]])?)')  # "x (km)" is one


class Row(NamedTuple):
    number: int  # as an editor or a spreadsheet shows it
    cells: list[str]


@dataclass(frozen=True)
class Grid:
    path: Path
    rows: list[Row]  # without the blank ones
    separator: str  # empty for a workbook

    def mistake(self, row: int, what: str) -> InputError:
        return InputError(f"{self.path}, row {row}: {what}")

    def numbers(self, cells: Sequence[str], place: Callable[[int], str]) -> Array:
        """Cells as floats, with NaN where missing. `place` says where in the file a cell is."""
        marks, signs = decimal_marks(cells), {*"".join(cells)} & {".", ","}
        if signs and not marks:
            # Only among semicolons may a lone 1.234 be a thousand; 1,234 may be so anywhere.
            marks = {"."} if signs == {"."} and self.separator != ";" else self._marks
        if not self.separator and "," in signs and (marks != {","} or "." in signs):
            marks = set()  # a workbook's true numbers say nothing about those typed as text
        return to_numbers(cells, marks, lambda index: f"{self.path}, {place(index)}")

    @cached_property
    def _marks(self) -> set[str]:
        return decimal_marks([cell for row in self.rows for cell in row.cells])


def read_grid(path: Path) -> Grid:
    return to_grid(path, read_content(path))


def read_content(path: Path) -> str | bytes:
    """A file's text, or the bytes of a workbook."""
    with reading(path):
        data = path.read_bytes()
    if data.startswith(_WORKBOOKS):
        return data
    if (text := as_text(data)) is None:
        raise InputError(f"{path} is neither text nor a workbook; save it as CSV in UTF-8.")
    return normalize("NFC", text)  # or é could be two categories


def overflow(content: str | bytes, rows: int) -> int | None:
    """Where a text has gone far past this many rows of numbers, if it does.

    Splitting millions of rows into cells, only to refuse them, takes minutes and gigabytes.
    """
    if isinstance(content, bytes):
        return None
    past = next(islice(re.finditer(r"\d.*", content), 2 * rows + SAMPLE, None), None)
    return past.end() if past else None


def to_grid(path: Path, content: str | bytes) -> Grid:
    if isinstance(content, bytes):
        separator, rows = "", _worksheet(path, content)
    else:
        if declared := _DECLARED.match(content):
            separator, content = declared[1], content[declared.end() :]
        else:
            separator = _separator(path, content)
        rows = list(_split(path, StringIO(content), separator))
        rows = [row for row in rows if not row.cells[0].startswith("```")]  # pasted from a chat
    if not rows:
        raise InputError(f"{path} is empty.")
    return Grid(path, rows, separator)


def _split(path: Path, lines: Iterable[str], separator: str, strict: bool = True) -> Iterator[Row]:
    if separator == " ":
        for number, line in enumerate(lines, 1):
            cells = [(quoted or bare).strip() for quoted, bare in _SPACED_CELL.findall(line)]
            if any(cells):
                yield Row(number, cells)
        return
    trimmed = (line.replace(f'" {separator}', f'"{separator}').rstrip(" \n") for line in lines)
    reader = csv.reader(
        (line + "\n" for line in trimmed), delimiter=separator, skipinitialspace=True, strict=strict
    )
    number = 1
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield Row(number, cells)
            number = reader.line_num + 1
    except csv.Error:
        if strict:
            raise InputError(
                f"{path}, row {number}: a cell is too long, or its quotation marks do not pair up."
            ) from None


def _separator(path: Path, text: str) -> str:
    """The first that splits the rows, unless a later one as evenly uncovers many more numbers."""
    lines = list(islice(filter(str.strip, StringIO(text[:500_000])), SAMPLE))
    best, best_evenness, best_share = "\t", 0, -1.0
    for separator in "\t;,| ":
        rows = [row.cells for row in _split(path, lines, separator, strict=False)]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths or 3 * widths.total() < len(rows):
            continue
        cells = [cell for row in rows if len(row) > 1 for cell in row[:50] if cell]
        share = sum(map(is_number, cells)) / max(len(cells), 1)
        evenness = max(widths.values())
        if share > best_share + 0.25 and (
            evenness >= best_evenness or best_share == 0 < share - 0.5
        ):
            best, best_evenness, best_share = separator, evenness, share
    return best


def _worksheet(path: Path, data: bytes) -> list[Row]:
    """The first visible sheet with numbers in several rows, as one of notes may come before it."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    first: list[Row] = []
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        for about in book.sheets_metadata:
            if (about.typ, about.visible) != (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible):
                continue
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            texts = ([_text(value) for value in row] for row in values)
            rows = [Row(number, cells) for number, cells in enumerate(texts, 1) if any(cells)]
            if sum(any(map(is_number, row.cells)) for row in rows[:SAMPLE]) > 1:
                return rows
            first = first or rows
    except CalamineError:
        raise InputError(
            f"{path} is damaged, locked by a password or not a workbook; save it as xlsx or CSV."
        ) from None
    return first


def _text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    text = str(getattr(value, "value", value))  # an error cell has its #DIV/0! there
    return normalize("NFC", text.strip())
