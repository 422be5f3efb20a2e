"""Whatever a file holds, its reader gives a result or one of our own messages."""

import json
import random
import re
from base64 import b64encode
from contextlib import suppress
from io import BytesIO
from zipfile import ZipFile

import pytest

from engine.errors import InputError
from engine.files.archive import EMBEDDED
from engine.files.examples import examples
from engine.files.saved_experiment import save_experiment
from engine.files.saved_run import save_run
from engine.files.sources import open_document
from engine.lessons.script import open_lesson
from engine.settings import resolve
from engine.timeline import Timeline
from tests.helpers import ROOT, conducted, finished, make

WORDS = [
    *("", "0", "-1", "2", "0.5", "1,5", "1e308", "1e999", "9" * 30, "9" * 5000, "nan", "inf", "²"),
    *("true", '""', '"x"', '"é"', '"\\u0000"', f'"{"a" * 300}"', "2024-01-31", "[]", "{}", "[[]]"),
    *("[1, 2]", '["x"]', "[{}]", "{ kind = 1 }", "{ kind = [] }", '{ file = "\\u0000" }', "EOF"),
    *("kind", "file", "method", "problem", "algorithm", "changes", "variables", "\n", ";", '"'),
]
VALUES = [None, True, -1, 0, 2, 10**30, 0.5, 1e308, "", "x", [], {}, [[]], [None], {"kind": 1}]
_PIECE = re.compile(r'"[^"\n]*"|(?<== )[\[{].*[\]}]|[\w.-]+')
_TSP = "NAME: t\nTYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: "
_POINTS = "\nNODE_COORD_SECTION\n1 0 0\n2 3.5 0\n3 3 4\n4 0 4\nEOF\n"
_ROWS = "".join(f"{n};{n * n},5;{'ab'[n % 2]}\n" for n in range(12))
TEXTS = {
    "settings": [re.sub(r"(?m)^#.*\n", "", each.text) for each in examples().values()],
    "lesson": [
        re.sub(r'(?s)""".*?"""', '"Words."', path.read_text(encoding="utf-8"))
        for path in sorted((ROOT / "resources/lessons").iterdir())[:6]
    ],
    "tsp": [
        *(_TSP + metric + _POINTS for metric in ("EUC_2D", "GEO", "ATT")),
        _TSP + "EXPLICIT\nEDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION\n1 2 3\n4 5\n6\nEOF\n",
        "id,city,x,y\n1,A,0,0\n2,B,1.5,2\n3,C,4,1\n4,D,2,2\n",
        "lat,lon\n50,1\n51.5,2\n52,-3\n",
        ",A,B,C\nA,0,1,2\nB,1,0,3\nC,2,3,0\n",
    ],
    "knapsack": [
        "Capacity: 9\nname,value,weight\na,1,2\nb,3.5,4\nc,5,6\n",
        "3 10\n1 2\n3 4\n5 6\n0 1 1\n",
        "knap\nn 2\nc 5\nz 3\ntime 0.00\n1,1,2,0\n2,3,4,1\n-----\n",
    ],
    "regression": ["x;y;kind\n" + _ROWS],
    "classification": ["x;y;kind\n" + _ROWS],
}


def mistyped(chance, text):
    """With a few words or values replaced, and now and then cut short."""
    for _ in range(chance.choice([1, 1, 2, 4])):
        if pieces := list(_PIECE.finditer(text)):
            piece = chance.choice(pieces)
            word = chance.choice([chance.choice(WORDS)] * 3 + [chance.choice(pieces)[0]])
            text = text[: piece.start()] + word + text[piece.end() :]
    return text[: chance.randint(0, len(text))] if chance.random() < 0.1 else text


def read(kind, path):
    with suppress(InputError):
        if kind == "settings":
            open_document(str(path))
        elif kind == "lesson":
            open_lesson(str(path))
        else:
            resolve({"problem": {"kind": kind, "file": str(path)}})


def saved_files(folder):
    changes = [{"generation": 1, "algorithm": {"elites": 2}}]
    run = finished(make(stop__generations=3, algorithm__population=4, changes=changes))
    save_run(Timeline.of(run.snapshot()), folder / "run.evo")
    save_experiment(conducted(repeats=2, vary={"algorithm.elites": [0, 1]}), folder / "sweep.evo")
    return [folder / "run.evo", folder / "sweep.evo"]


def _places(holder):
    for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _places(holder[key])


def spoilt(chance, source):
    """A sound zip, with one value of its index or one byte of an array changed; or its report."""
    with ZipFile(source) as old, ZipFile(buffer := BytesIO(), "w") as new:
        victim = chance.choice([old.namelist()[0], chance.choice(old.namelist())])
        for name in old.namelist():
            data = bytearray(old.read(name))
            if name == victim and name.endswith(".json"):
                holder, key = chance.choice(list(_places(index := json.loads(data))))
                holder[key] = chance.choice(VALUES)
                data = json.dumps(index).encode()
            elif name == victim:
                data[chance.randrange(len(data))] = chance.randrange(256)
            new.writestr(name, bytes(data))
    if chance.random() < 0.8:
        (path := source.with_name("spoilt.evo")).write_bytes(buffer.getvalue())
    else:
        page = f'<a href="{EMBEDDED}{b64encode(buffer.getvalue()).decode()}">Open</a>'
        (path := source.with_name("spoilt.html")).write_text(page[: chance.choice([None, 999])])
    return path


@pytest.mark.parametrize("kind", TEXTS)
def test_any_text_gives_a_result_or_our_own_error(kind, tmp_path):
    chance, path = random.Random(kind), tmp_path / "given.txt"
    for _ in range(50):
        path.write_text(mistyped(chance, chance.choice(TEXTS[kind])), encoding="utf-8")
        read(kind, path)


def test_any_saved_file_or_report_gives_a_result_or_our_own_error(tmp_path):
    chance = random.Random(1)
    for source in saved_files(tmp_path) * 40:
        read("settings", spoilt(chance, source))
