import numpy as np
import pytest

from engine.analysis.lineage import ancestry, takeover
from engine.encodings import bits
from engine.operators.crossover import Exchanges
from tests.helpers import every_operator, example, finished, onemax


def labelled(snapshot):
    """The plain way: each bit carries its founder and its last flip through every generation."""
    size, length = snapshot.setup.size, snapshot.setup.genome.length
    labels = [[(founder, 0)] * length for founder in range(size)]
    yield labels
    for number, generation in enumerate(snapshot.generations(1), 1):
        exchanges, children = generation.draws[1], []
        flips = generation.crossed.genes[0] ^ generation.children.genes[0]
        for child, flipped in enumerate(bits.unpack(flips, length)):
            swapped, pool = [0] * length, generation.parents[0]
            if (kept := child - snapshot.setup.bred) >= 0:
                pool = {child: generation.copied[0, kept]}
            elif isinstance(exchanges, Exchanges):
                swapped = bits.unpack(exchanges.masks[0, child], length).tolist()
            got = [labels[pool[child ^ swapped[i]]][i] for i in range(length)]
            children.append([(f, number if flipped[i] else at) for i, (f, at) in enumerate(got)])
        labels = [(labels + children)[source] for source in generation.survivors[0]]
        yield labels


@every_operator
def test_bits_and_shares_match_a_plain_labelling(operator):
    settings = onemax(70, algorithm__population=7, stop__generations=15, **operator)
    snapshot = finished(settings, budget=2000).snapshot()
    history = list(labelled(snapshot))
    for place, labels in enumerate(history[-1]):
        found = ancestry(snapshot, place)
        assert found.mutations.tolist() == [at for _, at in labels]
        assert found.founders.tolist() == [-1 if at else founder for founder, at in labels]
    found = takeover(snapshot, takeover(snapshot.at(4)))
    for number, labels in enumerate(history):
        counts = np.bincount([founder for each in labels for founder, _ in each], minlength=7)
        assert found.shares[min(number, len(found.shares) - 1)] == pytest.approx(counts / 490)


def test_the_family_in_the_worked_example():
    found = ancestry(finished(example("maxone-by-hand")).snapshot().at(1), 5)
    assert [found.tree.parents[side].place + 1 for side in (0, 1)] == [5, 4]
    assert (found.founders + 1).tolist() == [5, 5, 5, 5, 5, 4, 4, 4, 0, 4]


def test_an_elite_is_traced_to_its_birth():
    snapshot = finished(example("sine-peaks")).snapshot()
    tree = ancestry(snapshot, 0).tree
    assert tree.number == snapshot.number - snapshot.log["stall"][-1] < 99
    assert np.array_equal(snapshot.at(tree.number).genes[tree.place], snapshot.genes[0])


def test_without_crossover_one_founder_takes_over():
    run = finished(onemax(30, algorithm__crossover="none", stop__generations=2000))
    found = takeover(run.snapshot())
    assert found.is_settled and found.shares[-1].max() == 1 and found.numbers[-1] < 100
