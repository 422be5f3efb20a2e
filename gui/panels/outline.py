"""Which lines the form has for some settings. It all follows from the parameters' declarations."""

from collections.abc import Iterator, Set
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from engine.operators.stage import Setup
from engine.parameters import Kind, Parameter, Table
from engine.problems.base import NumericProblem
from engine.problems.regression import Regression
from engine.problems.supervised import Supervised
from engine.settings import Settings
from engine.settings.methods import METHODS

COLUMNS, READINGS = "Predict", "Readings"  # the labels of the buttons that open dialogs

_RESTARTS = (
    "problem",
    "encoding",
    "algorithm.population",
    "algorithm.start",
    "algorithm.islands.kind",
    "algorithm.islands.count",
)
_MOST_RANGES = 100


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
        parameter, table = (
            _offered(name, Settings.parameters()[name], setup),
            getattr(settings, name),
        )
        lines = list(_lines(table, name, setup, everything))
        if len(parameter.choices) > 1:
            yield Line(f"{name}.kind", parameter, table.kind, parameter.label)
        elif lines:
            yield Line(name, heading=parameter.label)
        yield from lines
    if note := settings.by_hand.note(setup):
        yield Line("by_hand.note", value=note)


def _offered(name: str, parameter: Parameter, setup: Setup) -> Parameter:
    """With only the choices that suit the problem and its encoding."""
    possible = {*setup.problem.encodings}
    if name == "method":
        return replace(
            parameter, options={k: m for k, m in METHODS.items() if possible & {*m.encodings}}
        )
    kinds = (parameter.kinds or {}).items()
    suited = {
        k: v for k, v in kinds if (k in possible if name == "encoding" else not v.lacks(setup))
    }
    return replace(parameter, kinds=suited) if suited else parameter


def _lines(
    table: Table, prefix: str, setup: Setup, everything: bool, overruled: Set[str] = frozenset()
) -> Iterator[Line]:
    idle, nested = table.idle(setup) | overruled, "." in prefix
    for name, declared in table.parameters().items():
        key, value, parameter = (
            f"{prefix}.{name}",
            getattr(table, name),
            _offered(name, declared, setup),
        )
        tucked_away = parameter.advanced and not everything and value == parameter.default
        if name == "target" and isinstance(table, Supervised) and name not in idle:
            yield Line(key, replace(parameter, label=COLUMNS), table.columns[0].name)
        if parameter.label == READINGS:
            yield Line(key, parameter, "See and trim")
        if name in idle or tucked_away or parameter.hidden or len(parameter.choices) == 1:
            continue
        if isinstance(value, Kind):
            yield Line(f"{key}.kind", parameter, value.kind)
            inner = {each.removeprefix(f"{name}.") for each in idle if each.startswith(f"{name}.")}
            yield from _lines(value, key, setup, everything, inner)
        elif name == "file":
            yield Line(key, parameter, getattr(table, "name", ""))
        elif isinstance(table, NumericProblem | Regression) and name == "variables":
            for variable, bounds in islice(table.ranges().items(), _MOST_RANGES):
                yield Line(
                    f"{key}.{variable}", replace(parameter, label=f"{variable} from"), bounds
                )
        else:
            yield Line(key, parameter, value, nested=nested, implied=table.implied(setup).get(name))
    if "note" not in idle and (note := table.note(setup)):
        yield Line(f"{prefix}.note", value=note, nested=nested)
