"""Where all chance comes from: seeded streams of uniform numbers, and choices made from them."""

from collections.abc import Sequence
from itertools import compress
from math import ceil, log1p, prod, sqrt

import numpy as np
from numpy.random import PCG64, Generator, SeedSequence

from engine.population import Array

STREAMS = ("choices", "noise", "split")
SMALL = 2**16


class Stream:
    """For each run an endless sequence of uniforms in [0, 1), which can be read at any place."""

    def __init__(self, name: str, seeds: Sequence[int]) -> None:
        key = (STREAMS.index(name),)
        sources = (SeedSequence(seed, spawn_key=key) for seed in seeds)
        self._generators = [Generator(PCG64(source)) for source in sources]
        self._position = 0

    def narrow(self, staying: Array) -> None:
        self._generators = list(compress(self._generators, staying))

    def read(self, position: int, generations: int, each: int) -> Array:
        """Uniforms (generations, runs, each), from `position` on."""
        block = np.empty((len(self._generators), generations, each))
        skip = (position - self._position) % 2**128
        for generator, row in zip(self._generators, block, strict=True):
            if skip:
                generator.bit_generator.advance(skip)  # type: ignore[attr-defined]
            generator.random(out=row)
        self._position = position + generations * each
        return block.swapaxes(0, 1)


class Dice:
    """Turns uniforms into choices, for many generations and runs at once.

    Every result has the shape (generations, runs, ...). How many uniforms a choice uses depends
    on its arguments alone, so each generation starts at a known place in the stream. Dice made
    without uniforms roll for no generation at all, and serve to count what would be `used`.
    """

    def __init__(self, uniforms: Array | None = None) -> None:
        self._uniforms = uniforms
        self.used = 0

    def uniform(self, *shape: int) -> Array:
        """Numbers in [0, 1)."""
        start, self.used = self.used, self.used + prod(shape)
        if self._uniforms is None:
            return np.empty((0, 1, *shape))
        return self._uniforms[..., start : self.used].reshape(*self._uniforms.shape[:2], *shape)

    def integers(self, below: int, *shape: int) -> Array:
        """Whole numbers from 0 to `below` - 1."""
        uniforms = self.uniform(*shape)
        whole = np.empty(uniforms.shape, np.intp)
        return np.multiply(uniforms, below, out=whole, casting="unsafe")

    def small_integers(self, *shape: int) -> Array:
        """Whole numbers under SMALL, of which one uniform gives three."""
        wholes = self.integers(SMALL**3, -(-prod(shape) // 3))
        parts = np.concatenate([(wholes >> bits).astype(np.uint16) for bits in (0, 16, 32)], -1)
        return parts[..., : prod(shape)].reshape(*wholes.shape[:2], *shape)

    def distinct(self, below: int, sets: int, size: int) -> Array:
        """Sets (sets, size) of different whole numbers under `below`, by Floyd's algorithm."""
        chosen = self.integers(below, sets, 0)
        for top in range(below - size, below):
            candidate = self.integers(top + 1, sets, 1)
            if chosen.size:
                candidate[(chosen == candidate).any(axis=-1)] = top
            chosen = np.concatenate((chosen, candidate), axis=-1)
        return chosen

    def permutation(self, size: int) -> Array:
        return self.uniform(size).argsort(axis=-1, kind="stable")

    def normal(self, *shape: int) -> Array:
        """Standard normal numbers, by the Box-Muller transform."""
        radius = np.sqrt(-2 * np.log(1 - self.uniform(*shape)))
        return radius * np.cos(2 * np.pi * self.uniform(*shape))

    def successes(self, chance: float, trials: int) -> Array:
        """Which of many trials succeed, in rising order; entries of `trials` or more are padding.

        The gaps between successes are geometric, so it takes a number per success, not per
        trial. Enough are drawn to fall short less than once in a thousand million times.
        """
        expected = chance * trials
        most = min(trials, ceil(expected + 6 * sqrt(expected * (1 - chance)) + 6)) if chance else 0
        gaps = np.subtract(1, self.uniform(most), order="C")
        np.log(gaps, out=gaps)
        gaps /= log1p(-chance) if chance < 1 else -np.inf
        steps = gaps.clip(0, trials, out=gaps).astype(np.intp)
        steps[..., 1:] += 1
        return steps.cumsum(axis=-1, out=steps)
