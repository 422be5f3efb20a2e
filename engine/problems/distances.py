"""Distances between cities, and places for cities of which only the distances are known."""

from collections.abc import Callable, Sequence

import numpy as np

from engine.population import Array

_EARTH_RADIUS = 6371.0088  # the mean, in km
# TSPLIB's published lengths depend on its own rough values.
_TSPLIB_RADIUS = 6378.388
_TSPLIB_PI = 3.141592


def _squared(city: Array, others: Array) -> Array:
    return (others[:, 0] - city[0]) ** 2 + (others[:, 1] - city[1]) ** 2


def _euclidean(city: Array, others: Array) -> Array:
    return np.sqrt(_squared(city, others))


def _geo(city: Array, others: Array) -> Array:
    """Whole kilometres, where 38.24 stands for 38 degrees and 24 minutes."""

    def radians(angle: Array) -> Array:
        degrees = np.trunc(angle)
        return _TSPLIB_PI * (degrees + 5 * (angle - degrees) / 3) / 180

    (latitude, longitude), (latitudes, longitudes) = radians(city), radians(others).T
    across = np.cos(longitude - longitudes)
    cosine = (1 + across) * np.cos(latitude - latitudes) - (1 - across) * np.cos(
        latitude + latitudes
    )
    return np.floor(_TSPLIB_RADIUS * np.arccos(np.clip(cosine / 2, -1, 1)) + 1)


def _great_circle(city: Array, others: Array) -> Array:
    """Kilometres to the nearest metre, by the haversine, which stays accurate for near cities."""
    city, others = np.radians(city), np.radians(others)
    north, east = (np.sin((others - city) / 2) ** 2).T
    haversine = north + np.cos(city[0]) * np.cos(others[:, 0]) * east
    return np.round(2 * _EARTH_RADIUS * np.arcsin(np.sqrt(np.clip(haversine, 0, 1))), 3)


# Each gives the distances from one city, `(2,)`, to others, `(n, 2)`.
METRICS: dict[str, Callable[[Array, Array], Array]] = {
    "euclidean": _euclidean,
    "euc-2d": lambda city, others: np.floor(_euclidean(city, others) + 0.5),  # halves go up
    "ceil-2d": lambda city, others: np.ceil(_euclidean(city, others)),
    "att": lambda city, others: np.ceil(np.sqrt(_squared(city, others) / 10)),
    "geo": _geo,
    "great-circle": _great_circle,
}


def distance_matrix(points: Array, metric: str) -> Array:
    """The distances `(n, n)` between points `(n, 2)`."""
    points, measure = np.asarray(points, dtype=float), METRICS[metric]
    matrix = np.zeros((len(points), len(points)))
    # A row at a time needs no memory but the result's, and mirroring makes it exactly symmetric.
    for i in range(1, len(points)):
        matrix[i, :i] = matrix[:i, i] = measure(points[i], points[:i])
    return matrix


def from_triangle(rows: Sequence[Sequence[float]]) -> Array:
    """The distances `(n, n)` from the rows below the diagonal, [[d21], [d31, d32], ...]."""
    matrix = np.zeros((len(rows) + 1, len(rows) + 1))
    for i, row in enumerate(rows, 1):
        matrix[i, :i] = matrix[:i, i] = row
    return matrix


def layout(distances: Array) -> Array:
    """Points `(n, 2)` about this far apart, by classical scaling (Torgerson, 1952)."""
    products = -0.5 * np.asarray(distances, dtype=float) ** 2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    # Only two eigenvectors are wanted, and iterating on a few is far quicker than finding all.
    basis = np.random.default_rng(0).standard_normal((len(products), min(len(products), 16)))
    for _ in range(20):
        basis = np.linalg.qr(products @ basis).Q
    values, vectors = np.linalg.eigh(basis.T @ products @ basis)
    points = basis @ vectors[:, [-1, -2]] * np.sqrt(values[[-1, -2]].clip(min=0))
    # An eigenvector's sign is arbitrary, and the map should not flip between computers.
    return points * np.where(points[abs(points).argmax(axis=0), [0, 1]] < 0, -1, 1)
