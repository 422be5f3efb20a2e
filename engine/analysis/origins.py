"""Where the individuals of a generation came from, read from its record."""

from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from engine.encodings import bits
from engine.encodings.tree import Trees
from engine.operators.crossover import Exchanges
from engine.operators.stage import Generation
from engine.population import Array

Record = TypeVar("Record")


@dataclass(frozen=True)
class Origins:
    """Each array has an entry for each individual that was asked about."""

    kept: Array  # whether it lived in the last generation too
    parents: Array  # its own parent and that one's mate; one who was not bred has one twice
    swaps: Array  # a mask of the genes that it has from the mate
    flips: Array  # a mask of the genes that mutation or local search changed
    migrated: Array
    loci: Array | None = None  # in trees, whose nodes move: the place that each had in its parent


def origins(generation: Generation, places: Array) -> Origins | None:
    """The origins of some individuals of a single run. Founders have none."""
    if not generation.previous:
        return None
    homes = generation.homes[0, places] if generation.within else places
    local, setup = generation.local, generation.setup
    island, place = np.divmod(homes, setup.size)
    source = local.survivors[island, place]
    kept = source < setup.size
    child = np.where(kept, 0, source - setup.size)
    parents = np.where(kept[:, None], source[:, None], parents_of(local, island, child))
    made, crossed = (each.genes[island, child] for each in (local.children, local.crossed))
    swaps, flips = swaps_of(local, island, child), setup.genome.differences(made, crossed)
    loci = None
    if isinstance(setup.genome, Trees):
        are_mates, are_new, loci = node_sources(local, island, child)
        swaps, flips, loci[kept] = (
            bits.pack(are_mates),
            bits.pack(are_new),
            np.arange(made.shape[-1]),
        )
    if local.cloned and not local.rates:
        replaced, model = (each[island] for each in local.cloned)
        is_clone = ~kept & (child == replaced)
        parents[is_clone], swaps[is_clone] = model[is_clone, None], 0
        flips[is_clone] = setup.genome.differences(made, local.previous.genes[island, model])[
            is_clone
        ]
    swaps[kept] = flips[kept] = 0
    return Origins(
        kept, parents + setup.size * island[:, None], swaps, flips, homes != places, loci
    )


def parents_of(generation: Generation, runs: Any, children: Array) -> Array:
    """The places (children, 2) of each child's own parent and of that one's mate."""
    setup = generation.setup
    bred = children.clip(max=setup.bred - 1)
    parents = np.stack([generation.parents[runs, each] for each in (bred, bred ^ 1)], axis=1)
    if setup.kept:
        copied = generation.copied[runs, (children - setup.bred).clip(0)]
        parents = np.where((children > bred)[:, None], copied[:, None], parents)
    return parents


def swaps_of(generation: Generation, runs: Any, children: Array) -> Array:
    """For each child, a mask of the genes that crossover gave it from the mate."""
    setup = generation.setup
    bred = children.clip(max=setup.bred - 1)
    if exchanges := recorded(generation, Exchanges):
        masks = exchanges.masks[runs, bred]
    elif generation.grafts:
        masks = bits.pack(generation.grafts.at(runs, bred).sources(setup.genome.length)[0])
    else:  # it is told by the outcome
        own, mate = (
            generation.previous.genes[runs, generation.parents[runs, i]] for i in (bred, bred ^ 1)
        )
        masks = setup.genome.taken(generation.crossed.genes[runs, bred], own, mate)
    stands = generation.rates.are_crossed[runs, bred // 2] if generation.rates else True
    masks[~(stands & (children == bred))] = 0
    return masks


def node_sources(generation: Generation, runs: Any, children: Array) -> tuple[Array, Array, Array]:
    """For each node of some trees: whether it is the mate's, whether it is new, and its old place.

    One that is new has the place of what it replaced.
    """
    setup, width = generation.setup, generation.setup.genome.length
    made, crossed = (
        each.genes[runs, children] for each in (generation.children, generation.crossed)
    )
    has_mutated, places = (made != crossed).any(axis=-1, keepdims=True), np.arange(width)
    are_new, before = has_mutated & (made != 0), np.zeros_like(made)
    if generation.regrowths:
        splices = generation.regrowths.splices.at(runs, children)
        are_new, before = splices.sources(width)
        are_new &= has_mutated & generation.regrowths.are_new[runs, children, None]
        before = np.where(are_new, splices.start[:, None], before)
    before = np.where(has_mutated, before, places).clip(max=width - 1)
    are_mates = bits.unpack(swaps_of(generation, runs, children), width) == 1
    loci = np.broadcast_to(places, made.shape)
    if generation.grafts:
        moved = generation.grafts.at(runs, children.clip(max=setup.bred - 1)).sources(width)[1]
        loci = np.where(are_mates.any(axis=-1, keepdims=True), moved, places)
    are_mates, loci = (np.take_along_axis(each, before, axis=-1) for each in (are_mates, loci))
    return are_mates & (made != 0), are_new, loci * (made != 0)


def recorded(generation: Generation, kind: type[Record]) -> Record | None:
    return next((draw for draw in generation.draws if isinstance(draw, kind)), None)


def cuts(generation: Generation, swaps: Array) -> Array:
    """From masks (..., words): whether a child was cut just before each locus (..., length)."""
    sides = bits.unpack(swaps, generation.setup.genome.length)
    changes = np.diff(sides, axis=-1, prepend=sides[..., :1]) != 0
    return changes & bool(recorded(generation, Exchanges))


def follow(generation: Generation, place: int) -> int | None:
    """Where an individual of the last generation is in this one, if it survived."""
    found = np.flatnonzero(generation.survivors[0] == place)
    return int(found[0]) if len(found) else None
