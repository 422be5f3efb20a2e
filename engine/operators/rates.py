"""Rate control: chances of crossover and mutation that follow fitness and time.

Crossover and mutation are drawn for everyone, and the control then decides for whom they stand.
A child is not yet measured when it mutates, so it counts as being as fit as its own parent.
"""

from dataclasses import dataclass
from math import pi, sin, sqrt
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

import numpy as np

from engine.dice import Dice
from engine.encodings import bits
from engine.operators.crossover import Crossover, Mating
from engine.operators.mutation import Mutation, PerChild, PerGene
from engine.operators.stage import Generation, Operator, Rates, Setup, Stage
from engine.parameters import Parameter, by_kind
from engine.population import Array, Population


class Standing(NamedTuple):
    """Where some scores (runs, count) stand in their population."""

    is_above: Array  # at or over the mean
    centrality: Array  # 1 at the mean, and 0 at the best and at the worst

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, score: Array, population: Array) -> "Standing":
        valid = np.isfinite(population)
        score, population = score * 2.0**-20, population * 2.0**-20  # so that the sum is finite
        best = population.max(axis=1, keepdims=True)
        worst = np.where(valid, population, best).min(axis=1, keepdims=True)
        total = np.where(valid, population, 0).sum(axis=1, keepdims=True)
        mean = (total / valid.sum(axis=1, keepdims=True)).clip(worst, best)
        is_above = score >= mean
        end = np.where(is_above, best, worst)
        return cls(is_above, np.nan_to_num((end - score) / (end - mean), nan=1).clip(0, 1))


class Tosses(NamedTuple):
    coins: Array  # (runs, pairs), or (runs, children, 1 or genes)


class RateControl(Operator):
    """The crossover and the mutation keep the rates that they are given."""

    kind = "fixed"
    label = "Fixed"
    is_per_gene: ClassVar[bool] = False  # whether a child has a coin for each gene, or just one

    def crossing(self, fitter: Standing, progress: float) -> Array:
        """Each pair's chance, from the standing of its fitter parent."""
        raise NotImplementedError

    def mutating(self, child: Standing, progress: float) -> Array:
        """The chance that each child's mutation stands."""
        raise NotImplementedError

    def boldest(self, mutation: Mutation, setup: Setup) -> Mutation:
        """The mutation that is drawn, before the control thins it out."""
        is_per_child = isinstance(mutation, PerChild)
        return mutation.model_copy(update={"probability": 1}) if is_per_child else mutation

    def around(
        self, crossover: Crossover, mutation: Mutation, setup: Setup
    ) -> tuple[list[Stage], list[Stage]]:
        """The stages of crossing, and those of mutating."""
        if type(self) is RateControl:
            return [crossover], [mutation]
        if isinstance(crossover, Mating):
            crossover = crossover.model_copy(update={"probability": 1})
        mutation = self.boldest(mutation, setup)
        drawn = mutation.changes_per_child(setup.genome.length) / setup.genome.length
        return [crossover, self], [mutation, _Thin(self, drawn if self.is_per_gene else 1)]

    def rates(self, generation: Generation, pool: Population, coins: Array) -> Rates:
        everyone, progress = generation.previous.score, generation.progress
        fitter = np.maximum(pool.score[:, ::2], pool.score[:, 1::2])
        crossing = self.crossing(Standing.of(fitter, everyone), progress)
        return Rates(coins, crossing, coins < crossing, np.empty(0))

    def draw(self, dice: Dice, setup: Setup) -> Tosses:
        return Tosses(dice.uniform(setup.pairs))

    def apply(self, generation: Generation, draw: Tosses, setup: Setup) -> None:
        pool = generation.previous.take(generation.parents)
        rates = generation.rates = self.rates(generation, pool, draw.coins)
        stands = rates.are_crossed.repeat(2, axis=1)[:, : setup.bred]
        children = _either(stands, generation.children, pool.first(setup.bred))
        generation.crossed = generation.children = children


@dataclass
class _Thin(Stage):
    """Takes back the mutations that the control does not let stand."""

    control: RateControl
    drawn: float  # the chance that there is a mutation for a coin to decide on

    def draw(self, dice: Dice, setup: Setup) -> Tosses:
        return Tosses(
            dice.uniform(setup.brood, setup.genome.length if self.control.is_per_gene else 1)
        )

    def apply(self, generation: Generation, draw: Tosses, setup: Setup) -> None:
        assert generation.rates
        before, after = generation.crossed, generation.children
        standing = Standing.of(before.score, generation.previous.score)
        chances = self.control.mutating(standing, generation.progress)
        stands = draw.coins < chances[..., None]
        if stands.shape[-1] == 1:
            after = _either(stands[..., 0], after, before)
        else:
            genes = setup.genome.mix(before.genes, after.genes, bits.pack(stands))
            after = Population(after, genes=genes)
        generation.mutated = generation.children = after
        generation.rates = generation.rates._replace(mutating=chances * self.drawn)


def _either(choice: Array, one: Population, other: Population) -> Population:
    """For each individual, the one if it is chosen, or else the other."""
    return Population(
        {
            name: np.where(choice[..., None] if array.ndim > 2 else choice, array, other[name])
            for name, array in one.items()
        }
    )


def _chance(label: str, help: str, unit: str) -> Parameter:
    return Parameter(label, help, 0, 1, unit=unit)


class Linear(RateControl):
    """For the fitter half, crossover falls and mutation rises steadily until the horizon.

    The rule is the paper's, with its misprints corrected; the four limits are reconstructed.
    """

    kind = "linear"
    label = "Linear rule"
    is_scheduled = True

    first_crossing: Annotated[
        float, _chance("Crossing at first", "Also that of the less fit, throughout.", "")
    ] = 0.9
    last_crossing: Annotated[float, _chance("Crossing at last", "At the horizon.", "")] = 0.4
    first_mutating: Annotated[
        float, _chance("Mutating at first", "Per child; also that of the less fit, throughout.", "")
    ] = 0.01
    last_mutating: Annotated[
        float, _chance("Mutating at last", "Per child, at the horizon.", "")
    ] = 0.1

    def crossing(self, fitter: Standing, progress: float) -> Array:
        first, last = self.first_crossing, self.last_crossing
        return first + (last - first) * progress * fitter.is_above

    def mutating(self, child: Standing, progress: float) -> Array:
        first, last = self.first_mutating, self.last_mutating
        return first + (last - first) * progress * child.is_above


class SrinivasPatnaik(RateControl):
    """Below the mean the rates are full. Above it they fall, to nothing for the best."""

    kind = "srinivas-patnaik"
    label = "Srinivas-Patnaik"

    full_crossing: Annotated[float, _chance("Full crossing", "k₁ and k₃, per pair.", "")] = 1.0
    full_mutating: Annotated[float, _chance("Full mutating", "k₂ and k₄, per child.", "")] = 0.5

    def crossing(self, fitter: Standing, progress: float) -> Array:
        return self.full_crossing * np.where(fitter.is_above, fitter.centrality, 1)

    def mutating(self, child: Standing, progress: float) -> Array:
        return self.full_mutating * np.where(child.is_above, child.centrality, 1)


class Sine(RateControl):
    """SCAGA's, reconstructed: rates are highest near the mean fitness, and fade by the horizon.

    A pair crosses only while its similarity is under a threshold, which rises.
    """

    kind = "sine"
    label = "SCAGA's sine"
    encodings = ("binary", "real", "integer")
    is_scheduled = is_per_gene = True

    threshold: Annotated[
        Literal["rising", "printed"],
        Parameter(
            "Threshold",
            "Rising goes from 1/3 to 1, which is our guess at what was meant. As printed, it "
            "only reaches 0.4 in 100 generations.",
        ),
    ] = "rising"

    def crossing(self, fitter: Standing, progress: float) -> Array:
        return 0.4 + 0.5 * sin((1 - progress) * pi / 2) * fitter.centrality

    def mutating(self, child: Standing, progress: float) -> Array:
        return (0.5 + 1.5 * sin((1 - progress) * pi / 2) * child.centrality) / 2

    def boldest(self, mutation: Mutation, setup: Setup) -> Mutation:
        if not isinstance(mutation, PerGene):
            return super().boldest(mutation, setup)
        return mutation.model_copy(
            update={"rate": min(1, 2 * mutation.chance(setup.genome.length))}
        )

    def rates(self, generation: Generation, pool: Population, coins: Array) -> Rates:
        setup, rates = generation.setup, super().rates(generation, pool, coins)
        first, second = (setup.genome.alleles(pool.genes[:, side::2]) for side in (0, 1))
        # The longest run of loci at which they agree.
        loci = np.arange(1, setup.genome.length + 1, dtype=np.int32)
        runs = loci - np.maximum.accumulate(loci * (first != second), axis=-1)
        similarity = runs.max(axis=-1) / setup.genome.length
        rise = sqrt(generation.progress / (setup.horizon if self.threshold == "printed" else 1))
        threshold = (1 + 2 * rise) / 3
        are_crossed = rates.are_crossed & (similarity < threshold)
        return rates._replace(are_crossed=are_crossed, similarity=similarity, threshold=threshold)


RATE_CONTROLS: dict[str, type[Any]] = by_kind(RateControl, Linear, SrinivasPatnaik, Sine)
