"""A saved experiment: what was asked for, the settings that this came to, and the results."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, Field, TypeAdapter

from engine import limits
from engine.computer import fingerprint
from engine.experiments.axes import Axis
from engine.experiments.plan import Cell, Plan, design_of
from engine.experiments.results import Results
from engine.experiments.targets import Target
from engine.experiments.trials import RECORD, Trials
from engine.files.archive import Archive, opened, stored_settings, write_archive
from engine.files.settings_file import with_files
from engine.population import Array
from engine.problems.base import Problem
from engine.progress import Progress, silently
from engine.settings.resolve import resolve_problem
from engine.wording import STOP_REASONS

FORMAT = 1


class _Entry(BaseModel, allow_inf_nan=False, defer_build=True):
    """What experiment.json says of a combination."""

    name: str
    place: tuple[int, ...] | None
    values: dict[str, Any]
    settings: dict[str, Any]  # but for the problem
    problem: int = Field(ge=0)
    target: Target | None
    details: list[str]
    failures: dict[int, str]


class _Index(BaseModel, allow_inf_nan=False, defer_build=True):
    seconds: float = Field(ge=0)
    computers: list[str]
    source: dict[str, Any]
    files: dict[str, dict[str, Any]]
    budget: int | None
    axes: list[dict[str, Any]]
    problems: list[dict[str, Any]]
    cells: list[_Entry] = Field(min_length=1, max_length=limits.COMBINATIONS)


def save_experiment(results: Results, path: Path, progress: Progress = silently) -> None:
    plan = results.plan
    arrays: dict[str, Array] = {}
    names = _names_for(list(plan.files))
    problems = {id(cell.settings.problem): cell.settings.problem for cell in plan.cells}
    numbers = {identity: number for number, identity in enumerate(problems)}

    def anonymous(data: Any, key: str = "") -> Any:
        """A path would show where the user keeps their files."""
        return with_files(data, lambda file: names.get(file) or Path(file).name, key)

    entries = []
    for number, (cell, trials) in enumerate(zip(plan.cells, results.trials, strict=True)):
        entry = _Entry(
            name=cell.name,
            place=cell.place,
            values=anonymous(cell.values),
            settings=cell.settings.spelled_out(problem=False),
            problem=numbers[id(cell.settings.problem)],
            target=cell.target,
            details=list(trials.details),
            failures=trials.failures,
        )
        entries.append(entry)
        details = np.reshape([*trials.details.values()], (len(trials.details), len(trials.records)))
        parts = {"runs": trials.records, "details": details, "curves": trials.curves}
        arrays |= {f"{number}/{name}": array for name, array in parts.items()}
    index = _Index(
        seconds=results.seconds,
        computers=[*results.elsewhere, fingerprint()],
        source=anonymous(plan.source),
        files={names[file]: content for file, content in plan.files.items()},
        budget=plan.budget,
        axes=[asdict(replace(axis, values=anonymous(axis.values, axis.key))) for axis in plan.axes],
        problems=[problem.as_dict() for problem in problems.values()],
        cells=entries,
    )
    cover = {"cover": results.cover.model_dump()}
    write_archive(path, "experiment", FORMAT, index.model_dump() | cover, arrays, progress)


def open_experiment(path: Path, progress: Progress = silently) -> Results:
    with opened(path, "experiment", FORMAT) as archive:
        index = _Index.model_validate(archive.index)
        with_files([index.source, index.problems], lambda file: _held(file, index))
        problems = [resolve_problem(each, dict(index.files)) for each in index.problems]
        axes = TypeAdapter(list[Axis]).validate_python(index.axes)
        cells, trials = [], []
        for number, entry in enumerate(index.cells):
            progress(number / len(index.cells))
            cells.append(_cell(entry, problems[entry.problem], axes))
            trials.append(_trials(archive, number, entry))
        base = {key: value for key, value in index.source.items() if key != "experiment"}
        plan = Plan(base, design_of(index.source), axes, cells, index.budget, index.files)
        if plan.runs > limits.RUNS or not all(map(_is_sound, [plan] * len(cells), cells, trials)):
            raise ValueError("no experiment could have given these")
        if plan.design.baseline:
            plan.find(plan.design.baseline)
        elsewhere = tuple(each for each in index.computers if each != fingerprint())
        return Results(plan, tuple(trials), index.seconds, elsewhere, archive.cover)


def _names_for(paths: list[str]) -> dict[str, str]:
    """Just the files' names; in numbered folders, if any two are the same."""
    names = [Path(path).name for path in paths]
    if len(set(names)) < len(names):
        names = [f"{number}/{name}" for number, name in enumerate(names, 1)]
    return dict(zip(paths, names, strict=True))


def _held(file: str, index: _Index) -> str:
    """A saved file must not make us read another, even when it is planned again."""
    index.files.setdefault(file, {"file was not saved": True})
    return file


def _cell(entry: _Entry, problem: Problem, axes: list[Axis]) -> Cell:
    for axis, step in zip(axes, entry.place, strict=True) if entry.place is not None else ():
        if not 0 <= step < len(axis.values) == len(axis.texts):
            raise ValueError("no such place")
    settings = stored_settings(entry.settings | {"problem": problem})
    return Cell(entry.name, entry.place, entry.values, settings, entry.target)


def _trials(archive: Archive, number: int, entry: _Entry) -> Trials:
    records = archive.array(f"{number}/runs", RECORD, None)
    details = archive.array(f"{number}/details", float, len(entry.details), len(records))
    curves = archive.array(f"{number}/curves", float, None, None)
    return Trials(records, dict(zip(entry.details, details, strict=True)), curves, entry.failures)


def _is_sound(plan: Plan, cell: Cell, trials: Trials) -> bool:
    """What the rest of the program relies on. Whether the results are true is for `verify`."""
    records, curves = trials.records, trials.curves
    runs = [*records["run"].tolist(), *trials.failures]
    return bool(
        len(set(runs)) == len(runs)
        and all(0 <= run < plan.design.repeats for run in runs)
        and (np.diff(records["run"]) > 0).all()
        and ((records["evaluations"] > 0) & (records["evaluations"] < 10**14)).all()
        and np.isin(records["stop_reason"], list(STOP_REASONS)).all()
        and len(curves) <= len(records)
        and curves.shape[1] == len(trials.marks(cell.settings))
        and not (np.isinf(curves).any() or np.isinf(records["best_fitness"]).any())
    )
