"""Gathering the runs for a contest: the paper's students, a class's files, or saved fits."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import InputError, SettingError
from engine.files.sources import open_source
from engine.problems.heart_rate import UNITS, HeartRateFit
from engine.progress import Progress, silently
from engine.running.contest import holding_out
from engine.running.students import PAPERS_TEN
from engine.settings import Settings

_OF_ONE_RUN = {"test", "start", "end"}  # which may suit some runs and not others


class Field(NamedTuple):
    problems: list[HeartRateFit]
    names: list[str]  # of their files, which are for the screen alone
    refusals: list[str]

    def key(self) -> list[str]:
        runs = zip(self.problems, self.names, strict=True)
        return [
            f"Run {n} is {name}." for n, (run, name) in enumerate(runs, 1) if run.readings and name
        ]


def entered(sources: Sequence[str], values: dict[str, Any], progress: Progress = silently) -> Field:
    """With none, the paper's ten. All get one model, and a bad file does not stop the rest."""
    field, sources = Field([], [], []), list(_unfolded(sources or [*PAPERS_TEN]))
    for index, source in enumerate(sources):
        progress(index / len(sources))
        try:
            problem = _problem(_values_of(source), values)
        except SettingError as error:
            if error.key.removeprefix("problem.") in values.keys() - _OF_ONE_RUN:
                raise
            field.refusals.append(_refusal(source, error))
        except InputError as error:
            field.refusals.append(str(error))
        else:
            values = values | {"model": problem.model, "test": problem.test}
            field.problems.append(problem)
            field.names.append(Path(source).name)
    if not field.problems:
        raise InputError(" ".join(field.refusals[:3]) or "There are no files there to compare.")
    return field


def _problem(own: dict[str, Any], values: dict[str, Any]) -> HeartRateFit:
    """A unit is given only to a file that lacks it, since a class's files differ."""
    given = own | {key: value for key, value in values.items() if key not in UNITS}
    while True:
        try:
            return holding_out(given)
        except SettingError as error:
            if (key := error.key.removeprefix("problem.")) not in values.keys() - given.keys():
                raise
            given[key] = values[key]


def _refusal(source: str, error: SettingError) -> str:
    if error.key.endswith(UNITS):
        cure = f"use a saved fit of it, or on the command line --set {error.key}"
        return f"{Path(source).name} does not state a unit; {cure}."
    is_named = error.key == "problem.file"
    return error.reason.removeprefix("cannot be used. ") if is_named else f"{source}: {error}"


def _unfolded(sources: Sequence[str]) -> Iterator[str]:
    for source in sources:
        inside = sorted(Path(source).glob("[!.]*")) if Path(source).is_dir() else [Path(source)]
        yield from (str(path) for path in inside if not path.is_dir())


def _values_of(source: str) -> dict[str, Any]:
    if source.lower() in PAPERS_TEN:
        return {"kind": HeartRateFit.kind, "student": source}
    if Path(source).suffix.lower() not in (".evo", ".toml"):
        return {"kind": HeartRateFit.kind, "file": source}
    start = open_source(source)
    return (start if isinstance(start, Settings) else start.head.settings).problem.as_dict()
