"""Which lines the form has for some settings. It all follows from the parameters' declarations."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from engine.operators.stage import Setup
from engine.parameters import Kind, Parameter, Table
from engine.problems.formula import Formula
from engine.settings import Settings

_RESTARTS = ("problem", "encoding", "algorithm.population")


@dataclass(frozen=True)
class Line:
    key: str
    parameter: Parameter | None = None  # a note or a plain heading has none
    value: Any = None
    heading: str = ""
    nested: bool = False
    implied: Any = None  # what a blank stands for

    @property
    def restarts(self) -> bool:
        return self.key.startswith(_RESTARTS)


def outline(settings: Settings, everything: bool) -> Iterator[Line]:
    setup = settings.setup(settings.algorithm)
    for name in ("problem", "encoding", "algorithm", "stop"):
        parameter, table = Settings.parameters()[name], getattr(settings, name)
        lines = list(_lines(table, name, setup, everything))
        if len(parameter.choices) > 1:
            yield Line(f"{name}.kind", parameter, table.kind, parameter.label)
        elif lines:
            yield Line(name, heading=parameter.label)
        yield from lines
    if note := settings.by_hand.note(setup):
        yield Line("by_hand.note", value=note)


def _lines(table: Table, prefix: str, setup: Setup, everything: bool) -> Iterator[Line]:
    idle, nested = table.idle(setup), "." in prefix
    for name, parameter in table.parameters().items():
        key, value = f"{prefix}.{name}", getattr(table, name)
        tucked_away = parameter.advanced and not everything and value == parameter.default
        if name in idle or tucked_away or len(parameter.choices) == 1:
            continue
        if isinstance(value, Kind):
            yield Line(f"{key}.kind", parameter, value.kind)
            yield from _lines(value, key, setup, everything)
        elif isinstance(table, Formula) and name == "variables":
            for variable, bounds in table.ranges().items():
                yield Line(
                    f"{key}.{variable}", replace(parameter, label=f"{variable} from"), bounds
                )
        else:
            yield Line(key, parameter, value, nested=nested, implied=table.implied(setup).get(name))
    if note := table.note(setup):
        yield Line(f"{prefix}.note", value=note, nested=nested)
