"""What a name or a path stands for: an example, a settings file or a saved run."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias
from zipfile import BadZipFile, ZipFile, is_zipfile

from engine.errors import InputError, SettingError, suggest
from engine.experiments.planning import make_plan
from engine.experiments.results import Results
from engine.files.archive import SUFFIX, holds, is_report
from engine.files.examples import examples
from engine.files.saved_experiment import open_experiment
from engine.files.saved_run import open_run
from engine.files.settings_file import parse_settings, read_settings
from engine.progress import Progress, silently
from engine.run import Run
from engine.settings import Settings, override, resolve
from engine.settings.concise import concise
from engine.settings.resolve import Files
from engine.timeline import Timeline

_PROBLEM_FILES = {".tsp": "tsp", ".py": "python"}
_RECORDING = re.compile(r"\.(fit|tcx|gpx)(\.gz)?$", re.IGNORECASE)
_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
_FIXED = "cannot change in a saved run; to start afresh, run its settings instead."


Document: TypeAlias = Settings | Timeline | Results


def is_saved(source: str) -> bool:
    if Path(source).suffix.lower() == SUFFIX or is_report(Path(source)):
        return True
    return "\0" not in source and is_zipfile(source) and not is_recording(source)


def is_recording(source: str) -> bool:
    """By its name; or by that of a file in it, since a watch's export may be zipped."""
    names = [source]
    if source.lower().endswith(".zip"):
        with suppress(OSError, BadZipFile), ZipFile(source) as archive:
            names = archive.namelist()
    return any(_RECORDING.search(name) for name in names)


def open_source(
    source: str, values: Mapping[str, Any] | None = None, progress: Progress = silently
) -> Settings | Timeline:
    """What a run starts or goes on from, with other values at some dotted keys."""
    if not is_saved(source):
        return resolve(override(read_source(source), values or {}))
    timeline = open_run(Path(source), progress)
    return _changed(timeline, values) if values else timeline


def open_afresh(source: str, values: Mapping[str, Any]) -> Settings:
    """As `open_source`; but of a saved run, the settings that make it again."""
    if not is_saved(source):
        return resolve(override(read_source(source), values))
    return resolve(override(open_run(Path(source)).head.as_far_as_it_went.spelled_out(), values))


def open_as_experiment(
    source: str, values: Mapping[str, Any] | None = None, progress: Progress = silently
) -> Results:
    """An experiment to make or to finish. Any settings will do for one, even a saved run's."""
    if not is_saved(source):
        return _planned(read_source(source), values or {})
    if not holds(Path(source), "experiment"):
        data = concise(open_run(Path(source), progress).head.recipe)
        return _planned(data, values or {})
    results = open_experiment(Path(source), progress)
    if not values:
        return results
    return _planned(results.plan.source, values, results.plan.files)


def _planned(
    data: dict[str, Any], values: Mapping[str, Any], files: Files | None = None
) -> Results:
    plan = make_plan(override(data, values), files)
    for key in values.keys() & plan.design.vary.keys():
        cure = f'to give it other values, use --set "experiment.vary.{key}=[...]".'
        raise SettingError(key, f"is varied by the experiment; {cure}")
    return Results.of(plan)


def open_document(
    source: str, values: Mapping[str, Any] | None = None, progress: Progress = silently
) -> Document:
    """As a run or as an experiment, whichever it is."""
    if is_saved(source):
        is_experiment = holds(Path(source), "experiment")
    else:
        is_experiment = "experiment" in override(read_source(source), values or {})
    return (open_as_experiment if is_experiment else open_source)(source, values, progress)


def read_source(source: str) -> dict[str, Any]:
    """The plain settings in a file, or else in the example of that name."""
    path, name = Path(source), source.lower()
    if name in examples() and not path.is_file():
        return parse_settings(examples()[name].text)
    if (
        kind := "heart-rate-fit"
        if is_recording(source)
        else _PROBLEM_FILES.get(path.suffix.lower())
    ):
        return {"problem": {"kind": kind, "file": source}}
    if path.suffix.lower() in _TABLES:
        raise InputError(
            f"{path.name} is a table, not settings; choose a problem that takes one, such as "
            "regression, heart-rate-fit or a tour, and give it as that problem's file."
        )
    if not re.fullmatch(r"[\w-]{1,40}", source) or path.exists():
        return read_settings(path)
    raise InputError(f'"{source}" is neither a file nor an example; {suggest(name, examples())}')


def _changed(timeline: Timeline, values: Mapping[str, Any]) -> Timeline:
    """A saved run, with a change at its latest generation."""
    snapshot = timeline.head
    old = snapshot.settings.in_force(snapshot.number)
    for key, value in values.items():
        if key.split(".")[0] not in ("algorithm", "stop") and (key, value) != ("seed", old.seed):
            raise SettingError(key, _FIXED)
    data: dict[str, Any] = old.spelled_out() | {"by_hand": {}}
    new = resolve(override(data, {"algorithm.start": old.algorithm.start, **values}))
    if new.encoding != old.encoding:
        raise SettingError("algorithm.method", f"needs another encoding, which {_FIXED}")
    if new.algorithm.population != old.algorithm.population:
        raise SettingError("algorithm.population", _FIXED)
    old.check_change(new.algorithm)
    run = Run(snapshot)
    if new.algorithm != old.algorithm:
        run.change(new.algorithm)
    run.stop_at(new.stop)
    return timeline.having(run.snapshot())
