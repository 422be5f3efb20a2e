"""The command `run`."""

import json
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeAlias

from engine.commands.terminal import INTERRUPTED, interruptions, prepare
from engine.cover import Cover
from engine.errors import InputError
from engine.files import running
from engine.files.datasets import absent_inputs
from engine.files.logs import write_individuals, write_log
from engine.files.models import write_model, write_predictions, write_python
from engine.files.saved_run import save_run
from engine.files.settings_file import write_settings
from engine.problems.base import Problem
from engine.problems.programme import NOT_ADVICE, Programme
from engine.problems.supervised import Supervised
from engine.problems.trees import TreeProblem
from engine.progress import StoppedError, minding
from engine.run import Run
from engine.settings import Settings
from engine.snapshot import Snapshot
from engine.timeline import Timeline
from engine.wording import STOP_REASONS, describe_best, shorten

Writer: TypeAlias = Callable[[Timeline, Path], None]


def data_writers(problem: Problem, individuals: bool, predict: Path | None) -> dict[str, Writer]:
    writers: dict[str, Writer] = {
        "run.evo": save_run,
        "settings.toml": lambda timeline, path: write_settings(timeline.head.recipe, path),
        "log.csv": lambda timeline, path: write_log(timeline.head, path),
    }
    if individuals:
        writers["individuals.csv"] = lambda timeline, path: write_individuals(timeline.head, path)
    if isinstance(problem, TreeProblem):
        writers["model.txt"] = lambda timeline, path: write_model(timeline.head, path)
        writers["model.py"] = lambda timeline, path: write_python(timeline.head, path)
    for name, write in running.writers(problem).items():
        writers[name] = partial(_unless_flawed, write)
    if predict:
        if not isinstance(problem, Supervised):
            raise InputError("--predict is for regression and classification; leave it out.")
        if absent := absent_inputs(problem, predict):
            print(
                f"evolectern: {predict} lacks {shorten(', '.join(absent), 200)}; there will be "
                "predictions only if the best tree can do without.",
                file=sys.stderr,
            )
        writers["predictions.csv"] = lambda t, path: write_predictions(t.head, predict, path)
    return writers


def _unless_flawed(write: running.Writer, timeline: Timeline, path: Path) -> None:
    if timeline.head.flaw:
        path.unlink(missing_ok=True)  # with --force, an older plan would pass for this run's
    else:
        write(timeline.head, path)


def run(
    start: Settings | Timeline,
    outputs: Mapping[Path, Writer],
    cover: Cover,
    *,
    force: bool,
    as_json: bool,
) -> int:
    """Evolve, write the outputs and print the result. Returns the exit status."""
    prepare(list(outputs), force)
    if isinstance(start, Settings):
        for key in start.algorithm.ignored():
            why = "this survivor rule has none" if key == "elites" else "the rates adapt"
            print(f"evolectern: algorithm.{key} has no effect, as {why}.", file=sys.stderr)
        timeline = Timeline.of(_evolve(Run(start)))
    else:
        if start.head.stop_reason:
            _explain_finished(start.head)
        timeline = start.having(_evolve(Run(start.head)))
    snapshot, timeline = timeline.head, replace(timeline, cover=cover)
    try:
        print(json.dumps(snapshot.result(), allow_nan=False) if as_json else _summary(snapshot))
    finally:  # even if nobody is reading any more
        for path, write in outputs.items():
            write(timeline, path)
    return INTERRUPTED if snapshot.stop_reason == "interrupted" else 0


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
    with bar, interruptions() as presses, minding(lambda: bool(presses)):
        while not current.finished and not presses:
            with suppress(StoppedError):
                current.advance()
            bar.update(current.number - bar.n)
    snapshot = current.snapshot()
    if current.finished:
        return snapshot
    return replace(snapshot, stop_reason="interrupted")


def _summary(snapshot: Snapshot) -> str:
    result = snapshot.result()
    invalid = f" ({result['invalid']:,} invalid)" if result["invalid"] else ""
    problem, solution = snapshot.setup.problem, snapshot.solution
    remarks = problem.scores(solution)
    remarks += [*problem.cautions(solution), *[NOT_ADVICE] * isinstance(problem, Programme)]
    return (
        f"{problem.direction.capitalize()} {shorten(problem.reading, 400)}\n"
        f"{describe_best(snapshot, digits=10, room=400)}\n"
        + "".join(f"{line}\n" for line in remarks)
        + f"Generation {snapshot.number:,}, {result['evaluations']:,} evaluations{invalid}, "
        f"seed {result['seed']}, {snapshot.seconds:.2g} s. {STOP_REASONS[snapshot.stop_reason]}"
    )
