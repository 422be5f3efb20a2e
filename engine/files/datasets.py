"""A table to learn from, and predictions for another."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from engine import limits
from engine.errors import InputError
from engine.files.sheets import inert
from engine.files.tables import InputTable, read_table
from engine.population import Array
from engine.problems.dataset import Column, of_numbers, write_table

if TYPE_CHECKING:
    from engine.problems.supervised import Supervised

_MOST_SPELLINGS = 10 * limits.CLASSES  # numbers that differ more than this are no classes
_GENOTYPE = re.compile(r"(([a-z])\2)+", re.IGNORECASE)  # in Aa or BbCC, the case matters


def read_dataset(path: Path) -> dict[str, Any]:
    """A column with text among its numbers is a flaw, which matters only if it is used.

    One that could be the class keeps its spelling too, for there 01 is not 1, nor "none" a gap.
    """
    sheet = read_table(path)
    if len(sheet.headers) > limits.COLUMNS:
        count = len(sheet.headers)
        raise InputError(f"{path} has {count:,} columns, and the limit is {limits.COLUMNS}.")
    columns, flaws, spellings = [], [], []
    for place, name in enumerate(_names(sheet)):
        column = None
        try:
            if sheet.is_numeric(place):
                column = of_numbers(name, sheet.numbers(place))
        except InputError as error:
            flaws.append([name, str(error).replace(str(path), path.name)])
        if not column or len({*sheet.columns[place]}) <= _MOST_SPELLINGS:
            words = _words(sheet, place)
            column = column or Column(name, words)
            if (words != column.cells).any() and len({*words} - {""}) <= limits.CLASSES:
                spellings.append([name, words.tolist()])
        columns.append(column)
    table = write_table(columns)
    return {"name": path.name, "table": table, "flaws": flaws, "spellings": spellings}


def predictions(problem: "Supervised", chromosome: Array, source: Path) -> list[list[Any]]:
    """Another table's rows, each with its prediction. It needs just the columns that are used."""
    sheet, used = read_table(source), problem.inputs_of(chromosome)
    names, columns = _names(sheet), []
    for each in problem.study.inputs:
        name = each.column.name
        if each.place not in used:
            columns.append(each.as_usual(len(sheet)))
            continue
        place = names.index(name) if name in names else sheet.require(name)
        columns.append(
            sheet.numbers(place) if each.is_numeric else _words(sheet, place, each.categories)
        )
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


def absent_inputs(problem: "Supervised", source: Path) -> list[str]:
    """Those that another table lacks. InputError, if no tree that reads a column could use it."""
    sheet, inputs = read_table(source), problem.study.inputs
    names, absent = _names(sheet), []
    for name in (each.column.name for each in inputs):
        with suppress(InputError):  # two that are alike matter only if the tree reads one
            if name not in names and sheet.find(name) is None:
                absent.append(name)
    if absent and len(absent) == len(inputs):
        sheet.require(absent[0])
    return absent


def _names(sheet: InputTable) -> list[str]:
    names: list[str] = []
    for place, header in enumerate(sheet.headers, 1):
        name = " ".join(header.split())
        while name in names:
            name = f"{name} {place}"
        names.append(name)
    return names


def _words(sheet: InputTable, place: int, known: Sequence[str] = ()) -> Array:
    """Whatever its case, a word is spelled as it is `known`, or else as it most often is."""
    cells = sheet.text(place)
    tidy = {cell: " ".join(cell.split()) for cell, _ in Counter(cells).most_common()}
    usual = {word.lower(): word for word in reversed([*known, *tidy.values()])}
    tidy = {cell: w if _GENOTYPE.fullmatch(w) else usual[w.lower()] for cell, w in tidy.items()}
    return np.array([tidy[cell] for cell in cells], object)


def _for_csv(sheet: InputTable, place: int) -> list[str]:
    """As written; but numbers get decimal points, like the predictions beside them."""
    cells = sheet.columns[place]
    if any("," in cell for cell in cells) and sheet.is_numeric(place):
        with suppress(InputError):
            return of_numbers("", sheet.numbers(place)).cells.tolist()
    return [inert(cell) for cell in cells]
