import numpy as np
import pytest

from engine.analysis.origins import follow, origins
from tests.helpers import finished, onemax


@pytest.mark.parametrize("crossover", ["one-point", "n-point", "uniform", "none"])
@pytest.mark.parametrize("survivors", ["generational", "best", "roulette", "steady-state"])
def test_origins_explain_every_bit(crossover, survivors):
    algorithm = {"population": 8, "crossover": crossover, "survivors": survivors}
    founders, *later = (
        finished(onemax(70, algorithm=algorithm, stop__generations=5)).snapshot().generations()
    )
    assert origins(founders, np.arange(8)) is None
    for generation in later:
        found = origins(generation, np.arange(8))
        own, mate = generation.previous.genes[0, found.parents.T]
        explained = (own & ~found.swaps | mate & found.swaps) ^ found.flips
        assert np.array_equal(explained, generation.population.genes[0])
        for place in found.parents[found.kept, 0]:
            assert np.array_equal(
                explained[follow(generation, place)], generation.previous.genes[0, place]
            )
