import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import tomli_w

from main import main
from scripts.write_reference import PAGE, page
from tests.helpers import SINE_PEAKS

ROOT = Path(__file__).parent.parent


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "peaks.toml"
    path.write_text(tomli_w.dumps(SINE_PEAKS))
    return str(path)


def result(capsys, *arguments):
    assert main(["run", "--json", *arguments]) == 0
    return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)


def python(*arguments, without=()):
    environment = {key: value for key, value in os.environ.items() if key not in without}
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


def test_nine_seeds_in_ten_reach_the_best_point(capsys, source):
    results = [result(capsys, source, "--seed", str(seed)) for seed in range(1, 101)]
    assert sum(each["best_fitness"] >= 52.8982 for each in results) >= 90


def test_the_json_result(capsys, source):
    found = result(capsys, source, "--set", "stop.generations=50", "--seed", "4")
    assert found.pop("seconds") > 0
    assert found.pop("version")
    assert found == {
        "seed": 4,
        "generations": 50,
        "evaluations": 100 + 50 * 99,
        "invalid": 0,
        "goal": "maximize",
        "stop_reason": "generations",
        "best_fitness": pytest.approx(52.8982183293),
        "best_solution": {"x": pytest.approx(290 / 1023)},
        "metrics": {},
    }


def test_exported_settings_repeat_the_run(capsys, tmp_path):
    result(capsys, "rastrigin", "--seed", "9", "--out", str(tmp_path / "a"), "--individuals")
    result(capsys, str(tmp_path / "a/settings.toml"), "--out", str(tmp_path / "b"), "--individuals")
    for name in ("log.csv", "settings.toml", "individuals.csv"):
        assert (tmp_path / "a" / name).read_bytes() == (tmp_path / "b" / name).read_bytes()


def test_out_overwrites_nothing_without_force(capsys, tmp_path):
    (tmp_path / "log.csv").write_text("mine")
    assert main(["run", "onemax", "--out", str(tmp_path)]) == 2
    assert "--force" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    assert main(["run", "onemax", "--out", str(tmp_path), "--force"]) == 0
    assert (tmp_path / "log.csv").read_text().startswith("generation,")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["run", "sine-peeks"], 'did you mean "sine-peaks"'),
        (["run", "missing.toml"], "no such file"),
        (["run", "."], "is a directory"),
        (["run", "onemax", "--set", "population"], "KEY=VALUE"),
        (["run", "onemax", "--set", "seed.x=1"], "not a table"),
        (["run", "onemax", "--set", "algorithm.population=0"], "algorithm.population"),
        (["run", "onemax", "--plots", "png"], "--out"),
        (["run", "onemax", "--out", str(ROOT / "main.py" / "x")], "Cannot make the folder"),
        (["missing.toml"], "no such file"),
    ],
)
def test_bad_input_is_one_line_and_status_2(capsys, arguments, words):
    assert main(arguments) == 2
    printed = capsys.readouterr()
    assert words in printed.err
    assert (printed.out, printed.err.count("\n")) == ("", 1)


def test_list(capsys):
    assert main(["list"]) == 0
    words = set(capsys.readouterr().out.split())
    assert {"sine-peaks-elite", "rastrigin", "ga", "tournament", "n-point", "steady-state"} <= words


def test_a_run_without_plots_imports_no_qt():
    code = "import main, sys; main.main(['run', 'onemax']); sys.exit('PySide6' in sys.modules)"
    assert python("-c", code).returncode == 0


NO_DISPLAY = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def test_plots_need_no_display(tmp_path):
    done = python(
        "main.py", "run", "onemax", "--out", tmp_path, "--plots", "png", without=NO_DISPLAY
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert {"landscape", "convergence", "chromosomes"} <= {
        path.stem for path in tmp_path.glob("*.png")
    }


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_the_window_says_when_there_is_no_display():
    done = python("main.py", without=(*NO_DISPLAY, "XDG_RUNTIME_DIR", "XDG_SESSION_TYPE"))
    assert done.returncode == 2
    assert "there is no display" in done.stderr


def test_the_reference_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == page(), "run scripts/write_reference.py"
