"""The running lab's own files: a fitted curve, and a programme to print."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from engine.errors import InputError
from engine.files.sheets import Sheet, write_csv, write_text
from engine.problems.base import Problem
from engine.problems.heart_rate import HeartRateFit
from engine.problems.programme import NOT_ADVICE, Programme
from engine.running.recording import HEADER
from engine.snapshot import Snapshot
from engine.wording import number

Writer: TypeAlias = Callable[[Snapshot, Path], None]


def parameter_sheet(fit: HeartRateFit, solution: Any) -> Sheet:
    rows = [
        [name, number(value, 4), quantity.unit, quantity.remark(value)]
        for (name, quantity), value in zip(fit.heart.quantities.items(), solution, strict=True)
    ]
    notes = [*fit.scores(solution), *fit.cautions(solution)]
    return Sheet(fit.title, ["", "Value", "Unit", "Meaning"], rows, frozenset({0, 2, 3}), notes)


def plan_sheet(programme: Programme, solution: Any) -> Sheet:
    """With speeds as a treadmill takes them, and what follows from those."""
    if flaw := programme.flaw(solution):
        raise InputError(" ".join([f"{flaw}.", *programme.cautions(solution)[:1]]))
    plan = programme.rounded(solution)
    ends = np.interp(np.arange(len(plan)) + 1, programme.minutes, programme.course(plan))
    rows = [
        [str(minute), f"{speed:.1f}", f"{rate:.0f}", f"{distance:.2f}"]
        for minute, (speed, rate, distance) in enumerate(
            zip(plan, ends, plan.cumsum() / 60, strict=True), 1
        )
    ]
    headings = ["Minute", "Speed (km/h)", "End (bpm)", "Total (km)"]
    notes = [programme.aim, *programme.scores(plan), *programme.cautions(plan), NOT_ADVICE]
    return Sheet(programme.title, headings, rows, frozenset(), notes)


def result_sheet(snapshot: Snapshot) -> Sheet:
    problem: Any = snapshot.setup.problem
    make = plan_sheet if isinstance(problem, Programme) else parameter_sheet
    return make(problem, snapshot.solution)


def writers(problem: Problem) -> dict[str, Writer]:
    """By the names of their files."""
    if isinstance(problem, HeartRateFit):
        return {"fit.csv": _write_fit, "fit.md": _write_result, "programme.toml": _write_sequel}
    if isinstance(problem, Programme):
        return {"programme.csv": _write_plan, "programme.md": _write_result}
    return {}


def _write_result(snapshot: Snapshot, path: Path) -> None:
    write_text(path, result_sheet(snapshot).as_markdown())


def _write_plan(snapshot: Snapshot, path: Path) -> None:
    sheet = result_sheet(snapshot)
    write_csv(path, [sheet.headings, *sheet.rows])


def _write_fit(snapshot: Snapshot, path: Path) -> None:
    fit: Any = snapshot.setup.problem
    (times, rates), residuals = fit.run.readings, fit.course(snapshot.solution)
    speeds = fit.run.speed[np.isfinite(fit.run.heart_rate)]
    columns = np.column_stack((times, speeds, rates, rates - residuals, residuals)).round(3)
    rows = ([*row, int(place >= fit.trained)] for place, row in enumerate(columns.tolist()))
    write_csv(path, [[*HEADER.split(","), "predicted (bpm)", "residual (bpm)", "held out"], *rows])


def _write_sequel(snapshot: Snapshot, path: Path) -> None:
    import tomli_w

    fit: Any = snapshot.setup.problem
    text = tomli_w.dumps({"problem": Programme.after(fit, snapshot.solution)})
    own = "[problem]\n# Give these two, without the # before them.\n# age = 16\n# rest = 70\n"
    write_text(path, text.replace("[problem]\n", own).rstrip())
