"""Which of a table's columns is the target, and which are the inputs."""

from collections.abc import Container, Sequence
from typing import Any

import numpy as np

from engine.errors import SettingError
from engine.problems.dataset import Column, find_column, parse_table

OF_COLUMNS = ("flaws", "spellings")  # what a file just read says of some columns


def usable(content: dict[str, Any], is_class: bool) -> list[Column]:
    """Of a table as it was read: the target, and then the inputs."""
    flaws, spellings = (dict(content.get(key, ())) for key in OF_COLUMNS)
    table, ignore = parse_table(content["table"]), content.get("ignore")
    target, *inputs = chosen(table, content.get("target"), ignore, flaws)
    for column in inputs if is_class else (target, *inputs):  # a class may be anything
        if column.name in flaws:
            cure = " To do without that column, ignore it." * (column is not target)
            raise SettingError("file", f"cannot be used. {flaws[column.name]}{cure}")
    if is_class and target.name in spellings:
        target = Column(target.name, np.array(spellings[target.name], object))
    return [target, *inputs]


def unused_by_default(
    columns: Sequence[Column], target: Column, flawed: Container[str]
) -> list[Column]:
    """Numbers with a slip among them all differ as words, but they are no names."""
    others = [each for each in columns if each is not target]
    labels = [each for each in others if each.names_rows(each is columns[0] and len(others) > 1)]
    labels = [each for each in labels if each.name not in flawed or each.is_named_as_an_id]
    return labels if len(labels) < len(others) else []


def chosen(
    columns: list[Column], target: Any, ignore: Sequence[str] | None, flawed: Container[str] = ()
) -> list[Column]:
    if target is None:
        names = ", ".join(column.name for column in columns[:40])
        raise SettingError("target", f"is missing; name the column to predict, from {names}.")
    wanted = find_column(columns, str(target), "target")
    left = unused_by_default(columns, wanted, flawed) if ignore is None else []
    left += [find_column(columns, str(name), "ignore") for name in ignore or ()]
    inputs = [c for c in columns if c is not wanted and c not in left and (c.cells != "").any()]
    if not inputs:
        raise SettingError("target", f'"{wanted.name}" has no other column to be predicted from.')
    return [wanted, *inputs]
