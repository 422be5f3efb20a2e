"""Who descends from whom, bit by bit, read from the recorded draws."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from engine.analysis.origins import cuts, origins
from engine.encodings import bits
from engine.encodings.tree import Trees
from engine.operators.stage import Generation
from engine.population import Array
from engine.progress import Progress, silently
from engine.snapshot import Snapshot

_TREE_DEPTH = 3
_TRACKED_BITS = 200_000  # in a population; past this, loci are sampled
_SHARES = 2_000_000  # generations x founders
_POINTS = 600


@dataclass(eq=False)
class Ancestor:
    """An individual in the generation of its birth, however long it was kept after that."""

    number: int
    place: int
    genes: Array
    fitness: float
    swaps: Array  # a mask of the genes that it has from its second parent
    flips: Array
    cuts: Array  # whether it was cut just before each locus
    parents: dict[int, "Ancestor"] = field(default_factory=dict)  # 0, and 1 if it was crossed


@dataclass(frozen=True)
class Ancestry:
    number: int
    place: int
    tree: Ancestor
    founders: Array  # for each locus, the founder that its bit came from, or else -1
    mutations: Array  # and the generation in which it last flipped, or else 0


class _Sought(NamedTuple):
    place: int
    parents: dict[int, Ancestor]  # where it belongs in the tree
    side: int
    depth: int


def ancestry(snapshot: Snapshot, place: int, progress: Progress = silently) -> Ancestry:
    """Follow each of an individual's bits back, until it turns out to be a founder's or a flip."""
    length = int(snapshot.setup.genome.used(snapshot.genes[place]).sum())
    founders, mutations = np.full(length, -1), np.zeros(length, int)
    # Those that are still being followed, who holds each, and where.
    loci, holders, held_at = np.arange(length), np.full(length, place), np.arange(length)
    root: dict[int, Ancestor] = {}
    sought = [_Sought(place, root, 0, 0)]
    for number, generation in snapshot.replay().backwards(snapshot.number, progress):
        if sought:
            sought = _find_births(snapshot, number, generation, sought)
        elif not len(loci):
            break
        if not number:
            founders[loci] = holders
        elif (sources := generation.survivors[0, holders]).max(initial=0) < snapshot.setup.size:
            holders = sources  # all were kept
        else:
            places, rows = np.unique(holders, return_inverse=True)
            found = origins(generation, places)
            assert found
            flipped = bits.read(found.flips, rows, held_at) == 1
            holders = found.parents[rows, bits.read(found.swaps, rows, held_at)]
            held_at = held_at if found.loci is None else found.loci[rows, held_at]
            mutations[loci[flipped]] = number
            loci, holders, held_at = loci[~flipped], holders[~flipped], held_at[~flipped]
    return Ancestry(snapshot.number, place, root[0], founders, mutations)


def _find_births(
    snapshot: Snapshot, number: int, generation: Generation, sought: list[_Sought]
) -> list[_Sought]:
    """Add those born in this generation to the tree. Returns who is sought in the one before."""
    found = origins(generation, np.array([each.place for each in sought]))
    population, further = generation.population, []
    for index, (place, relatives, side, depth) in enumerate(sought):
        if found and found.kept[index]:
            further.append(_Sought(int(found.parents[index, 0]), relatives, side, depth))
            continue
        genes = population.genes[0, place]
        none = np.zeros(bits.width(snapshot.setup.genome.length), np.uint64)
        swaps, flips = (found.swaps[index], found.flips[index]) if found else (none, none)
        fitness = float(snapshot.setup.problem.fitness(population.score[0, place]))
        born = relatives[side] = Ancestor(
            number, place, genes, fitness, swaps, flips, cuts(generation, swaps)
        )
        if found and depth < _TREE_DEPTH:
            parents = found.parents[index, : 1 + born.swaps.any()].tolist()
            further += [_Sought(at, born.parents, i, depth + 1) for i, at in enumerate(parents)]
    return further


@dataclass(frozen=True)
class Takeover:
    """How much of the population's bits descends from each founder. Flips do not change that."""

    numbers: Array  # (points,): generations, evenly spaced but for the last
    shares: Array  # (points, founders)
    loci: Array  # those that are tracked
    owners: Array  # (individuals, loci): the founder behind each bit of the last generation
    stride: int = 1

    @property
    def is_settled(self) -> bool:
        """Whether each locus has only one founder left, after which nothing can change."""
        return bool((self.owners == self.owners[0]).all())


def takeover(
    snapshot: Snapshot, earlier: Takeover | None = None, progress: Progress = silently
) -> Takeover:
    """Follow the founders forwards, from where an earlier result for the same run left off."""
    size, length = snapshot.setup.size, snapshot.setup.genome.length
    genome = snapshot.setup.genome
    is_tree = isinstance(genome, Trees)
    if earlier is None or earlier.numbers[-1] > snapshot.number:
        count = length if is_tree else min(length, max(8, _TRACKED_BITS // size))
        loci = ((np.arange(count) + 0.5) * length / count).astype(int)
        owners = np.arange(size, dtype=np.int32)[:, None].repeat(count, axis=1)
        earlier = Takeover(np.array([0]), np.full((1, size), 1 / size), loci, owners)
    if earlier.is_settled:
        return earlier
    owners, loci, stride = earlier.owners, earlier.loci, earlier.stride
    points = dict(zip(earlier.numbers.tolist(), earlier.shares, strict=True))
    everyone, first = np.arange(size), int(earlier.numbers[-1]) + 1
    for number, generation in enumerate(snapshot.generations(first, progress), first):
        found = origins(generation, everyone)
        assert found
        swapped = bits.read(found.swaps, everyone[:, None], loci)
        holders = np.where(swapped, found.parents[:, 1:], found.parents[:, :1])
        owners = owners[holders, np.arange(len(loci)) if found.loci is None else found.loci]
        if number % stride == 0 or number == snapshot.number:
            present = owners[genome.used(generation.population.genes[0])[:, loci]]
            points[number] = np.bincount(present, minlength=size) / len(present)
            if (owners == owners[0]).all():
                break
            if len(points) > min(_POINTS, max(20, _SHARES // size)):
                stride *= 2
                points = {n: each for n, each in points.items() if n % stride == 0 or n == number}
    return Takeover(np.array(list(points)), np.array(list(points.values())), loci, owners, stride)
