"""2-opt, checked by trying every move in a plain loop."""

import numpy as np
import pytest

from engine.operators.two_opt import nearest, two_opt


def between(points):
    return np.linalg.norm(points[:, None] - points, axis=2)


def lengths(tours, distances):
    return distances[tours, np.roll(tours, 1, axis=1)].sum(axis=1)


def case(kind, rows, length):
    random = np.random.default_rng(length)
    costs = random.random((length, length))
    distances = {
        "scattered": between(random.random((length, 2))),
        "duplicates": between(random.integers(4, size=(length, 2)) / 10),
        "in a line": between(random.random((length, 1))),
        "no map": costs + costs.T,
    }[kind]
    tours = random.random((rows, length)).argsort().astype(np.int16)
    tours.flags.writeable = distances.flags.writeable = False
    return tours, distances


def gains(tour, distances, neighbours=None):
    """What each move would gain: all of them, or those that bring a nearer neighbour."""
    for way in (tour, tour[::-1]):
        after = dict(zip(way, way[1:] + way[:1], strict=True))
        for a, b in after.items():
            for c in set(tour) - {a} if neighbours is None else neighbours[a]:
                if neighbours is None or distances[a, c] < distances[a, b]:
                    d = after[c]
                    yield (distances[a, b] + distances[c, d]) - (distances[a, c] + distances[b, d])


def test_a_city_is_not_its_own_neighbour_even_beside_a_duplicate():
    distances = between(np.array([[0.0], [0.0], [3.0], [1.0]]))
    assert nearest(distances, 2).tolist() == [[1, 3], [0, 3], [3, 0], [0, 1]]
    assert nearest(distances, 10).shape == (4, 3)


def test_a_crossed_square_takes_one_move_and_an_uncrossed_one_none():
    distances = between(np.array([[0.0, 0], [0, 1], [1, 1], [1, 0]]))
    tours, moves = two_opt(np.array([[0, 2, 1, 3], [1, 2, 3, 0]]), distances, nearest(distances, 3))
    assert lengths(tours, distances).tolist() == [4, 4]
    assert moves.tolist() == [1, 0]
    assert tours[1].tolist() == [1, 2, 3, 0]


@pytest.mark.parametrize("kind", ["scattered", "duplicates", "in a line", "no map"])
@pytest.mark.parametrize("count", [1, 5, 100])
@pytest.mark.parametrize(("rows", "length"), [(0, 5), (3, 2), (6, 3), (20, 4), (20, 7), (10, 60)])
def test_tours_end_at_a_local_optimum(kind, count, rows, length):
    tours, distances = case(kind, rows, length)
    neighbours = nearest(distances, count)
    improved, moves = two_opt(tours, distances, neighbours)
    assert (improved.shape, improved.dtype) == (tours.shape, tours.dtype)
    assert (np.sort(improved) == np.arange(length)).all()
    assert (lengths(improved, distances) <= lengths(tours, distances) + 1e-9).all()
    assert ((moves > 0) == (improved != tours).any(axis=1)).all()
    for tour in improved.tolist():
        tried = None if count >= length else neighbours  # with every neighbour, no move is missed
        assert max(gains(tour, distances, tried), default=0) <= 0


@pytest.mark.parametrize("kind", ["scattered", "duplicates"])
def test_a_tour_fares_the_same_alone_as_among_others(kind):
    tours, distances = case(kind, 50, 90)
    neighbours = nearest(distances, 8)
    together, moves = two_opt(tours, distances, neighbours)
    for row, tour in enumerate(tours):
        alone, count = two_opt(tour[None], distances, neighbours)
        assert (alone[0].tolist(), count[0]) == (together[row].tolist(), moves[row])
