"""The crossovers for orders, against the textbook and against plain loops."""

import numpy as np
import pytest

from engine.operators.orders import (
    cycle_crossover,
    edge_crossover,
    order_crossover,
    partially_mapped,
)


def orders(*texts):
    return np.array([[int(digit) - 1 for digit in text] for text in texts], np.int16)


PARENTS = orders("123456789", "937826514")
SEGMENT = np.array([3, 3]), np.array([7, 7])


def test_eiben_and_smiths_examples():
    pair = PARENTS, PARENTS[::-1]
    assert (order_crossover(*pair, *SEGMENT)[:1] == orders("382456719")).all()
    assert (partially_mapped(*pair, *SEGMENT) == orders("932456718", "173826549")).all()
    assert (cycle_crossover(*pair) == orders("137426589", "923856714")).all()


def test_edges_are_chosen_by_being_common_then_by_shortest_list_then_by_luck():
    # From 1, the lists of 2, 4 and 5 are (3 8), (3 5 8) and (4 6), and that of 9 is (3 4 8).
    luck = np.full((1, 9), 0.5)
    luck[0, [4, 6]] = 0.1
    assert (edge_crossover(PARENTS[:1], PARENTS[1:], luck)[:, :3] == orders("156")).all()


def plain_order(own, mate, start, stop):
    child, kept = list(own), set(own[start:stop])
    others = [city for city in mate[stop:] + mate[:stop] if city not in kept]
    for locus, city in enumerate(others, stop):
        child[locus % len(own)] = city
    return child


def plain_mapped(own, mate, start, stop):
    child = list(mate)
    child[start:stop] = own[start:stop]
    for city in set(mate[start:stop]) - set(own[start:stop]):
        locus = mate.index(city)
        while start <= locus < stop:
            locus = mate.index(own[locus])
        child[locus] = city
    return child


def plain_cycle(own, mate):
    child, giver, other = [None] * len(own), own, mate
    while None in child:
        locus = child.index(None)
        while child[locus] is None:
            child[locus] = giver[locus]
            locus = own.index(mate[locus])
        giver, other = other, giver
    return child


def plain_edge(own, mate, luck):
    lists = {city: [] for city in own}
    for parent in (own, mate):
        for one, other in zip(parent, parent[1:] + parent[:1], strict=True):
            lists[one].append(other)
            lists[other].append(one)
    child, left = own[:1], set(own[1:])
    while left:
        listed = lists[child[-1]]
        options = [
            (-listed.count(city), len(left & set(lists[city])), luck[city], city)
            for city in left & set(listed)
        ]
        child.append(min(options or [(luck[city], city) for city in left])[-1])
        left.remove(child[-1])
    return child


@pytest.mark.parametrize(
    ("rows", "length"), [(0, 5), (1, 6), (20, 2), (60, 3), (200, 8), (50, 33), (9, 5000)]
)
@pytest.mark.parametrize(
    ("cross", "plain", "needs"),
    [
        (order_crossover, plain_order, ["start", "stop"]),
        (partially_mapped, plain_mapped, ["start", "stop"]),
        (cycle_crossover, plain_cycle, []),
        (edge_crossover, plain_edge, ["luck"]),
    ],
)
def test_each_row_is_what_a_plain_loop_makes(cross, plain, needs, rows, length):
    random = np.random.default_rng(length)
    own, mate = random.random((2, rows, length)).argsort().astype(np.int16)
    mate[1::5] = np.roll(own[1::5], 1, axis=1)  # the longest chains and cycles
    mate[2::9] = own[2::9]
    start = random.integers(length, size=rows)
    drawn = {
        "start": start,
        "stop": random.integers(start, length) + 1,
        "luck": random.random((rows, length)),
    }
    arguments = [own, mate, *(drawn[name] for name in needs)]
    for argument in arguments:
        argument.flags.writeable = False
    children = cross(*arguments)
    assert (children.shape, children.dtype) == (own.shape, own.dtype)
    by_row = zip(*(argument.tolist() for argument in arguments), strict=True)
    assert children.tolist() == [plain(*row) for row in by_row]
