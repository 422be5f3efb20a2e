"""An exercise is the first generation of a real run, if that is fair and has something to teach."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Annotated, NamedTuple, Self

import numpy as np
from pydantic import model_validator

from engine.analysis.walkthrough import Group, Phase, Walkthrough
from engine.encodings import bits
from engine.errors import SettingError
from engine.evolution import Evolution
from engine.parameters import Parameter, Table
from engine.population import Population
from engine.run import Run
from engine.settings import Settings
from engine.worksheets.formats import (
    CROSSOVER_PROBABILITY,
    FORMATS,
    PROBLEMS,
    TEXTBOOK,
    Format,
    UnknownCodeError,
    read_code,
)
from engine.worksheets.rounding import FEWEST_PLACES, PLACES, are_clear, rounded, running

MOST_FLIPS = 3  # for one child, so that no sheet is much more work than another
_BATCH = 64  # seeds that are tried at once


class Individuals(NamedTuple):
    chromosomes: list[str]
    xs: list[int]  # empty if the problem has none
    fitness: list[int]


@dataclass(frozen=True)
class Exercise:
    """Individuals and loci count from 1, as on the sheet."""

    format: Format
    seed: int
    old: Individuals
    shares: list[float]
    spins: list[float]
    selected: list[int]
    coins: list[float]
    cuts: list[int]  # for every pair, crossed or not
    crossed: list[str]
    flips: list[list[int]]
    new: Individuals

    @property
    def code(self) -> str:
        return self.format.code(self.seed)

    @property
    def settings(self) -> Settings:
        return self.format.settings.model_copy(update={"seed": self.seed})

    @property
    def parents(self) -> list[str]:
        return [self.old.chromosomes[number - 1] for number in self.selected]


class Sheets(Table):
    """What to print for a class."""

    students: Annotated[
        int, Parameter("Students", "How many sheets, each with a seed of its own.", 1, 200)
    ] = 30
    problem: Annotated[str, Parameter("Problem", "What the fitness is.", options=PROBLEMS)] = (
        "onemax"
    )
    population: Annotated[
        int | None,
        Parameter(
            "Population",
            "How many individuals are on a sheet.",
            shape="4, 6 or 8",
            blank="6 for MAXONE, 4 for x²",
        ),
    ] = None
    seed: Annotated[
        int, Parameter("Seed", "The same seed gives the same set of sheets.", 0, 2**63 - 1)
    ] = 1

    @property
    def format(self) -> Format:
        wanted = self.problem, self.population
        if self.population is None:
            return TEXTBOOK[self.problem]
        return next(each for each in FORMATS.values() if (each.problem, each.population) == wanted)

    def exercises(self) -> list[Exercise]:
        """A larger class has the same ones first."""
        return list(islice(exercises(self.format, self.seed), self.students))

    @model_validator(mode="after")
    def _check_population(self) -> Self:
        if self.population not in (None, *(each.population for each in FORMATS.values())):
            expected = self.parameters()["population"].expects
            raise SettingError("population", f"must be {expected}, not {self.population}.")
        return self


def exercises(format: Format, seed: int) -> Iterator[Exercise]:
    """Thousands, all different."""
    seeds = format.shuffled_seeds(seed)
    while batch := list(islice(seeds, _BATCH)):
        yield from _suitable(format, batch)


def from_code(code: str) -> Exercise:
    format, seed = read_code(code)
    for exercise in _suitable(format, [seed]):
        return exercise
    raise UnknownCodeError


def _suitable(format: Format, seeds: Sequence[int]) -> Iterator[Exercise]:
    evolution = Evolution(format.settings, seeds)
    [founders] = evolution.stretch(Population(), 0, 1)
    [bred] = evolution.stretch(founders.population, 1, 1)
    batch = Walkthrough.of(Run(format.settings).snapshot(), bred)
    for place, seed in enumerate(seeds):
        walk = replace(batch, island=place)  # to a walkthrough, each run of a batch is an island
        if _is_fair(walk) and _teaches(exercise := _read(walk, format, seed)):
            yield exercise


def _is_fair(walk: Walkthrough) -> bool:
    """Whether the numbers as printed decide everything, however the student rounds."""
    spins, shares = walk.selection_draw.spins, walk.shares.tolist()
    return (
        bool(walk.old.fitness.any())
        and all(are_clear(spins, running([0, *shares], n)) for n in (FEWEST_PLACES, PLACES))
        and are_clear(walk.crossover_draw.coins, rounded([CROSSOVER_PROBABILITY, 1], PLACES))
    )


def _teaches(exercise: Exercise) -> bool:
    """Crossover makes something new and a bit flips. Given three pairs, one is only copied."""
    return (
        not {*exercise.crossed} <= {*exercise.parents}
        and 0 < max(map(len, exercise.flips)) <= MOST_FLIPS
        and (len(exercise.coins) < 3 or max(exercise.coins) > CROSSOVER_PROBABILITY)
    )


def _read(walk: Walkthrough, format: Format, seed: int) -> Exercise:
    def individuals(group: Group) -> Individuals:
        xs = walk.setup.genome.decode(group.genes)[:, 0] if format.has_x else np.empty(0)
        wholes = (np.rint(each).astype(int).tolist() for each in (xs, group.fitness))
        return Individuals(bits.as_text(group.genes, format.length), *wholes)

    flipped = bits.unpack(walk.changes[Phase.MUTATE].masks, format.length)
    return Exercise(
        format,
        seed,
        old=individuals(walk.old),
        shares=walk.shares.tolist(),
        spins=walk.selection_draw.spins.tolist(),
        selected=(walk.parents + 1).tolist(),
        coins=walk.crossover_draw.coins.tolist(),
        cuts=walk.crossover_draw.cuts[:, 0].tolist(),
        crossed=bits.as_text(walk.crossed.genes, format.length),
        flips=[(np.flatnonzero(mask) + 1).tolist() for mask in flipped],
        new=individuals(walk.new),
    )
