"""A run's best tree: as text, as Python, and put to work on another table."""

from pathlib import Path

from engine.files.sheets import write_csv, write_text
from engine.problems.supervised import Supervised
from engine.problems.trees import TreeProblem
from engine.snapshot import Snapshot


def model_text(snapshot: Snapshot) -> str:
    problem, tree = _problem(snapshot), snapshot.champion
    return "\n\n".join(filter(None, [problem.listing(tree), "\n".join(problem.scores(tree))]))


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
