"""A table to learn from, and predictions for another."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from engine import limits
from engine.errors import InputError
from engine.files.sheets import inert
from engine.files.tables import Sheet, read_table
from engine.population import Array
from engine.problems.dataset import Column, of_numbers, write_table

if TYPE_CHECKING:
    from engine.problems.supervised import Supervised


def read_dataset(path: Path) -> dict[str, Any]:
    """A column with text among its numbers is a flaw, which matters only if it is used."""
    sheet = read_table(path)
    if len(sheet.headers) > limits.COLUMNS:
        count = len(sheet.headers)
        raise InputError(f"{path} has {count:,} columns, and the limit is {limits.COLUMNS}.")
    columns, flaws = [], []
    for place, name in enumerate(_names(sheet)):
        columns.append(Column(name, _words(sheet, place)))
        try:
            if sheet.is_numeric(place):
                columns[-1] = of_numbers(name, sheet.numbers(place))
        except InputError as error:
            flaws.append([name, str(error).replace(str(path), path.name)])
    return {"name": path.name, "table": write_table(columns), "flaws": flaws}


def predictions(problem: "Supervised", chromosome: Array, source: Path) -> list[list[Any]]:
    """Another table's rows, each with its prediction. It needs just the columns that are used."""
    sheet, used = read_table(source), problem.inputs_of(chromosome)
    names, columns = _names(sheet), []
    for each in problem.study.inputs:
        name = each.column.name
        if each.place not in used:
            columns.append(np.full(len(sheet), each.usual, float if each.is_numeric else object))
            continue
        place = names.index(name) if name in names else sheet.require(name)
        columns.append(sheet.numbers(place) if each.is_numeric else _words(sheet, place))
    predicted = problem.predict(chromosome, problem.machine_for(columns)).tolist()
    rows: list[list[Any]] = [[*map(inert, names), inert(f"predicted {problem.columns[0].name}")]]
    cells = [_for_csv(sheet, place) for place in range(len(names))]
    for *given, value in zip(*cells, predicted, strict=True):
        rows.append(
            [
                *given,
                inert(value) if isinstance(value, str) else value if np.isfinite(value) else "",
            ]
        )
    return rows


def _names(sheet: Sheet) -> list[str]:
    names: list[str] = []
    for place, header in enumerate(sheet.headers, 1):
        name = " ".join(header.split())
        names.append(f"{name} {place}" if name in names else name)
    return names


def _words(sheet: Sheet, place: int) -> Array:
    return np.array([" ".join(cell.split()) for cell in sheet.text(place)], object)


def _for_csv(sheet: Sheet, place: int) -> list[str]:
    """As written; but numbers get decimal points, like the predictions beside them."""
    cells = sheet.columns[place]
    if any("," in cell for cell in cells) and sheet.is_numeric(place):
        with suppress(InputError):
            return of_numbers("", sheet.numbers(place)).cells.tolist()
    return [inert(cell) for cell in cells]
