from pathlib import Path

import numpy as np
import pytest

from engine.errors import InputError
from engine.files.cities import read_cities
from engine.problems.distances import METRICS, distance_matrix, from_triangle, layout

DATA = Path(__file__).parents[4] / "shared" / "data" / "tsp"
shared = pytest.mark.skipif(not DATA.is_dir(), reason="needs the TSPLIB instances")

TRIANGLE = [[12], [13, 23], [14, 24, 34]]
PLANE = "NAME : t\nTYPE : TSP\nDIMENSION : 3\nEDGE_WEIGHT_TYPE : EUC_2D\nNODE_COORD_SECTION\n"
THREE = "1 0 0\n2 3 4\n3 1.5e1 8\n"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "t.txt").write_text(text, encoding="utf-8")
        return read_cities(tmp_path / "t.txt")

    return read


def explicit(layout, numbers):
    return (
        "TYPE: TSP (someone)\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\n"
        f"EDGE_WEIGHT_FORMAT: {layout}\nEDGE_WEIGHT_SECTION\n{numbers}\nEOF\n"
    )


@shared
@pytest.mark.parametrize(
    ("name", "length"),
    [
        ("berlin52", 7542),
        ("eil51", 426),
        ("att48", 10628),
        ("ulysses22", 7013),
        ("kroA100", 21282),
        ("bays29", 2020),
        ("a280", 2579),
        ("pr1002", 259045),
    ],
)
def test_optimal_tours_have_their_published_lengths(name, length):
    data = read_cities(DATA / f"{name}.tsp")
    if "distances" in data:
        matrix = from_triangle(data["distances"])
    else:
        matrix = distance_matrix(np.array(data["cities"]), data["metric"])
    words = (DATA / f"{name}.opt.tour").read_text().partition("TOUR_SECTION")[2].split()
    tour = np.array(words[: words.index("-1")], dtype=int) - 1
    assert (data["name"], len(data["cities"])) == (name, len(tour))
    assert matrix[tour, np.roll(tour, 1)].sum() == length


@pytest.mark.parametrize(
    ("layout", "numbers"),
    [
        ("FULL_MATRIX", "0 12 13 14 12 0 23 24\n13 23 0 34 14 24 34 0"),
        ("UPPER_ROW", "12 13 14 23 24 34"),
        ("LOWER_ROW", "12 13 23 14 24 34"),
        ("UPPER_DIAG_ROW", "0 12 13 14 0 23 24 0 34 0"),
        ("LOWER_DIAG_ROW", "0 12 0 13 23 0 14 24 34 0"),
        ("UPPER_COL", "12 13 23 14 24 34"),
        ("LOWER_COL", "12 13 14 23 24 34"),
        ("UPPER_DIAG_COL", "0 12 0 13 23 0 14 24 34 0"),
        ("LOWER_DIAG_COL", "0 12 13 14 0 23 24 0 34 0"),
    ],
)
def test_all_layouts_give_one_matrix(read, layout, numbers):
    assert read(explicit(layout, numbers)) == {"name": "t", "distances": TRIANGLE}


def test_tsplib_keeps_its_own_numbers(read):
    assert "numbers" not in read(PLANE + THREE)
    assert read(PLANE + "0 0 0\n7 3 4\n2 1.125 8\n")["numbers"] == [0, 7, 2]


@pytest.mark.parametrize(
    ("text", "extra"),
    [
        ("x,y\n0,0\n3,4\n15,8.5", {}),
        ("0 0\n3 4\n15 8.5", {}),
        ("1 0 0\n2 3 4\n3 15 8.5", {}),
        ("Y (km);ID;X (km)\n0;5;0\n4;6;3\n8,5;9;15", {"numbers": [5, 6, 9]}),
        ("Towns\n\nCity,x,y\nA,0,0\nB,3,4\nC,15,8.5", {"labels": ["A", "B", "C"]}),
        ("A,0,0\nB,3,4\nC,15,8.5", {"labels": ["A", "B", "C"]}),
    ],
)
def test_tables_of_coordinates(read, text, extra):
    cities = [[0, 0], [3, 4], [15, 8.5]]
    assert read(text) == {"name": "t", "cities": cities, "metric": "euclidean"} | extra


def test_the_globe(read):
    data = read("Lon,Lat\n0,0\n0,90\n180,0\n")
    assert (data["cities"], data["metric"]) == ([[0, 0], [90, 0], [0, 180]], "great-circle")
    # A quarter and a half of a circle with the Earth's mean radius.
    matrix = distance_matrix(np.array(data["cities"]), "great-circle")
    assert matrix[0].tolist() == [0, 10007.557, 20015.114]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("0,12,13,14\n12,0,23,24\n13,23,0,34\n14,24,34,0", ""),
        (",12,13,14\n12,,23,24\n13,23,,34\n14,24,34,", ""),
        ("- 12 13 14\n12 - 23 24\n13 23 - 34\n14 24 34 -", ""),
        ("0,0,0,0\n12,0,0,0\n13,23,0,0\n14,24,34,0", ""),
        ("12\n13 23\n14 24 34", ""),
        ("12 13 14\n23 24\n34", ""),
        ("0\n12;0\n13;23;0\n14;24;34;0", ""),
        (",1,2,3,4\n1,0,12,13,14\n2,12,0,23,24\n3,13,23,0,34\n4,14,24,34,0", ""),
        ("City,1,2,3,4\n1,,,,\n2,12,,,\n3,13,23,,\n4,14,24,34,", ""),
        ("A,B,C,D\n0,12,13,14\n12,0,23,24\n13,23,0,34\n14,24,34,0", "ABCD"),
        ("Roads\nkm,W,X,Y,Z\nW,0,12,13,14\nX,12,0,23,24\nY,13,23,0,34\nZ,14,24,34,0", "WXYZ"),
        (",A,B,C,D\nA,0,12,13,14\nB,,0,23,24\nC,,,0,34\nD,,,,0", "ABCD"),
        (",A,B,C,D\nA,-,12,13,14\nB,,-,23,24\nC,,,-,34\nD,,,,-", "ABCD"),
        (",B,C,D\nA,12,13,14\nB,,23,24\nC,,,34", "ABCD"),
        (",A,B,C\nB,12\nC,13,23\nD,14,24,34", "ABCD"),
        (",A,B,C,D\nA,-\nB,12,-\nC,13,23,-\nD,14,24,34,-", "ABCD"),
        ("A\nB 12\nC 13 23\nD 14 24 34", "ABCD"),
    ],
)
def test_tables_of_distances(read, text, names):
    labels = {"labels": list(names)} if names else {}
    assert read(text) == {"name": "t", "distances": TRIANGLE} | labels


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLANE.replace("EUC_2D", "EUC_3D") + THREE, 'row 4: EDGE_WEIGHT_TYPE "EUC_3D" is not'),
        (PLANE.replace("TSP", "ATSP") + THREE, 'row 2: TYPE "ATSP" is not'),
        ("TYPE: TOUR\nTOUR_SECTION\n1\n2\n3\n-1", 'TYPE "TOUR" is not'),
        (PLANE + THREE + "FIXED_EDGES_SECTION\n1 2\n-1", "row 9: FIXED_EDGES_SECTION"),
        (PLANE + THREE + "4 1 1", "DIMENSION is 3, but .* has 4"),
        (PLANE + THREE.replace("2 3 4", "2 3"), "row 7: a city needs"),
        (PLANE + THREE.replace("2 3 4", "1 3 4"), "row 7: .*number of its own"),
        (PLANE + THREE.replace("2 3 4", "2 nan 4"), "row 7: a number is missing"),
        (PLANE.replace(": 3", ": 5001"), "limit of 5,000"),
        (explicit("UPPER_ROW", "1").replace(": 4", ": 2001"), "limit of 2,000"),
        (explicit("UPPER_ROW", "1 2 3"), "needs 6 distances"),
        (explicit("UPPER_ROW", "1 2 3\n4 -5 6"), "row 7: .* city 2 to city 4 is -5"),
        ("x,y\n1,2\n3,4", "at least 3 cities"),
        ("x,y\n1,2\n3,\n5,6", 'row 3: there is no number under "y"'),
        ("x,y\n1,2\n3,1e200\n5,6", "row 3: .*over the limit"),
        ("lat,lon\n1,2\n95,4\n5,6", "row 3: a latitude"),
        ("a,b\n1,2\n3,4\n5,6", 'no column named "x"'),
        ("5 1 2\n3 4 5\n9 7 8\n1 1 1", "neither coordinates nor"),
        (",A,B,C\nA,0,1,2\nB,1,0,3\nC,2,4,0", "row 4: C to B is 4 but the way back is 3"),
        ("0,1,2,3\n1,0,4\n2,4,0,6\n3,5,6,0", "row 2: found 3 distances where 4"),
        ("1\n2 5\n3 6 7\n4 8 9 9", "could be distances or the cities' numbers"),
    ],
)
def test_mistakes_are_named(read, text, message):
    with pytest.raises(InputError, match=r"t\.txt.*" + message):
        read(text)


@pytest.mark.parametrize(
    ("metric", "distances"),
    [("euclidean", [2.5, 10.25]), ("euc-2d", [3, 10]), ("ceil-2d", [3, 11]), ("att", [1, 4])],
)
def test_rounding(metric, distances):
    points = np.array([[0, 0], [1.5, 2], [0, 10.25]])
    assert distance_matrix(points, metric)[0, 1:].tolist() == distances


@pytest.mark.parametrize("metric", METRICS)
def test_matrices_are_symmetric(metric):
    matrix = distance_matrix(np.random.default_rng(0).uniform(-80, 80, (40, 2)), metric)
    assert (matrix == matrix.T).all() and not matrix.diagonal().any()


@pytest.mark.parametrize("stretch", [(1, 1), (100, 1), (1, 0), (0, 0)])
@pytest.mark.parametrize("count", [3, 60])
def test_a_layout_recovers_a_flat_map(count, stretch):
    matrix = distance_matrix(np.random.default_rng(0).random((count, 2)) * stretch, "euclidean")
    np.testing.assert_allclose(distance_matrix(layout(matrix), "euclidean"), matrix, atol=1e-6)
