"""What a dotted key and a value at it are called."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from engine.parameters import Kind, Parameter, Table
from engine.settings.models import Settings


def declared(key: str) -> Parameter:
    """The parameter at a key, with a label that can stand alone, such as "Tournament size".

    Where several kinds have one by that name, it is the first one's.
    """
    parameter = Parameter(key, "")
    tables: list[type[Table]] = [Settings]
    for depth, name in enumerate(key.removesuffix(".kind").split(".")):
        if not (owners := [table for table in tables if name in table.parameters()]):
            return Parameter(f"{parameter.label} {name}" if depth else key, "")
        outer, parameter = parameter, owners[0].parameters()[name]
        if any(owner.parameters()[name].number is float for owner in owners):
            parameter = replace(parameter, type=float)
        if depth > 1 and issubclass(owners[0], Kind):
            is_telling = len(owners) == 1 and " " not in owners[0].label
            owner = owners[0].label if is_telling else outer.label
            parameter = replace(parameter, label=f"{owner} {parameter.label.lower()}")
        inner = [type(parameter.default)] if isinstance(parameter.default, Table) else []
        tables = [*(parameter.kinds or {}).values()] or inner
    return parameter


def describe(key: str, value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, float):
        return f"{value:.12g}"
    if isinstance(value, list):
        if len(value) > 4:
            return f"{len(value):,} entries"
        return f"[{', '.join(describe('', each) for each in value)}]"
    if isinstance(value, dict):
        return ", ".join(_describe_part(key, *part) for part in value.items()) or "defaults"
    if key.endswith(".file"):
        return Path(str(value)).name
    named = declared(key).named.get(str(value))
    return named.label if named else " ".join(str(value).split())


def _describe_part(key: str, name: str, value: Any) -> str:
    text = describe(f"{key}.{name}", value)
    return text if name in ("kind", "method", "file", "name", "expression") else f"{name} {text}"
