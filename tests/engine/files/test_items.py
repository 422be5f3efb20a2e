from pathlib import Path

import numpy as np
import pytest

from engine import limits
from engine.errors import InputError
from engine.files.items import read_items

DATA = Path(__file__).parents[4] / "shared" / "data" / "knapsack"

ITEMS = {"name": "t", "values": [60, 100, 120], "weights": [10, 20.5, 30]}
TABLE = "value,weight\n60,10\n100,20.5\n120,30\n"
COUNTED = "3 50\n60 10\n100 20.5\n120 30\n"
ORIGINAL = "t\nn 3\nc 50\nz 180\ntime 0.00\n1,60,10,1\n2,100,20.5,0\n3,120,30,1\n-----\n\n"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "t.txt").write_text(text, encoding="utf-8")
        return read_items(tmp_path / "t.txt")

    return read


@pytest.mark.parametrize(
    "text",
    [
        COUNTED,
        COUNTED + "1 0 1\n",
        COUNTED.replace(" ", ";").replace(".", ","),
        "A small instance\n\n" + COUNTED,
        ORIGINAL,
        ORIGINAL + ORIGINAL.replace("50", "70"),
        "Capacity: 50\n" + TABLE,
        "Capacity (kg),50\n\n" + TABLE,
        "Capacity: 50\n" + TABLE.replace(",", " "),
        "Weight (kg);PROFIT;Capacity\n10;60;50\n20,5;100;\n30;120;\n",
    ],
)
def test_every_layout_gives_the_same_items(read, text):
    assert read(text) == ITEMS | {"capacity": 50}


def test_labels_and_no_capacity(read):
    text = "Item,Value,Weight\ntent,60,10\nstove,100,20.5\nrope,120,30\nTotal,280,60.5"
    assert read(text) == ITEMS | {"labels": ["tent", "stove", "rope"]}


def test_a_last_item_of_ones_is_no_solution(read):
    assert read("2 5\n3 4\n1 1\n")["values"] == [3, 1]
    assert read("2 5\n3 4\n1 1\n1 0\n")["values"] == [3, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (COUNTED + "5 5\n", "row 1: this announces 3 items, and the file has 4"),
        (COUNTED.replace("100 ", ""), "row 3: an item needs"),
        (COUNTED.replace("50", "-50"), "row 1: .*negative"),
        (TABLE.replace("30", "-30"), "row 4: .*negative"),
        (TABLE.replace("30", ""), 'row 4: there is no number under "weight"'),
        (TABLE.replace("weight", "colour"), 'no column named "weight"'),
        ("Capacity: 1,500\nvalue,weight\n1,2\n3,4", "row 1: .*could be"),
        ("value,weight,capacity\n1,2,5\n3,4,6", "row 3: .*both 5 and 6"),
    ],
)
def test_mistakes_are_named(read, text, message):
    with pytest.raises(InputError, match=r"t\.txt.*" + message):
        read(text)


@pytest.mark.parametrize("text", [TABLE, COUNTED, ORIGINAL])
def test_too_many_items(read, monkeypatch, text):
    monkeypatch.setattr(limits, "GENES", 2)
    with pytest.raises(InputError, match="limit of 2 items"):
        read(text)


@pytest.mark.skipif(not DATA.is_dir(), reason="needs Pisinger's instances")
@pytest.mark.parametrize(
    ("name", "optimum"),
    [
        ("f1_l-d_kp_10_269", 295),
        ("f2_l-d_kp_20_878", 1024),
        ("knapPI_1_100_1000_1", 9147),
        ("knapPI_2_200_1000_1", 1634),
        ("knapPI_3_100_1000_1", 2397),
        ("knapPI_1_1000_1000_1", 54503),
    ],
)
def test_instances_have_their_published_optima(name, optimum):
    items = read_items(DATA / f"{name}.txt")
    best = np.zeros(items["capacity"] + 1)
    for value, weight in zip(items["values"], items["weights"], strict=True):
        best[weight:] = np.maximum(best[weight:], best[:-weight] + value)
    assert best[-1] == optimum
