"""How the trees of a run grew, and how well the best did on rows that it never saw."""

from dataclasses import dataclass

import numpy as np

from engine.population import Array
from engine.problems.supervised import Supervised
from engine.progress import Progress, silently
from engine.snapshot import Snapshot

_POINTS = 300


@dataclass(frozen=True)
class Growth:
    numbers: Array  # of the generations that were looked at
    sizes: Array  # (generations, 3): the best's, the mean and the largest
    errors: Array  # (generations, 2): the best's on the training and on the test rows
    known: dict[bytes, list[float]]  # the errors of the trees that have been met


def growth(
    snapshot: Snapshot, earlier: Growth | None = None, progress: Progress = silently
) -> Growth:
    """From the populations that the history holds, so that nothing is made again."""
    problem, history = snapshot.setup.problem, snapshot.history
    step = history.stride * (1 + history.kept // _POINTS)
    numbers, known = (
        [*range(0, snapshot.number, step), snapshot.number],
        dict(earlier.known if earlier else {}),
    )
    sizes, errors = [], []
    for number in numbers:
        progress(number / (snapshot.number + 1))
        kept = history.checkpoint(number) if number < snapshot.number else None
        population = kept.population if kept else snapshot.latest.population
        best, counts = population.score[0].argmax(), np.count_nonzero(population.genes[0], axis=1)
        sizes.append((counts[best], counts.mean(), counts.max()))
        tree = population.genes[0, best]
        if isinstance(problem, Supervised) and tree.tobytes() not in known:
            known[tree.tobytes()] = list(problem.errors_of(tree).values())
        errors.append(known.get(tree.tobytes(), [np.nan] * 2))
    return Growth(np.array(numbers), np.array(sizes), np.array(errors), known)
