"""Schemata such as 1**0*, and what Holland's theorem says of them."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from engine.analysis.samples import sample
from engine.encodings import bits
from engine.encodings.binary import BinaryNumbers
from engine.errors import InputError
from engine.operators.crossover import NoCrossover, OnePoint
from engine.operators.mutation import BitFlip
from engine.operators.selection import Roulette
from engine.operators.stage import Generation, Setup
from engine.operators.survivors import Generational
from engine.parameters import Kind
from engine.population import Array, Population
from engine.progress import Progress, silently
from engine.settings import Algorithm, Settings
from engine.snapshot import Snapshot
from engine.wording import listed

_WILDCARDS = str.maketrans(dict.fromkeys("#?x∗✱", "*") | dict.fromkeys(" ,'\"`|", ""))
_EXTRAS = {
    "rates": "adaptive rates",
    "improvement": "local search",
    "islands": "islands",
    "sharing": "fitness sharing",
}
_WINDOW = 4  # loci that a suggested schema may span
_SAMPLED_BITS = 200_000


@dataclass(frozen=True)
class Schema:
    text: str  # a 0, 1 or * for each locus

    @classmethod
    def read(cls, typed: str, length: int) -> "Schema":
        """As people type one. Loci that are left off the end are wild."""
        text = unicodedata.normalize("NFKC", typed).strip().lower().translate(_WILDCARDS)
        if stray := text.strip("01*"):
            raise InputError(f'A schema is made of 0, 1 and *, such as 1**0*, not "{stray[0]}".')
        if len(text) > length:
            raise InputError(f"This schema has {len(text):,} loci, and a chromosome {length:,}.")
        return cls(text.ljust(length, "*"))

    @cached_property
    def symbols(self) -> Array:
        """0, 1, or 2 for a wildcard."""
        return np.frombuffer(self.text.replace("*", "2").encode(), np.uint8) - ord("0")

    @cached_property
    def loci(self) -> Array:
        """The fixed ones."""
        return np.flatnonzero(self.symbols < 2)

    @property
    def order(self) -> int:
        return len(self.loci)

    @property
    def defining_length(self) -> int:
        return int(self.loci[-1] - self.loci[0]) if self.order else 0

    def matches(self, genes: Array) -> Array:
        fixed, ones = bits.pack(self.symbols < 2), bits.pack(self.symbols == 1)
        return (genes & fixed == ones).all(axis=-1)

    def cycled(self, locus: int) -> "Schema":
        """With one locus turned from * to 1, from 1 to 0, or from 0 to *."""
        following = {"*": "1", "1": "0", "0": "*"}[self.text[locus]]
        return Schema(self.text[:locus] + following + self.text[locus + 1 :])

    def coverage(self, genome: BinaryNumbers, variable: int, edges: Array) -> Array:
        """Between each two values of a variable, the share of its steps that the schema admits."""
        start, size = sum(genome.sizes[:variable]), genome.sizes[variable]
        own = self.text[start : start + size]
        fixed = np.uint64(int(own.replace("0", "1").replace("*", "0"), 2))
        ones = np.uint64(int(own.replace("*", "0"), 2))
        # Sampled unevenly, so that stripes finer than the samples still come out right on average.
        within = np.random.default_rng(0).random((len(edges) - 1, 64))
        values = edges[:-1, None] + within * np.diff(edges)[:, None]
        steps = np.rint((values - genome.low[variable]) / (genome.step[variable] or np.inf))
        whole = steps.clip(0, np.nextafter(2.0**size, 0)).astype(np.uint64)
        return (genome.code(whole) & fixed == ones).mean(axis=1)


def expectations(
    schema: Schema, population: Population, algorithm: Algorithm, setup: Setup
) -> tuple[float, float, float]:
    """Holland's bound, the tighter bound and the exact mean of the next generation's count.

    They are those of the simple GA, with this algorithm's shares and rates.
    """
    genes, length = population.genes[0], setup.genome.length
    shares = algorithm.selection.shares(population.score[0], setup)
    crossing = getattr(algorithm.crossover, "probability", 0) if length > 1 else 0
    flipping = algorithm.mutation.changes_per_child(length) / length
    gaps = max(1, length - 1)

    share = shares[schema.matches(genes)].sum()
    breaking = crossing * schema.defining_length / gaps
    unharmed = setup.size * share * (1 - flipping) ** schema.order

    # The chance that a parent gives the first j fixed loci, or the rest, once they have mutated.
    held = bits.read(genes, np.arange(setup.size)[:, None], schema.loci)
    fits = np.where(held == schema.symbols[schema.loci], 1 - flipping, flipping)
    heads = np.append(1, shares @ fits.cumprod(axis=1))
    tails = np.append((shares @ fits[:, ::-1].cumprod(axis=1))[::-1], 1)
    before_cut = schema.loci.searchsorted(np.arange(1, gaps + 1))
    exact = (1 - crossing) * heads[-1] + crossing * (heads * tails)[before_cut].mean()
    return unharmed * (1 - breaking), unharmed * (1 - breaking * (1 - share)), setup.size * exact


@dataclass(frozen=True)
class Census:
    """The counts of some schemata, each beside what was expected from the generation before."""

    schemata: tuple[Schema, ...]
    numbers: Array  # (points,)
    values: Array  # (schemata, 4, points): the count, and the three of `expectations`


@np.errstate(all="ignore")
def census(
    snapshot: Snapshot,
    schemata: tuple[Schema, ...],
    earlier: Census | None = None,
    progress: Progress = silently,
) -> Census:
    """At every generation, or at evenly spaced ones in a long run."""
    known = {}
    if earlier and earlier.schemata == schemata:
        known = dict(zip(earlier.numbers.tolist(), earlier.values.T, strict=True))

    def measure(generation: Generation) -> Array:
        values = np.full((4, len(schemata)), np.nan)
        algorithm = snapshot.settings.algorithm_after(generation.number - 1)
        for index, schema in enumerate(schemata):
            values[0, index] = schema.matches(generation.population.genes).sum()
            if generation.number:
                values[1:, index] = expectations(
                    schema, generation.previous, algorithm, snapshot.setup
                )
        return values

    found = sample(snapshot, measure, known, progress)
    return Census(schemata, np.array(list(found)), np.array(list(found.values())).T)


def breaches(algorithm: Algorithm) -> dict[str, dict[str, Any]]:
    """Each way in which an algorithm is not the theorem's, with the edits that would mend it."""
    found: dict[str, dict[str, Any]] = {}
    selection, crossover, survivors = algorithm.selection, algorithm.crossover, algorithm.survivors
    if type(selection) is not Roulette:
        found[f"{selection.kind} selection"] = {"algorithm.selection.kind": Roulette.kind}
    if type(crossover) not in (OnePoint, NoCrossover):
        found[f"{crossover.kind} crossover"] = {"algorithm.crossover.kind": OnePoint.kind}
    if not isinstance(algorithm.mutation, BitFlip):
        found[f"{algorithm.mutation.kind} mutation"] = {"algorithm.mutation.kind": BitFlip.kind}
    if type(survivors) is not Generational:
        edits = {"algorithm.survivors.kind": Generational.kind, "algorithm.elites": 0}
        found["parents that survive"] = edits
    elif algorithm.elites:
        found["elites"] = {"algorithm.elites": 0}
    for name, words in _EXTRAS.items():
        if getattr(algorithm, name) != (plain := Algorithm.parameters()[name].default):
            edit = (f"{name}.kind", plain.kind) if isinstance(plain, Kind) else (name, plain)
            found[words] = {f"algorithm.{edit[0]}": edit[1]}
    return found


def verdict(settings: Settings, number: int) -> str:
    """Whether the theorem applies to a run, as far as this generation."""
    if broken := list(breaches(settings.algorithm_after(number))):
        return f"The theorem does not allow for {listed(broken)}, so its curves need not hold."
    mended = [
        change.generation
        for before, change in zip(settings.algorithms, settings.changes, strict=False)
        if change.generation <= number and breaches(before)
    ]
    if mended:
        return f"The settings meet the theorem's assumptions only after generation {mended[-1]:,}."
    return "The settings meet the theorem's assumptions. It bounds a mean, not this run."


@np.errstate(all="ignore")
def suggestions(snapshot: Snapshot, count: int, beside: Sequence[Schema] = ()) -> list[Schema]:
    """The short schemata whose members lead the population's mean by the most, in all.

    None shares a locus with another. A large population is sampled.
    """
    length = snapshot.setup.genome.length
    valid = np.flatnonzero(np.isfinite(snapshot.score))
    some = valid[:: 1 + len(valid) // max(20, _SAMPLED_BITS // length)]
    if not len(some):
        return []
    lead = snapshot.score[some] / len(some)
    lead -= lead.mean()
    digits = np.pad(bits.unpack(snapshot.genes[some], length), ((0, 0), (0, _WINDOW)))
    windows = sum(digits[:, i : i + length] << i for i in range(_WINDOW)) + np.zeros(1, np.intp)
    cells = (windows + (np.arange(length) << _WINDOW)).ravel()
    members, leads = (
        np.bincount(cells, weights, length << _WINDOW).reshape(length, -1)
        for weights in (None, lead.repeat(length))
    )
    # A pattern fixes the first locus of its window, and one or two more if there are any.
    codes = np.arange(1 << _WINDOW)
    masks = [m for m in codes[1::2].tolist() if min(2, length) <= m.bit_count() <= 3]
    patterns = [(mask, value) for mask in masks for value in np.unique(codes & mask).tolist()]
    admits = np.array([codes & mask == value for mask, value in patterns], float).T
    merit = np.nan_to_num(leads @ admits / np.sqrt(members @ admits))

    taken = {locus for schema in beside for locus in schema.loci.tolist()}
    chosen: list[Schema] = []
    for flat in np.argsort(-merit, axis=None, kind="stable")[:5000].tolist():
        start, (mask, value) = flat // len(patterns), patterns[flat % len(patterns)]
        fixed = {start + i: str(value >> i & 1) for i in range(_WINDOW) if mask >> i & 1}
        if len(chosen) == count or merit.flat[flat] <= 1e-9 * np.abs(lead).max():
            break
        if max(fixed) < length and not taken & fixed.keys():
            taken |= fixed.keys()
            chosen.append(Schema("".join(fixed.get(locus, "*") for locus in range(length))))
    return chosen
