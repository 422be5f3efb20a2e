"""From what was asked for to a plan: the combinations, made comparable, and checked."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import product
from math import prod
from typing import Any

from engine import limits
from engine.errors import InputError, SettingError, suggest
from engine.experiments import privacy
from engine.experiments.axes import VARIANT, Axis, axes_of
from engine.experiments.design import Design
from engine.experiments.fairness import (
    Values,
    on_budget,
    planned_evaluations,
    rivals,
    stopping,
    within,
)
from engine.experiments.plan import Cell, Plan, design_of
from engine.experiments.targets import known_optimum, target_of
from engine.files.settings_file import with_files
from engine.problems.base import Problem
from engine.progress import stop_if_asked
from engine.settings import Settings, override, resolve
from engine.settings.methods import METHODS
from engine.settings.resolve import Files, resolve_problem

_VARIABLE = ("problem", "encoding", "algorithm", "stop", "by_hand", "changes")

_Combination = tuple[str, tuple[int, ...] | None, Values]


def make_plan(source: Mapping[str, Any], files: Files | None = None) -> Plan:
    """From settings with an [experiment] table, as plain data. InputError names any mistake."""
    source = privacy.with_bare_readings(dict(source), {})
    design = design_of(source)
    base = {key: value for key, value in source.items() if key != "experiment"}
    _check_keys(design)
    axes = axes_of(design)
    _check_size(prod(len(axis.values) for axis in axes), design)
    maker = _Maker(base, design, dict(files or {}))
    cells = maker.cells(_combinations(axes, design))
    if aliases := privacy.aliases(maker.files):
        renamed = {aliases.get(path, path): content for path, content in maker.files.items()}
        return make_plan(with_files(dict(source), lambda path: aliases.get(path, path)), renamed)
    _check_variants_differ(cells, design)
    cells = maker.completed(cells, axes)
    _check_size(len(cells), design)
    budgets = {cell.settings.stop.evaluations for cell in cells}
    budget = budgets.pop() if maker.is_fair and len(budgets) == 1 else None
    plan = Plan(base, design, axes, cells, budget, _trimmed(maker.files, cells))
    if design.baseline:
        plan.find(design.baseline)
    if not plan.offers(design.outcome):
        need = "a target" if design.outcome == "success" else "a problem with test rows"
        raise SettingError("experiment.outcome", f"needs {need}, to be {design.outcome}.")
    try:
        json.dumps(plan.source, allow_nan=False)
    except (ValueError, TypeError):  # it was overridden, and so never checked
        raise InputError("The settings hold a date, nan or inf; take it out.") from None
    return plan


def _trimmed(files: Files, cells: list[Cell]) -> Files:
    """A plan is saved and handed in, so it keeps only the columns that it uses."""
    problems = {id(cell.settings.problem): cell.settings.problem for cell in cells}.values()
    for kind in {type(problem) for problem in problems}:
        files = {path: kind.trimmed(content, list(problems)) for path, content in files.items()}
    return files


def _check_keys(design: Design) -> None:
    for key in (*design.vary, *(key for values in design.variants.values() for key in values)):
        if key == "seed":
            raise SettingError("experiment", "cannot vary the seed; use repeats for that.")
        if (table := key.split(".")[0]) not in _VARIABLE:
            raise SettingError("experiment", f'cannot vary "{key}"; {suggest(table, _VARIABLE)}')
    for key in design.vary.keys() & {"stop", "stop.generations", "stop.evaluations"}:
        if design.budget:
            raise SettingError("experiment.budget", f"would overrule {key}; leave one of them out.")


def _check_size(cells: int, design: Design) -> None:
    if cells > limits.COMBINATIONS:
        reason = f"makes {cells:,} combinations, and the limit is {limits.COMBINATIONS:,}"
        raise SettingError("experiment.vary", f"{reason}; vary fewer values.")
    if (runs := cells * design.repeats) > limits.RUNS:
        reason = f"makes {runs:,} runs, and the limit is {limits.RUNS:,}"
        raise SettingError("experiment.repeats", f"{reason}; use fewer.")


def _check_variants_differ(cells: list[Cell], design: Design) -> None:
    variants = list(design.variants.values())
    for one, other in _twins(cells) if design.vary and variants else ():
        ours, theirs = (variants[cell.place[0]] for cell in (one, other) if cell.place)
        for key in (key for key in design.vary if ours.get(key) != theirs.get(key)):
            reason = f"sets {key}, which is all that tells {one.name} from {other.name}"
            raise SettingError("experiment.vary", f"{reason}; do one or the other.")


def _twins(cells: list[Cell]) -> Iterator[tuple[Cell, Cell]]:
    """Pairs that have the same settings."""
    firsts: dict[object, Cell] = {}
    for cell in cells:
        settings = cell.settings
        identity = id(settings.problem), repr(settings.spelled_out(problem=False))
        if (first := firsts.setdefault(identity, cell)) is not cell:
            yield first, cell


def _combinations(axes: list[Axis], design: Design) -> Iterator[_Combination]:
    for place in product(*(range(len(axis.values)) for axis in axes)):
        steps = list(zip(axes, place, strict=True))
        values: Values = {}
        for axis, step in steps:
            value = axis.values[step]
            values |= design.variants[value] if axis.key == VARIANT else {axis.key: value}
        yield ", ".join(axis.phrase(step) for axis, step in steps), place, values


class _Maker:
    """Makes cells, which share their problem where it is the same: it may be large."""

    def __init__(self, base: dict[str, Any], design: Design, files: Files) -> None:
        self._base, self._design, self.files = base, design, files
        self._problems: dict[str, Problem] = {}  # by what was asked for, and by what it came to
        self._budgets: dict[str, int] = {}
        self.is_fair = False  # whether the cells have been put on budgets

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

    def completed(self, cells: list[Cell], axes: list[Axis]) -> list[Cell]:
        """With any rivals, the stopping rules that make them all comparable, and their targets."""
        design = self._design
        methods = {cell.settings.algorithm.method for cell in cells}
        is_called_for = bool(design.budget or design.rivals or len(methods) > 1)
        self.is_fair = is_called_for if design.equal_budget is None else design.equal_budget
        if design.rivals:
            cells = cells + self.cells(self._rivals(cells, axes))
        # Naming a method drops the problem's own stop at the optimum, which the others would keep.
        targets = {
            id(c.settings.problem): c.settings.stop.target
            for c in reversed(cells)
            if c.settings.stop.target is not None
        }
        done = [
            self._complete(cell, targets.get(id(cell.settings.problem)), cells[0]) for cell in cells
        ]
        were_alike = {other.name for _, other in _twins(cells)} if self.is_fair else set()
        for one, other in _twins(done) if self.is_fair else ():
            if other.name not in were_alike:
                reason = f"would make {one.name} and {other.name} the same"
                raise SettingError("experiment.equal_budget", f"{reason}; turn it off.")
        return done

    def _complete(self, cell: Cell, shared_target: float | None, first: Cell) -> Cell:
        stop_if_asked()
        values, settings, stop = cell.values, cell.settings, cell.settings.stop
        if stop.seconds is not None:
            reason = "would make the results depend on the computer; use evaluations instead."
            raise SettingError("stop.seconds", reason)
        if not {"stop", "stop.target"} & values.keys():
            target = self._followed(shared_target if stop.target is None else stop.target, settings)
            stop = stop.model_copy(update={"target": target})
        if self.is_fair or cell.place is None:
            stop = on_budget(stop, self._budget(cell, first), self._varied_stops(cell))
        if stop != settings.stop:
            values = stopping(values, stop)
            settings = self._settings(values)
        goal = target_of(settings, self._design)
        if (
            goal
            and stop.target is not None
            and not goal.is_met(stop.target, settings.problem.maximizes)
        ):
            reason = f"is beyond the target that runs stop at, {stop.target:g}; change one of them."
            raise SettingError("experiment.target", reason)
        return replace(cell, values=values, settings=settings, target=goal)

    def _followed(self, target: float | None, settings: Settings) -> float | None:
        """A stop at the optimum stays one, in a cell that has another problem."""
        own = self._own_problem
        if target is None or own is None or own is settings.problem or target != known_optimum(own):
            return target
        return known_optimum(settings.problem)

    def _varied_stops(self, cell: Cell) -> Values:
        return {key: cell.values[key] for key in within("stop", self._design.vary)}

    def _budget(self, cell: Cell, first: Cell) -> int:
        """What the settings would spend before anything is varied, but for their stopping rules."""
        stops = self._varied_stops(cell)
        if given := self._design.budget or stops.get("stop.evaluations"):
            return int(given)
        if (asked := repr(stops)) not in self._budgets:
            try:
                reference = self._settings(next(iter(self._design.variants.values()), {}) | stops)
            except SettingError:  # they need what is varied, in order to be whole
                reference = self._settings(first.values | stops)
            self._budgets[asked] = planned_evaluations(reference)
        return self._budgets[asked]

    def _rivals(self, cells: list[Cell], axes: list[Axis]) -> Iterator[_Combination]:
        """Once for each problem and each way to stop, in the encoding of its first cell."""
        firsts: dict[object, Cell] = {}
        for cell in cells:
            firsts.setdefault((id(cell.settings.problem), repr(self._varied_stops(cell))), cell)
        for cell in firsts.values():
            steps = zip(axes, cell.place or (), strict=True)
            where = [a.phrase(step) for a, step in steps if a.key.startswith(("problem", "stop"))]
            for values in rivals(cell.settings, cell.values, self._budget(cell, cells[0])):
                label = METHODS[values["algorithm.method"]].label
                parts = [label, *(where or [cell.name])] if len(firsts) > 1 else [label]
                yield ", ".join(parts), None, values

    def _settings(self, values: dict[str, Any]) -> Settings:
        data = override(self._base | {"problem": {}}, values)
        return resolve(data | {"problem": self._problem(values)})

    @cached_property
    def _own_problem(self) -> Problem | None:
        with suppress(SettingError):  # each cell may bring its own
            return self._problem({})
        return None

    def _problem(self, values: dict[str, Any]) -> Problem:
        own = within("problem", values)
        if (asked := repr(own)) not in self._problems:
            given = override({"problem": self._base.get("problem", {})}, own)["problem"]
            problem = resolve_problem(given, self.files)
            self._problems[asked] = self._problems.setdefault(repr(problem.as_dict()), problem)
        return self._problems[asked]
