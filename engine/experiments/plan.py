"""An experiment before it is run: every combination of settings, checked, and their seeds."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from math import prod
from typing import Any

from engine import limits
from engine.errors import InputError, SettingError, suggest
from engine.experiments.axes import VARIANT, Axis, axes_of
from engine.experiments.design import Design
from engine.experiments.fairness import on_budget, planned_evaluations, rivals
from engine.experiments.targets import Target, known_optimum, target_of
from engine.problems.base import Problem
from engine.progress import stop_if_asked
from engine.settings import Settings, override, resolve
from engine.settings.methods import METHODS
from engine.settings.resolve import Files, resolve_problem


@dataclass(frozen=True, eq=False)
class Cell:
    """One combination."""

    name: str
    place: tuple[int, ...] | None  # along each axis; a rival has none
    values: dict[str, Any]  # by dotted key: what `--set` needs to make the source into it
    settings: Settings
    target: Target | None = None


@dataclass(frozen=True, eq=False)
class Plan:
    base: dict[str, Any]  # the settings as they were written
    design: Design
    axes: list[Axis]
    cells: list[Cell]
    budget: int | None = None  # of evaluations, if all have the same
    files: Files = field(default_factory=dict)

    @property
    def runs(self) -> int:
        return len(self.cells) * self.design.repeats

    @property
    def seed(self) -> int:
        return self.cells[0].settings.seed

    @property
    def source(self) -> dict[str, Any]:
        return self.base | {"experiment": self.design.model_dump(exclude_defaults=True)}

    @property
    def portable(self) -> dict[str, Any]:
        """The source, with the problem in place of its file, unless other files take turns."""
        problem = self.base.get("problem")
        if not isinstance(problem, dict) or [*self.files] != [path := problem.get("file")]:
            return self.source
        given = {name: value for name, value in problem.items() if name != "file"}
        return self.source | {"problem": self.files[str(path)] | given}

    def seed_of(self, run: int) -> int:
        return seed_of(self.seed, run)

    def settings_of(self, cell: int, run: int) -> Settings:
        return self.cells[cell].settings.model_copy(update={"seed": self.seed_of(run)})

    def find(self, name: str) -> int:
        """The place of a cell, given its name or its number."""
        names = [cell.name.casefold() for cell in self.cells]
        numbers = [str(place + 1) for place in range(len(names))]
        for known in ([cell.name for cell in self.cells], names, numbers):
            for wanted in {name, name.casefold()} & {*known}:
                return known.index(wanted)
        advice = suggest(name, [cell.name for cell in self.cells[:30]])
        raise SettingError("experiment.baseline", f'"{name}" is not a combination; {advice}')


def seed_of(seed: int, run: int) -> int:
    """The seventh run from seed 3 has the seed 3,000,007, in every cell."""
    return (seed * limits.RUNS + run + 1) % 2**63


def design_of(source: Mapping[str, Any]) -> Design:
    given = source.get("experiment", {})
    if not isinstance(given, dict):
        raise SettingError("experiment", "must be a table; write [experiment] on a line above it.")
    try:
        return Design.model_validate(given)
    except SettingError as error:
        raise error.inside("experiment") from None


def make_plan(source: Mapping[str, Any], files: Files | None = None) -> Plan:
    """From settings with an [experiment] table, as plain data. InputError names any mistake."""
    design = design_of(source)
    base = {key: value for key, value in source.items() if key != "experiment"}
    axes = axes_of(design)
    _check_size(prod(len(axis.values) for axis in axes), design)
    maker = _Maker(base, design, dict(files or {}))
    cells = maker.cells(_combinations(axes, design))
    budget = maker.budget(cells)
    if design.rivals:
        cells += maker.cells(_rivals(cells, axes, budget))
        _check_size(len(cells), design)
    cells = [maker.completed(cell, budget) for cell in cells]
    plan = Plan(base, design, axes, cells, budget, maker.files)
    if design.baseline:
        plan.find(design.baseline)
    if design.outcome == "success" and not all(cell.target for cell in cells):
        raise SettingError("experiment.target", "is needed to judge success; give one.")
    return plan


_Combination = tuple[str, tuple[int, ...] | None, dict[str, Any]]


def _check_size(cells: int, design: Design) -> None:
    if cells > limits.COMBINATIONS:
        reason = f"makes {cells:,} combinations, and the limit is {limits.COMBINATIONS:,}"
        raise SettingError("experiment.vary", f"{reason}; vary fewer values.")
    if (runs := cells * design.repeats) > limits.RUNS:
        reason = f"makes {runs:,} runs, and the limit is {limits.RUNS:,}"
        raise SettingError("experiment.repeats", f"{reason}; use fewer.")


def _combinations(axes: list[Axis], design: Design) -> Iterator[_Combination]:
    for place in product(*(range(len(axis.values)) for axis in axes)):
        steps = list(zip(axes, place, strict=True))
        values: dict[str, Any] = {}
        for axis, step in steps:
            value = axis.values[step]
            values |= design.variants[value] if axis.key == VARIANT else {axis.key: value}
        if "seed" in values:
            raise SettingError("experiment", "cannot vary the seed; use repeats for that.")
        yield ", ".join(axis.phrase(step) for axis, step in steps), place, values


def _rivals(cells: list[Cell], axes: list[Axis], budget: int | None) -> Iterator[_Combination]:
    """The baselines, once for each problem, in the encoding of its first cell."""
    firsts: dict[int, Cell] = {}
    for cell in cells:
        firsts.setdefault(id(cell.settings.problem), cell)
    for cell in firsts.values():
        steps = zip(axes, cell.place or (), strict=True)
        where = [axis.phrase(step) for axis, step in steps if axis.key.startswith("problem")]
        for values in rivals(cell.settings, cell.values, budget):
            label = METHODS[values["algorithm.method"]].label
            parts = [label, *(where or [cell.name])] if len(firsts) > 1 else [label]
            yield ", ".join(parts), None, values


class _Maker:
    """Makes cells, which share their problem where it is the same: it may be large."""

    def __init__(self, base: dict[str, Any], design: Design, files: Files) -> None:
        self._base, self._design, self.files = base, design, files
        self._problems: dict[str, Problem] = {}  # by what was asked for, and by what it came to

    def cells(self, combinations: Iterator[_Combination]) -> list[Cell]:
        cells, mistakes = [], []
        for name, place, values in combinations:
            stop_if_asked()
            try:
                settings = self._settings(values)
            except SettingError as error:
                mistakes.append((name, error))
            else:
                label = name or METHODS[settings.algorithm.method].label
                cells.append(Cell(label, place, values, settings))
        if mistakes:
            name, first = mistakes[0]
            if not name or (not cells and len({str(each) for _, each in mistakes}) == 1):
                raise first
            others = f" That is one of {len(mistakes):,} invalid combinations." * (
                len(mistakes) > 1
            )
            raise InputError(f"With {name}, {first}{others}")
        return cells

    def budget(self, cells: list[Cell]) -> int | None:
        design, equal = self._design, self._design.equal_budget
        if equal is None:
            methods = {cell.settings.algorithm.method for cell in cells}
            is_varied = {"stop", "stop.generations"} & design.vary.keys()
            equal = bool(design.budget or ((design.rivals or len(methods) > 1) and not is_varied))
        return (design.budget or planned_evaluations(self._reference(cells))) if equal else None

    def completed(self, cell: Cell, budget: int | None) -> Cell:
        """With the stopping rules that make it comparable, and its target."""
        stop_if_asked()
        values, settings = cell.values, cell.settings
        if settings.stop.seconds is not None:
            reason = "would make the results depend on the computer; use evaluations instead."
            raise SettingError("stop.seconds", reason)
        if not any(key in values for key in ("stop", "stop.target")):
            values = values | self._followed_optimum(settings)
        if budget:
            values = on_budget(values, settings.stop, budget)
        if values != cell.values:
            settings = self._settings(values)
        return Cell(cell.name, cell.place, values, settings, target_of(settings, self._design))

    def _followed_optimum(self, settings: Settings) -> dict[str, Any]:
        """A stop at the optimum stays one, in a cell that has another problem."""
        target, own = settings.stop.target, self._own_problem
        if target is None or own is None or own is settings.problem:
            return {}
        if target != known_optimum(own) or target == (new := known_optimum(settings.problem)):
            return {}
        if new is None:
            return {"stop": settings.stop.model_copy(update={"target": None}).as_dict()}
        return {"stop.target": new}

    def _reference(self, cells: list[Cell]) -> Settings:
        """The settings before anything is varied, if those can stand alone."""
        try:
            return self._settings(next(iter(self._design.variants.values()), {}))
        except SettingError:
            return cells[0].settings

    def _settings(self, values: dict[str, Any]) -> Settings:
        data = override(self._base | {"problem": {}}, values)
        return resolve(data | {"problem": self._problem(values)})

    @cached_property
    def _own_problem(self) -> Problem | None:
        with suppress(SettingError):  # each cell may bring its own
            return self._problem({})
        return None

    def _problem(self, values: dict[str, Any]) -> Problem:
        own = {key: value for key, value in values.items() if key.split(".")[0] == "problem"}
        if (asked := repr(own)) not in self._problems:
            given = override({"problem": self._base.get("problem", {})}, own)["problem"]
            problem = resolve_problem(given, self.files)
            self._problems[asked] = self._problems.setdefault(repr(problem.as_dict()), problem)
        return self._problems[asked]
