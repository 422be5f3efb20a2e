"""A first population, and the luck of the first generation, given as in a worked example."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import field_validator

from engine.encodings import bits
from engine.errors import SettingError
from engine.operators.crossover import Crossover, Exchanges, OnePoint
from engine.operators.founding import Found, Founders
from engine.operators.mutation import Flipping, Flips, Mutation
from engine.operators.selection import Ranking, Roulette, Selection
from engine.operators.shuffles import Order, PartiallyMapped, Segments
from engine.operators.stage import Setup, Stage
from engine.operators.wheel import Spins
from engine.parameters import Parameter, Table
from engine.population import Array
from engine.settings.algorithm import Algorithm


class ByHand(Table):
    """The founders, and the choices that make generation 1. Whatever is left out is random."""

    population: Annotated[
        tuple[str, ...] | None,
        Parameter(
            "Population",
            "The chromosomes of generation 0.",
            blank="random",
            shape='a list of chromosomes in quotes, such as ["0110", "1100"] or ["2 3 1", "1 3 2"]',
        ),
    ] = None
    draws: Annotated[
        tuple[float, ...] | None,
        Parameter(
            "Draws",
            "Where the wheel stops for each parent, from 0 to 1.",
            blank="random",
            shape="a list of numbers, such as [0.1, 0.46]",
        ),
    ] = None
    cuts: Annotated[
        tuple[tuple[int, ...], ...] | None,
        Parameter(
            "Cuts",
            "For each pair, the loci after which it is cut; none if it is not crossed.",
            blank="random",
            shape="a list for each pair, such as [[2], [], [5]]",
        ),
    ] = None
    flips: Annotated[
        tuple[tuple[int, ...], ...] | None,
        Parameter(
            "Flips",
            "For each child, the loci that mutate.",
            blank="random",
            shape="a list for each child, such as [[6], [5, 10], []]",
        ),
    ] = None

    @field_validator("cuts", "flips", mode="before")
    @classmethod
    def _allow_lone_loci(cls, lists: Any) -> Any:
        """[2, 0, 5] stands for [[2], [], [5]]."""
        if not isinstance(lists, list):
            return lists
        return [[each] * bool(each) if isinstance(each, int) else each for each in lists]

    def record(self, stage: Stage, setup: Setup) -> Any:
        """A stage's choices for one run, if they are given. SettingError, if they do not fit."""
        match stage:
            case Found() if self.population is not None:
                return _founders(self.population, setup)
            case Selection() if self.draws is not None:
                return _spins(self.draws, stage, setup)
            case Order() | PartiallyMapped() if self.cuts is not None:
                return _segments(self.cuts, setup)
            case Crossover() if self.cuts is not None:
                return _exchanges(self.cuts, stage, setup)
            case Mutation() if self.flips is not None:
                return _flips(self.flips, setup)
        return None

    def misfits(self, algorithm: Algorithm, setup: Setup) -> dict[str, SettingError]:
        """The parts that do not fit an algorithm, each with the reason."""
        misfits = {}
        stages = (Found(), algorithm.selection, algorithm.crossover, algorithm.mutation)
        for part, stage in zip(self.parameters(), stages, strict=True):
            try:
                if getattr(self, part) is not None:
                    _check_plain(part, algorithm, setup)
                    self.record(stage, setup)
            except SettingError as error:
                misfits[part] = error.inside(f"by_hand.{part}")
        return misfits

    def note(self, setup: Setup) -> str:
        return "By hand: " + ", ".join(self.as_dict()) if self.as_dict() else ""


def _founders(strings: Sequence[str], setup: Setup) -> Founders:
    _count(strings, setup.size, "individual")
    genome, chromosomes = setup.genome, []
    for place, string in enumerate(strings, 1):
        try:
            alleles = genome.read(string)
        except ValueError as error:
            raise SettingError("", f"must hold {error}, but individual {place} does not.") from None
        if len(alleles) != genome.length:
            raise SettingError(
                "",
                f"must have {genome.length} {genome.noun}s in each, but individual {place} has "
                f"{len(alleles)}.",
            )
        chromosomes.append(genome.from_alleles(alleles))
        if not genome.admits(chromosomes[-1]):
            raise SettingError(
                "", f"has a value in individual {place} that is out of range, or repeated."
            )
    return Founders(np.array([chromosomes]))


def _check_plain(part: str, algorithm: Algorithm, setup: Setup) -> None:
    if part == "population" and setup.genome.encoding == "tree":
        raise SettingError("", "cannot be given for trees; leave it out.")
    if part != "population" and setup.islands > 1:
        raise SettingError("", "cannot be given with islands; leave one or the other out.")
    if part in ("cuts", "flips") and algorithm.adapts:
        raise SettingError("", "need fixed rates; choose those, or give none.")
    if part == "flips" and not isinstance(algorithm.mutation, Flipping):
        raise SettingError("", "need a mutation that flips bits; choose one, or give none.")


def _spins(draws: Sequence[float], selection: Selection, setup: Setup) -> Spins:
    if not isinstance(selection, Roulette | Ranking):
        raise SettingError("", "need a wheel; choose roulette or rank selection, or give none.")
    _count(draws, 2 * setup.pairs, "parent")
    if wrong := [draw for draw in draws if not 0 <= draw <= 1]:
        raise SettingError("", f"must be from 0 to 1, not {wrong[0]:g}.")
    return Spins(np.array([draws], float))


def _exchanges(cuts: Sequence[Sequence[int]], crossover: Crossover, setup: Setup) -> Exchanges:
    if not isinstance(crossover, OnePoint):
        raise SettingError("", "need a crossover that cuts; choose one, or give none.")
    _count(cuts, setup.pairs, "pair")
    _check_loci(cuts, setup.genome.length - 1, "pair")
    points = crossover.cut_count()
    for pair, loci in enumerate(cuts, 1):
        if len(loci) not in (0, points):
            raise SettingError(
                "", f"must be {points} or none for each pair, but pair {pair} has {len(loci)}."
            )
    coins = _sure_coins(cuts)
    return crossover.cut_at(coins, np.array([[loci or [0] * points for loci in cuts]]), setup)


def _segments(cuts: Sequence[Sequence[int]], setup: Setup) -> Segments:
    _count(cuts, setup.pairs, "pair")
    length = setup.genome.length
    for pair, loci in enumerate(cuts, 1):
        if loci and not (len(loci) == 2 and 0 <= loci[0] < loci[1] <= length):
            raise SettingError(
                "",
                f"must be two rising loci from 0 to {length}, or none, but pair {pair}'s are not.",
            )
    return Segments(_sure_coins(cuts), np.array([[loci or (0, length) for loci in cuts]]))


def _sure_coins(cuts: Sequence[Sequence[int]]) -> Array:
    """No coin was tossed, so these fall the right way whatever the probability."""
    return np.array([[-np.inf if loci else np.inf for loci in cuts]])


def _flips(flips: Sequence[Sequence[int]], setup: Setup) -> Flips:
    _count(flips, setup.brood, "child")
    _check_loci(flips, setup.genome.length, "child")
    children = np.arange(setup.brood).repeat([len(loci) for loci in flips])
    loci = np.array([locus - 1 for each in flips for locus in each], np.intp)
    return Flips(bits.marks((1, setup.brood), setup.genome.length, children, loci))


def _count(entries: Sequence[Any], wanted: int, owner: str) -> None:
    if len(entries) != wanted:
        raise SettingError(
            "", f"must have an entry for each {owner}, which makes {wanted}, not {len(entries)}."
        )


def _check_loci(lists: Sequence[Sequence[int]], last: int, owner: str) -> None:
    for place, loci in enumerate(lists, 1):
        if len(set(loci)) < len(loci):
            raise SettingError("", f"name a locus twice for {owner} {place}; give it once.")
        if wrong := [locus for locus in loci if not 1 <= locus <= last]:
            raise SettingError("", f"must be from 1 to {last}, but {owner} {place} has {wrong[0]}.")
