"""Mutating genes that are numbers. Whatever leaves its range stops at the edge."""

from typing import Annotated, NamedTuple

import numpy as np

from engine.dice import Dice
from engine.encodings.numbers import Reals
from engine.operators.mutation import Mutation, PerChild, PerGene
from engine.operators.stage import Generation, Setup
from engine.parameters import Parameter
from engine.population import Array, starts

_SIZE = Parameter(
    "Step",
    "The standard deviation of a step, as a share of the variable's range.",
    low=0,
    high=1,
    usual="0.01 to 0.2",
)


class Hits(NamedTuple):
    places: Array  # (runs, most): among all the children's genes; those past the end are padding
    luck: Array  # (runs, most): what decides each new value


class Nudge(Mutation):
    """A mutation that gives some single genes new values."""

    encodings = ("real",)

    def places(self, dice: Dice, setup: Setup) -> Array:
        raise NotImplementedError

    def luck(self, dice: Dice, count: int) -> Array:
        return dice.uniform(count)

    def moved(self, old: Array, luck: Array, low: Array, high: Array, progress: float) -> Array:
        """The new values. Unless an operator says otherwise, anywhere in the range."""
        return low + luck * (high - low)

    def draw(self, dice: Dice, setup: Setup) -> Hits:
        places = self.places(dice, setup)
        return Hits(places, self.luck(dice, places.shape[-1]))

    def mutate(self, generation: Generation, draw: Hits, setup: Setup) -> Array:
        genome, genes = setup.genome, generation.children.genes.copy()
        real = draw.places < genes[0].size
        places = (draw.places + starts(len(genes), genes[0].size))[real]
        loci = places - places // genome.length * genome.length  # quicker than %
        low, high = genome.low.take(loci), genome.high.take(loci)
        new = self.moved(genes.take(places), draw.luck[real], low, high, generation.progress)
        genes.put(places, np.minimum(np.maximum(new, low), high))
        return genes


class EachGene(Nudge, PerGene):
    def places(self, dice: Dice, setup: Setup) -> Array:
        length = setup.genome.length
        return dice.successes(self.chance(length), setup.brood * length)


class Redraw(EachGene):
    """A gene that mutates is drawn afresh, from anywhere in its range."""

    kind = "uniform"
    label = "Uniform"


class Stepping(Nudge):
    step: Annotated[float, _SIZE] = 0.1

    def luck(self, dice: Dice, count: int) -> Array:
        return dice.normal(count)

    def moved(self, old: Array, luck: Array, low: Array, high: Array, progress: float) -> Array:
        return old + luck * (self.step * (high - low))


class Gaussian(Stepping, EachGene):
    """A gene that mutates takes a step from a normal distribution."""

    kind = "gaussian"
    label = "Gaussian"


class Shrinking(Gaussian):
    """Gaussian steps that shrink steadily, to a thousandth of their size at the horizon."""

    kind = "shrinking-gaussian"
    label = "Shrinking Gaussian"
    is_scheduled = True

    def moved(self, old: Array, luck: Array, low: Array, high: Array, progress: float) -> Array:
        return super().moved(old, luck * 0.001**progress, low, high, progress)


class Multiscale(Gaussian):
    """Gaussian steps, half of which are made smaller by up to eight orders of magnitude.

    The large ones leave a local optimum, and the small ones find the last digits.
    """

    kind = "multiscale"
    label = "Multiscale"

    def luck(self, dice: Dice, count: int) -> Array:
        return dice.normal(count) * 10 ** (8 - 16 * dice.uniform(count)).clip(max=0)


class Polynomial(EachGene):
    """Deb's mutation: a step is usually small, but can be as large as the whole range."""

    kind = "polynomial"
    label = "Polynomial"

    eta: Annotated[
        float,
        Parameter("Index η", "The higher, the smaller the steps.", 0, 1000, usual="20 to 100"),
    ] = 20.0

    def luck(self, dice: Dice, count: int) -> Array:
        signed = 2 * dice.uniform(count) - 1
        return np.copysign(1 - (1 - np.abs(signed)) ** (1 / (self.eta + 1)), signed)

    def moved(self, old: Array, luck: Array, low: Array, high: Array, progress: float) -> Array:
        return old + luck * (high - low)


class Resetting(Nudge):
    encodings = ("integer",)

    def moved(self, old: Array, luck: Array, low: Array, high: Array, progress: float) -> Array:
        return low + np.floor(luck * (high - low + 1))


class Reset(Resetting, EachGene):
    """A gene that mutates is drawn afresh, from all the values that it can have."""

    kind = "reset"
    label = "Reset"


class Creep(EachGene):
    """A gene that mutates goes up or down by a small whole number."""

    kind = "creep"
    label = "Creep"
    encodings = ("integer",)

    step: Annotated[int, Parameter("Step", "The largest step.", 1, 10**9, usual="1 to 5")] = 1

    def luck(self, dice: Dice, count: int) -> Array:
        steps = dice.integers(2 * self.step, count) - self.step
        return steps + (steps >= 0)

    def moved(self, old: Array, luck: Array, low: Array, high: Array, progress: float) -> Array:
        return old + luck


class OneGene(Nudge, PerChild):
    """Some children are picked to mutate, and one gene of each is drawn afresh."""

    kind = "one-gene"
    label = "One gene"

    def places(self, dice: Dice, setup: Setup) -> Array:
        length, mutates = setup.genome.length, dice.uniform(setup.brood) < self.probability
        places = length * np.arange(setup.brood) + dice.integers(length, setup.brood)
        return np.where(mutates, places, setup.brood * length)


class OneStep(Stepping, OneGene):
    """Some children are picked to mutate, and one gene of each takes a Gaussian step."""

    kind = "one-step"
    label = "One Gaussian step"


class OneReset(Resetting, OneGene):
    """Some children are picked to mutate, and one gene of each is reset."""

    kind = "one-reset"
    label = "One reset"


class Strides(NamedTuple):
    growth: Array  # (runs, children, genes): what each step size is multiplied by
    luck: Array  # (runs, children, genes): standard normal numbers


class SelfAdaptive(Mutation):
    """Each gene has a step size, which is inherited and mutates first, so that good ones spread."""

    kind = "self-adaptive"
    label = "Self-adaptive"
    encodings = ("real",)
    carries_steps = True

    step: Annotated[float, _SIZE] = 0.1

    def changes_per_child(self, length: int) -> float:
        return length

    def deviations(self, steps: Array, setup: Setup) -> Array:
        """The step sizes in the variables' own units."""
        return steps * (self.step * (setup.genome.high - setup.genome.low))

    def draw(self, dice: Dice, setup: Setup) -> Strides:
        length = setup.genome.length
        shared = dice.normal(setup.brood, 1) / np.sqrt(2 * length)
        own = dice.normal(setup.brood, length) / np.sqrt(2 * np.sqrt(length))
        return Strides(np.exp(shared + own), dice.normal(setup.brood, length))

    def apply(self, generation: Generation, draw: Strides, setup: Setup) -> None:
        assert isinstance(setup.genome, Reals)
        children = generation.children
        steps = (children["steps"] * draw.growth).clip(1e-15, 10)
        genes = setup.genome.confine(children.genes + self.deviations(steps, setup) * draw.luck)
        generation.mutated = generation.children = type(children)(
            children, genes=genes, steps=steps
        )

    def note(self, setup: Setup) -> str:
        return "Every gene of every child moves"
