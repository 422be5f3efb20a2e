"""An exercise set out as columns and rules, which the sheet, the key and practice all share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from engine.wording import name_loci
from engine.worksheets.blanks import Bits, Blank, Share
from engine.worksheets.exercise import Exercise, Individuals
from engine.worksheets.formats import CROSSOVER_PROBABILITY, MUTATION_RATE
from engine.worksheets.rounding import (
    DRAW_PLACES,
    FEWEST_PLACES,
    PLACES,
    Span,
    rounded,
    running,
    written,
)

LOCI = "Loci count from 1, at the left."


@dataclass(frozen=True)
class Column:
    heading: str
    texts: Sequence[str]  # for each individual, or else for each pair
    blanks: Sequence[Blank] = ()  # if the student works it out; one more than the texts is a total
    loci: int = 0  # if it holds chromosomes

    @property
    def total(self) -> str:
        return self.blanks[-1].answer if len(self.blanks) > len(self.texts) else ""


class Stage(NamedTuple):
    title: str
    rule: str
    known: list[Column]  # given, or found at an earlier stage
    asked: list[Column]
    aside: int = 0  # how many of the known columns are a table of their own, to look things up in


class Stages(NamedTuple):
    evaluate: Stage
    select: Stage
    cross: Stage
    mutate: Stage
    evaluate_again: Stage

    @classmethod
    def of(cls, exercise: Exercise) -> "Stages":
        evaluate, cross = _evaluate(exercise), _cross(exercise)
        mutate = _mutate(exercise, cross.asked[0])
        again = Stage(
            "Evaluate again",
            "The mutated children are the next generation. Find their fitness, and its total.",
            [_numbers("Child", exercise), mutate.asked[0]],
            _fitness(exercise.new, "child"),
        )
        return cls(evaluate, _select(exercise, evaluate.asked[-1]), cross, mutate, again)


def _evaluate(exercise: Exercise) -> Stage:
    old, shares = exercise.old, exercise.shares
    fitness = "The fitness is the number of ones."
    if old.xs:
        fitness = "The bits are x in binary, highest first. The fitness is x²."
    return Stage(
        "Evaluate",
        f"{fitness} A share is the fitness divided by the total fitness. A running total is the "
        f"sum of the shares down to that row. Give both to {PLACES} decimals.",
        [_numbers("Individual", exercise), _chromosomes("Chromosome", old.chromosomes)],
        [
            *_fitness(old, "individual"),
            _shares("Share", shares, partial(rounded, shares), "Divide its fitness by the total."),
            _shares(
                "Running total",
                np.cumsum(shares),
                partial(running, shares),
                "Add its share to the shares of all the rows above it.",
            ),
        ],
    )


def _select(exercise: Exercise, totals: Column) -> Stage:
    spins = _draws("Spin", exercise.spins)
    blanks = [
        Blank(
            f"The individual for parent {number}",
            str(chosen),
            f"Go down the running totals to the first that is at least {spin}, and give that "
            "individual's number.",
        )
        for number, (chosen, spin) in enumerate(zip(exercise.selected, spins.texts, strict=True), 1)
    ]
    return Stage(
        "Select",
        "Each parent is the first individual whose running total is at least that parent's spin. "
        "Give its number. An individual may be selected more than once.",
        [_numbers("Individual", exercise), totals, _numbers("Parent", exercise), spins],
        [_asking("Selected", blanks)],
        aside=2,
    )


def _cross(exercise: Exercise) -> Stage:
    coins, blanks = _draws("Coin", exercise.coins), []
    for row, child in enumerate(exercise.crossed):
        own, mate, pair = row + 1, (row ^ 1) + 1, row // 2
        hint = (
            f"Is the coin, {coins.texts[pair]}, under {CROSSOVER_PROBABILITY}? If so, take parent "
            f"{own} up to and including locus {exercise.cuts[pair]}, and the rest from parent "
            f"{mate}. If not, copy parent {own}."
        )
        blanks.append(Bits(f"Child {own}", child, hint))
    return Stage(
        "Cross",
        "Parents 1 and 2 are a pair, then 3 and 4, and so on. If a pair's coin is under "
        f"{CROSSOVER_PROBABILITY}, each child has the bits of the parent in its own row up to and "
        "including the cut's locus, and the other parent's after it. If not, each child is a copy "
        "of the parent in its row.",
        [
            _numbers("Parent", exercise),
            _chromosomes("Parent's chromosome", exercise.parents),
            coins,
            Column("Cut after", [str(cut) for cut in exercise.cuts]),
        ],
        [_asking("Child after crossover", blanks, exercise.format.length)],
    )


def _mutate(exercise: Exercise, crossed: Column) -> Stage:
    blanks = [
        Bits(
            f"Child {number}",
            child,
            f"Copy it from after crossover, but flip {name_loci(loci)}. {LOCI}"
            if loci
            else "It has no locus to flip, so mutation leaves it alone.",
        )
        for number, (child, loci) in enumerate(
            zip(exercise.new.chromosomes, exercise.flips, strict=True), 1
        )
    ]
    flips = [", ".join(map(str, loci)) or "none" for loci in exercise.flips]
    return Stage(
        "Mutate",
        f"Each bit had a chance of {MUTATION_RATE} to mutate, and these are the ones that did. "
        "Copy each child, and flip it at its loci: 0 becomes 1, and 1 becomes 0.",
        [_numbers("Child", exercise), crossed, Column("Loci to flip", flips)],
        [_asking("Child after mutation", blanks, exercise.format.length)],
    )


def _fitness(group: Individuals, noun: str) -> list[Column]:
    def blanks(name: str, values: list[int], hint: str) -> list[Blank]:
        return [Blank(f"{name} of {noun} {n}", str(x), hint) for n, x in enumerate(values, 1)]

    worths = ", ".join(str(2**power) for power in reversed(range(len(group.chromosomes[0]))))
    xs = blanks("The x", group.xs, f"From the left, the bits are worth {worths}. Add up the ones.")
    hint = "Multiply its x by itself." if xs else "Count the ones in its chromosome."
    each = blanks("The fitness", group.fitness, hint)
    total = Blank("The total fitness", str(sum(group.fitness)), "Add up the column above it.")
    fitness = Column("Fitness", [blank.answer for blank in each], [*each, total])
    return [_asking("x", xs), fitness] if xs else [fitness]


def _shares(
    heading: str, values: Iterable[float], span: Callable[[int], Span], hint: str
) -> Column:
    coarse, fine = (zip(*span(places), strict=True) for places in (FEWEST_PLACES, PLACES))
    blanks = [
        Share(f"The {heading.lower()} of individual {n}", written(value, PLACES), hint, *spans)
        for n, (value, *spans) in enumerate(zip(values, coarse, fine, strict=True), 1)
    ]
    return _asking(heading, blanks)


def _asking(heading: str, blanks: Sequence[Blank], loci: int = 0) -> Column:
    return Column(heading, [blank.answer for blank in blanks], blanks, loci)


def _numbers(heading: str, exercise: Exercise) -> Column:
    return Column(heading, [str(row + 1) for row in range(exercise.format.population)])


def _chromosomes(heading: str, strings: Sequence[str]) -> Column:
    return Column(heading, strings, loci=len(strings[0]))


def _draws(heading: str, draws: Iterable[float]) -> Column:
    return Column(heading, [written(draw, DRAW_PLACES) for draw in draws])
