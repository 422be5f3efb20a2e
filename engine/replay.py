"""Making past generations again, with the full record of what each stage did."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.evolution import Era, Evolution, next_generation
from engine.history import Checkpoint, History
from engine.operators.evaluation import Evaluate, Recorded, Reevaluate
from engine.operators.stage import Draws, Generation
from engine.population import Population
from engine.progress import Progress, part, silently
from engine.settings import Settings

_BLOCK_BYTES = 8_000_000  # of checkpoints; the full records of as many take some six times that


class Stretch(NamedTuple):
    """Consecutive generations of one era."""

    first: int
    era: Era
    generations: list[Generation]


class Replay:
    """Wherever the history holds a generation, that has the last word.

    Another computer may round a fitness differently, and a run can turn on the last digit.
    """

    def __init__(self, settings: Settings, history: History) -> None:
        self._evolution, self._history = Evolution(settings, [settings.seed]), history

    def stretches(self, first: int, last: int, progress: Progress = silently) -> Iterator[Stretch]:
        """All the generations from the checkpoint before `first`, up to `last`."""
        start = first - 1 - (first - 1) % self._history.stride if first else -1
        checkpoint = self._history.checkpoint(start) if first else None
        population = checkpoint.population if checkpoint else Population()
        number = start + 1
        while number <= last:
            progress((number - start - 1) / (last - start))
            stretch = Stretch(number, self._evolution.era(number), [])
            with np.errstate(all="ignore"):
                for draws in self._evolution.draws(number, last + 1 - number):
                    checkpoint = self._history.checkpoint(number)
                    stretch.generations.append(
                        _again(population, stretch.era, draws, number, checkpoint)
                    )
                    number, population = number + 1, stretch.generations[-1].population
            yield stretch

    def forwards(
        self, first: int, last: int, progress: Progress = silently
    ) -> Iterator[Generation]:
        for stretch in self.stretches(first, last, progress):
            yield from stretch.generations[max(0, first - stretch.first) :]

    def one(self, number: int, progress: Progress = silently) -> Generation:
        return next(self.forwards(number, number, progress))

    def backwards(self, last: int, progress: Progress) -> Iterator[tuple[int, Generation]]:
        """From `last` down to the founders, each with its number."""
        block = max(1, min(256, _BLOCK_BYTES // self._history.bytes_each))
        for end in range(last, -1, -block):
            first, done = max(0, end + 1 - block), 1 - (end + 1) / (last + 1)
            made = self.forwards(first, end, part(progress, done, block / (last + block)))
            yield from reversed(list(enumerate(made, first)))


def _again(
    previous: Population, era: Era, draws: Draws, number: int, kept: Checkpoint | None
) -> Generation:
    if kept is None:
        return next_generation(previous, era.stages, draws, era.island, number)
    scores = {Evaluate: kept.brood[:, : era.setup.brood], Reevaluate: kept.population.score}
    draws = tuple(
        Recorded(scores[type(stage)], draw) if type(stage) in scores else draw
        for stage, draw in zip(era.stages, draws, strict=True)
    )
    generation = next_generation(previous, era.stages, draws, era.island, number)
    ours, theirs = generation.population, kept.population
    if any(ours[name].tobytes() != theirs[name].tobytes() for name in ours):
        generation.rounded = (
            np.array_equal(ours.score, theirs.score)
            and era.setup.genome.alike(ours.genes, theirs.genes)
            and np.allclose(ours.get("steps", 0), theirs.get("steps", 0), rtol=1e-12, atol=0)
        )
        generation.missed = not generation.rounded
    generation.population = kept.population
    return generation
