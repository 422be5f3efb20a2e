"""What a name or a path stands for: an example, a settings file or a saved run."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zipfile import is_zipfile

from engine.errors import InputError, SettingError, suggest
from engine.files.examples import examples
from engine.files.saved_run import SUFFIX, open_run
from engine.files.settings_file import parse_settings, read_settings
from engine.progress import Progress, silently
from engine.run import Run
from engine.settings import Settings, override, resolve
from engine.timeline import Timeline

_PROBLEM_FILES = {".tsp": "tsp", ".py": "python"}
_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
_FIXED = "cannot change in a saved run; to start afresh, run its settings instead."


def is_saved_run(source: str) -> bool:
    return Path(source).suffix.lower() == SUFFIX or is_zipfile(source)


def open_source(
    source: str, values: Mapping[str, Any] | None = None, progress: Progress = silently
) -> Settings | Timeline:
    """What a run starts or goes on from, with other values at some dotted keys."""
    if not is_saved_run(source):
        return resolve(override(read_source(source), values or {}))
    timeline = open_run(Path(source), progress)
    return _changed(timeline, values) if values else timeline


def read_source(source: str) -> dict[str, Any]:
    """The plain settings in a file, or else in the example of that name."""
    path, name = Path(source), source.lower()
    if name in examples() and not path.is_file():
        return parse_settings(examples()[name].text)
    if kind := _PROBLEM_FILES.get(path.suffix.lower()):
        return {"problem": {"kind": kind, "file": source}}
    if path.suffix.lower() in _TABLES:
        raise InputError(
            f"{path.name} is a table, not settings; choose a problem that takes one, such as the "
            "travelling salesman or the knapsack, and give it as that problem's file."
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
