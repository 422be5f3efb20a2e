"""What the commands `run` and `list` do."""

import json
import signal
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from textwrap import fill
from typing import Any, TypeAlias

from engine.errors import InputError
from engine.files.examples import examples, read_source
from engine.files.logs import write_individuals, write_log
from engine.files.settings_file import parse_assignment, write_settings
from engine.run import Run
from engine.settings import Algorithm, Settings, override, resolve
from engine.settings.models import METHODS
from engine.snapshot import Snapshot
from engine.wording import STOP_REASONS, describe_best, shorten

Writer: TypeAlias = Callable[[Snapshot, Path], None]

INTERRUPTED = 130


def load(source: str, assignments: Sequence[str] = (), seed: int | None = None) -> Settings:
    values = dict(map(parse_assignment, assignments))
    if seed is not None:
        values["seed"] = seed
    return resolve(override(read_source(source), values))


def data_writers(individuals: bool) -> dict[str, Writer]:
    writers: dict[str, Writer] = {
        "settings.toml": lambda snapshot, path: write_settings(snapshot.recipe, path),
        "log.csv": write_log,
    }
    return writers | {"individuals.csv": write_individuals} if individuals else writers


def run(settings: Settings, outputs: Mapping[Path, Writer], *, force: bool, as_json: bool) -> int:
    """Evolve, write the outputs and print the result. Returns the exit status."""
    _prepare(list(outputs), force)
    snapshot = _evolve(settings)
    print(json.dumps(snapshot.result(), allow_nan=False) if as_json else _summary(snapshot))
    for path, write in outputs.items():
        write(snapshot, path)
    return INTERRUPTED if snapshot.stop_reason == "interrupted" else 0


def catalogue() -> str:
    """The examples, and all that can fill each slot."""
    sections = {
        "Examples": {name: f"{e.title}. {e.description}" for name, e in examples().items()},
        "Methods (algorithm.method)": METHODS,
    }
    for prefix, table in (("", Settings), ("algorithm.", Algorithm)):
        for name, slot in table.parameters().items():
            if slot.kinds:
                sections[f"{slot.label} ({prefix}{name}.kind)"] = {
                    kind: each.help() + _takes(list(each.parameters()))
                    for kind, each in slot.kinds.items()
                }
    return "\n\n".join(
        "\n".join([heading, *(_entry(*entry) for entry in entries.items())])
        for heading, entries in sections.items()
    )


def _takes(names: list[str]) -> str:
    return f" Takes {', '.join(names)}." if names else ""


def _entry(name: str, text: str) -> str:
    return fill(text, 100, initial_indent=f"  {name:<22}", subsequent_indent=" " * 24)


def _prepare(paths: list[Path], force: bool) -> None:
    """Fail now, rather than after a long run."""
    for path in paths:
        try:
            if path.exists() and not force:
                raise InputError(f"{path} exists; choose another --out, or add --force.")
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            reason = str(error.strerror).lower()
            raise InputError(f"Cannot make the folder {path.parent}: {reason}.") from None


def _evolve(settings: Settings) -> Snapshot:
    from tqdm import tqdm

    current = Run(settings)
    bar = tqdm(
        total=settings.stop.generations, unit=" generations", delay=1, mininterval=0.5, leave=False
    )
    with bar, _interruptions() as interruptions:
        while not current.finished and not interruptions:
            current.advance()
            bar.update(current.number - bar.n)
    snapshot = current.snapshot()
    if current.finished:
        return snapshot
    return replace(snapshot, stop_reason="interrupted")


@contextmanager
def _interruptions() -> Iterator[list[Any]]:
    """Collects presses of Ctrl+C, so that the run ends between generations and is not lost."""
    presses: list[Any] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: presses.append(number))
    try:
        yield presses
    finally:
        signal.signal(signal.SIGINT, usual)


def _summary(snapshot: Snapshot) -> str:
    result = snapshot.result()
    invalid = f" ({result['invalid']:,} invalid)" if result["invalid"] else ""
    problem = snapshot.setup.problem
    return (
        f"{problem.direction.capitalize()} {shorten(problem.reading, 400)}\n"
        f"{describe_best(snapshot, digits=10, room=400)}\n"
        f"Generation {snapshot.number:,}, {result['evaluations']:,} evaluations{invalid}, "
        f"seed {result['seed']}, {snapshot.seconds:.2g} s. {STOP_REASONS[snapshot.stop_reason]}"
    )
