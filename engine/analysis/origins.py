"""Where the individuals of a generation came from, read from its recorded draws."""

from dataclasses import dataclass

import numpy as np

from engine.operators.crossover import Exchanges
from engine.operators.mutation import Flips
from engine.operators.stage import Generation
from engine.population import Array


@dataclass(frozen=True)
class Origins:
    """Each array has an entry for each individual that was asked about."""

    kept: Array  # whether it lived in the last generation too
    parents: Array  # its own parent and that one's mate; one who was kept has itself twice
    swaps: Array  # a mask of the genes that it has from the mate
    flips: Array  # a mask of the bits that mutated


def origins(generation: Generation, places: Array) -> Origins | None:
    """The origins of some individuals of a single run. Founders have none."""
    if not generation.previous:
        return None
    source = generation.survivors[0, places]
    kept = source < generation.previous.size
    child = np.where(kept, 0, source - generation.previous.size)
    parents = generation.parents[0, np.stack((child, child ^ 1), axis=1)]

    def mask(record: type[Exchanges] | type[Flips]) -> Array:
        masks = np.zeros_like(generation.population.genes[0, places])
        for draw in generation.draws:
            if isinstance(draw, record):
                masks[~kept] = draw.masks[0, child[~kept]]
        return masks

    parents = np.where(kept[:, None], source[:, None], parents)
    return Origins(kept, parents, mask(Exchanges), mask(Flips))


def cuts(swaps: Array) -> Array:
    """From unpacked swaps (..., length): whether the source changes just before each locus."""
    return np.diff(swaps, axis=-1, prepend=swaps[..., :1]) != 0


def follow(generation: Generation, place: int) -> int | None:
    """Where an individual of the last generation is in this one, if it survived."""
    found = np.flatnonzero(generation.survivors[0] == place)
    return int(found[0]) if len(found) else None
