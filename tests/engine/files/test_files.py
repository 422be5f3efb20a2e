import csv

import pytest

from engine.errors import InputError
from engine.files.logs import write_individuals, write_log
from engine.files.settings_file import parse_assignment, read_settings, write_settings
from engine.settings import resolve
from tests.helpers import finished, formula, make

CLEAN = '[problem]\nexpression = "π x²"\nvariables = { x = [0, 2] }\n[algorithm]\npopulation = 10\n'


def rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    "variant",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        "# A title\n\n" + CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("problem", "Problem")
        .replace("{ x", "{ X")
        .replace("population", "POPULATION"),
        CLEAN.replace("= 10", "= 1e1"),
        CLEAN.replace("= 10", '= "10"'),
    ],
)
def test_settings_as_people_save_them(tmp_path, variant):
    (tmp_path / "clean.toml").write_bytes(CLEAN.encode())
    (tmp_path / "variant.toml").write_bytes(variant.encode())
    clean, other = (
        resolve(read_settings(tmp_path / name)) for name in ("clean.toml", "variant.toml")
    )
    assert clean == other


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"PK\x03\x04\0\0", "not plain text"),
        (b"[algorithm]\nrate = 0,5", "line 2"),
        ("seed =\xa01".encode(), "no-break spaces"),
        (b"seed = 1\nSeed = 2", "given twice"),
        (b"seed = " + b"[" * 5000, "not valid TOML"),
        (b"seed = " + b"9" * 5000, "not valid TOML"),
    ],
    ids=range(6),
)
def test_an_unreadable_file_names_the_cause(tmp_path, content, words):
    (tmp_path / "bad.toml").write_bytes(content)
    with pytest.raises(InputError, match=words):
        read_settings(tmp_path / "bad.toml")


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.toml").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(InputError, match="200 MB"):
        read_settings(tmp_path / "huge.toml")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("seed=3", ("seed", 3)),
        ("Problem.Expression = y=x^2", ("problem.expression", "y=x^2")),
        ("a={ x = [0, 1] }", ("a", {"x": [0, 1]})),
    ],
)
def test_assignments(text, expected):
    assert parse_assignment(text) == expected


def test_exported_settings_open_again_with_their_changes(tmp_path):
    settings = make(
        problem__expression="π x² − |x|",
        changes=[{"generation": 4, "algorithm": {"survivors": "best"}}],
    )
    write_settings(settings, tmp_path / "mes réglages.toml")
    assert resolve(read_settings(tmp_path / "mes réglages.toml")) == settings


def test_the_log_has_a_row_for_each_generation_and_marks_changes(tmp_path):
    run = finished(
        make(stop__generations=3000, changes=[{"generation": 2, "algorithm": {"elites": 3}}])
    )
    write_log(run.snapshot(), tmp_path / "log.csv")
    table = rows(tmp_path / "log.csv")
    first = "generation evaluations best mean worst std best_so_far diversity"
    assert " ".join(table[0]).startswith(first)
    assert [float(row["mean"]) for row in table] == run.log()["mean"].tolist()
    assert {row["generation"]: row["change"] for row in table if row["change"]} == {
        "2": "elites 1 -> 3"
    }


def test_every_individual_of_every_generation(tmp_path):
    settings = formula("sqrt(x)", -1, 1, algorithm__population=5, stop__generations=40)
    write_individuals(finished(settings, budget=500).snapshot(), tmp_path / "all.csv")
    table = rows(tmp_path / "all.csv")
    assert [(int(row["generation"]), int(row["individual"])) for row in table] == [
        (generation, individual) for generation in range(41) for individual in range(1, 6)
    ]
    for row in table:
        x = -1 + 2 * int(row["bits"], 2) / 1023
        assert float(row["x"]) == pytest.approx(x)
        assert row["fitness"] == "" if x < 0 else float(row["fitness"]) == pytest.approx(x**0.5)


def test_a_failed_write_leaves_the_old_file_whole(tmp_path):
    def full_disk(generation):
        raise OSError(28, "No space left on device")

    (tmp_path / "log.csv").write_text("old")
    with pytest.raises(InputError, match="no space left"):
        write_log(finished(make()).snapshot(), tmp_path / "log.csv", full_disk)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
