"""The generation loop. Every method is a list of stages that this one loop runs."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import compress, repeat
from typing import Any

import numpy as np

from engine import limits
from engine.dice import Dice, Stream
from engine.operators.stage import Draws, Generation, Setup, Stage
from engine.population import Array, Population
from engine.settings import Settings

# The most that is drawn ahead: more would only push the work out of the processor's cache.
_STRETCH_GENERATIONS = 256
_STRETCH_NUMBERS = 2**20


def next_generation(
    population: Population, stages: Sequence[Stage], draws: Draws, setup: Setup, number: int = 1
) -> Generation:
    """Usually: choose parents, cross them, mutate the children, evaluate them, choose survivors.

    All the chance is in `draws`, a record for each stage, so they can as well be given by hand.
    """
    generation = Generation(population, draws, setup, number)
    for stage, draw in zip(stages, draws, strict=True):
        stage.apply(generation, draw, setup)
    return generation


@dataclass
class Era:
    """Consecutive generations that are all made by the same stages."""

    numbers: range
    stages: Sequence[Stage]
    setup: Setup
    start: Counter[str]  # how far into each stream its first generation is
    appetite: Counter[str] = field(init=False)  # how many uniforms a generation takes from each
    island: Setup = field(init=False)  # what its stages work on

    def __post_init__(self) -> None:
        self.appetite, self.island = Counter(), self.setup.island
        for stage in self.stages:
            counting = Dice()
            stage.draw(counting, self.island)
            self.appetite[stage.stream] += counting.used * self.setup.islands

    def position(self, number: int) -> Counter[str]:
        """How far into each stream a generation starts."""
        made = number - self.numbers.start
        return self.start + Counter({name: made * each for name, each in self.appetite.items()})


class Evolution:
    """Makes any generation from the one before it, for a batch of runs that differ in seed."""

    def __init__(self, settings: Settings, seeds: Sequence[int]) -> None:
        if settings.problem.is_seeded:  # each run then has a problem of its own, and no company
            (seed,) = seeds
            settings = settings.model_copy(update={"seed": seed})
        self._seeds = seeds
        self._streams: dict[str, Stream] = {}
        self._eras = _eras(settings)
        self._by_hand = settings.by_hand

    def era(self, number: int) -> Era:
        return self._eras[bisect_right(self._eras, number, key=lambda era: era.numbers.start) - 1]

    def narrow(self, staying: Array) -> None:
        """Go on with just those of the runs that are marked true."""
        self._seeds = list(compress(self._seeds, staying))
        for stream in self._streams.values():
            stream.narrow(staying)

    def stretch(self, population: Population, number: int, most: int) -> list[Generation]:
        """Generation `number`, made from `population`, and those after it: from 1 to `most`."""
        era, generations = self.era(number), []
        with np.errstate(all="ignore"):  # a fitness of NaN is no error: it ranks last
            for at, draws in enumerate(self.draws(number, most), number):
                generations.append(next_generation(population, era.stages, draws, era.island, at))
                population = generations[-1].population
        return generations

    def draws(self, number: int, most: int) -> list[Draws]:
        """Every stage's record for each of 1 to `most` generations, all of one era.

        Drawing for many generations at once saves most of numpy's cost per call.
        """
        era = self.era(number)
        setup = era.setup
        numbers = era.appetite.total() + setup.litter * 4 * setup.genome.width
        room = min(_STRETCH_GENERATIONS, _STRETCH_NUMBERS // (numbers * len(self._seeds)))
        count = max(1, min(most, room, era.numbers.stop - number))
        dice = {
            name: Dice(np.empty((count, len(self._seeds) * setup.islands, 0)))
            for name in era.appetite
        }
        for name, each in era.appetite.items():
            if each:
                uniforms = self._stream(name).read(era.position(number)[name], count, each)
                dice[name] = Dice(uniforms.reshape(count, -1, each // setup.islands))
        records = [stage.draw(dice[stage.stream], era.island) for stage in era.stages]
        draws = list(zip(*(_by_generation(record, count) for record in records), strict=True))
        if number <= 1:
            draws[0] = tuple(map(partial(self._overruled, setup), era.stages, draws[0]))
        return draws

    def _overruled(self, setup: Setup, stage: Stage, drawn: Any) -> Any:
        """What was given by hand, for every run, or else what was drawn."""
        if (given := self._by_hand.record(stage, setup)) is None:
            return drawn
        return type(given)(*(array.repeat(len(self._seeds), axis=0) for array in given))

    def _stream(self, name: str) -> Stream:
        if name not in self._streams:
            self._streams[name] = Stream(name, self._seeds)
        return self._streams[name]


def _by_generation(record: Any, count: int) -> Iterator[Any]:
    """A record of arrays (generations, ...) as a record for each generation."""
    return map(type(record), *record) if record else repeat(record, count)


def _eras(settings: Settings) -> list[Era]:
    setup = settings.setup(settings.algorithm)
    founders = replace(setup, brood=setup.size, kept=0, islands=1)
    eras = [Era(range(1), settings.algorithm.founding(), founders, Counter())]
    ends = [change.generation + 1 for change in settings.changes] + [limits.GENERATIONS + 1]
    for algorithm, end in zip(settings.algorithms, ends, strict=True):
        start = eras[-1].numbers.stop
        position, setup = eras[-1].position(start), algorithm.setup(setup.problem, setup.genome)
        eras.append(Era(range(start, end), algorithm.stages(setup), setup, position))
    return eras
