"""A run's best tree: as text, as Python, and put to work on another table."""

from math import isfinite
from pathlib import Path

from engine.files.sheets import write_csv, write_text
from engine.problems.classification import Classification
from engine.problems.supervised import Supervised
from engine.problems.trees import TreeProblem
from engine.snapshot import Snapshot
from engine.wording import counted, number


def scores(snapshot: Snapshot) -> list[str]:
    """How well the best tree does, if it is a model of a table: first on the test rows."""
    if not isinstance(problem := snapshot.setup.problem, Supervised):
        return []
    ours, theirs = problem.errors_of(snapshot.champion), problem.errors_of(None)
    metrics, lines = problem.metrics(snapshot.champion), []
    for part, prefix in (("test", "test"), ("training", "train")):
        if not len(problem.study.parts[part]):
            continue
        lead = f"On {counted(len(problem.study.parts[part]), f'{part} row')}"
        if isinstance(problem, Classification):
            always = f'always "{problem.baseline}"'
            right, usual = (f"{1 - each[part]:.1%}" for each in (ours, theirs))
            lines.append(f"{lead}: {right} right, against {usual} for {always}.")
        else:
            r2 = metrics[f"{prefix}_r2"]
            lines.append(
                f"{lead}: {problem.error_name} {number(ours[part], 3)}, against "
                f"{number(theirs[part], 3)} for a constant"
                + (f"; R² {number(r2, 4)}." if isfinite(r2) else ".")
            )
    if left_out := problem.study.left_out:
        lines.append(f"Left out for having no target: {counted(left_out, 'row')}.")
    return lines


def model_text(snapshot: Snapshot) -> str:
    listing = _problem(snapshot).listing(snapshot.champion)
    return "\n\n".join(filter(None, [listing, "\n".join(scores(snapshot))]))


def write_model(snapshot: Snapshot, path: Path) -> None:
    write_text(path, model_text(snapshot))


def write_python(snapshot: Snapshot, path: Path) -> None:
    write_text(path, _problem(snapshot).python(snapshot.champion).rstrip())


def write_predictions(snapshot: Snapshot, source: Path, path: Path) -> None:
    from engine.files.datasets import predictions

    problem = _problem(snapshot)
    assert isinstance(problem, Supervised)
    rows = predictions(problem, snapshot.champion, source)
    write_csv(path, rows, all(str(cell).isascii() for row in rows for cell in row))


def _problem(snapshot: Snapshot) -> TreeProblem:
    assert isinstance(snapshot.setup.problem, TreeProblem)
    return snapshot.setup.problem
