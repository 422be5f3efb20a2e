"""What the commands `run`, `verify` and `list` do."""

import json
import signal
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from textwrap import fill
from typing import Any, TypeAlias

from engine.analysis.verification import Finding, Verdict, verify
from engine.errors import InputError
from engine.files.examples import examples
from engine.files.logs import write_individuals, write_log
from engine.files.saved_run import open_run, save_run
from engine.files.settings_file import parse_assignment, write_settings
from engine.files.sources import open_source
from engine.problems.child import stop_children
from engine.progress import Progress, StoppedError, minding
from engine.run import Run
from engine.settings import Algorithm, Settings
from engine.settings.methods import METHODS
from engine.snapshot import Snapshot
from engine.timeline import Timeline
from engine.wording import STOP_REASONS, describe_best, shorten

Writer: TypeAlias = Callable[[Timeline, Path], None]

INTERRUPTED = 130


def load(
    source: str, assignments: Sequence[str] = (), seed: int | None = None
) -> Settings | Timeline:
    values = dict(map(parse_assignment, assignments))
    if seed is not None:
        values["seed"] = seed
    return open_source(source, values)


def data_writers(individuals: bool) -> dict[str, Writer]:
    writers: dict[str, Writer] = {
        "run.evo": save_run,
        "settings.toml": lambda timeline, path: write_settings(timeline.head.recipe, path),
        "log.csv": lambda timeline, path: write_log(timeline.head, path),
    }
    if individuals:
        writers["individuals.csv"] = lambda timeline, path: write_individuals(timeline.head, path)
    return writers


def run(
    start: Settings | Timeline, outputs: Mapping[Path, Writer], *, force: bool, as_json: bool
) -> int:
    """Evolve, write the outputs and print the result. Returns the exit status."""
    _prepare(list(outputs), force)
    if isinstance(start, Settings):
        for key in start.algorithm.ignored():
            why = "this survivor rule has none" if key == "elites" else "the rates adapt"
            print(f"evolectern: algorithm.{key} has no effect, as {why}.", file=sys.stderr)
        timeline = Timeline.of(_evolve(Run(start)))
    else:
        if start.head.stop_reason:
            _explain_finished(start.head)
        timeline = start.having(_evolve(Run(start.head)))
    snapshot = timeline.head
    try:
        print(json.dumps(snapshot.result(), allow_nan=False) if as_json else _summary(snapshot))
    finally:  # even if nobody is reading any more
        for path, write in outputs.items():
            write(timeline, path)
    return INTERRUPTED if snapshot.stop_reason == "interrupted" else 0


def check(paths: Sequence[Path], *, as_json: bool) -> int:
    """Verify saved runs, and go on past any that cannot be read. Returns the exit status."""
    reports, unreadable = [], False
    for path in paths:
        try:
            with _progress_bar(path.name) as progress:
                finding = verify(open_run(path), progress)
        except InputError as error:
            finding, unreadable = Finding(Verdict.CANNOT_CHECK, str(error).rstrip(".")), True
        reports.append(
            {"file": str(path), "verdict": str(finding.verdict), "reason": finding.reason}
        )
        if not as_json:
            print(f"{path}: {finding.verdict!s}: {finding.reason}.", flush=True)
    if as_json:
        print(json.dumps(reports))
    if any(report["verdict"] == str(Verdict.MISMATCH) for report in reports):
        return 1
    return 2 if unreadable else 0


def catalogue() -> str:
    """The examples, and all that can fill each slot."""
    sections = {
        "Examples": {name: f"{e.title}. {e.description}" for name, e in examples().items()},
        "Methods (algorithm.method)": {name: each.help() for name, each in METHODS.items()},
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


def _explain_finished(snapshot: Snapshot) -> None:
    further = f"stop={{generations={snapshot.number + 100}}}"
    print(
        f"evolectern: This run has met its stopping rule ({snapshot.stop_reason}); to go on, "
        f'add a later one, such as --set "{further}".',
        file=sys.stderr,
    )


def _evolve(current: Run) -> Snapshot:
    from tqdm import tqdm

    bar = tqdm(
        total=current.settings.stop.generations,
        initial=current.number,
        unit=" generations",
        delay=1,
        mininterval=0.5,
        leave=False,
    )
    with bar, _interruptions() as interruptions, minding(lambda: bool(interruptions)):
        while not current.finished and not interruptions:
            with suppress(StoppedError):
                current.advance()
            bar.update(current.number - bar.n)
    snapshot = current.snapshot()
    if current.finished:
        return snapshot
    return replace(snapshot, stop_reason="interrupted")


@contextmanager
def _progress_bar(label: str) -> Iterator[Progress]:
    from tqdm import tqdm

    def show(done: float) -> None:
        bar.update(max(0, round(100 * done) - bar.n))

    with tqdm(total=100, desc=label, unit="%", delay=1, leave=False) as bar:
        yield show


@contextmanager
def _interruptions() -> Iterator[list[Any]]:
    """Collects presses of Ctrl+C, so that the run ends between generations and is not lost."""
    presses: list[Any] = []

    def note(number: int, _: object) -> None:
        presses.append(number)
        stop_children()  # the user's own code may never return

    usual = signal.signal(signal.SIGINT, note)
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
