import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from engine.errors import InputError, SettingError
from engine.limits import CODE_BYTES
from engine.problems import child
from engine.problems.child import StoppedError, busy_seconds, stop_children
from engine.problems.python import PythonFunction
from engine.trust import UntrustedError, trust, trust_everything

XY = {"x": [0, 10], "y": [0, 1]}
POINTS = np.array([[[3, 1], [5, 0.5]]])
PLAIN = "def fitness(x): return x"
# Shared by several tests, since each piece of code costs a process.
MOODY = """\
import itertools, json, os, sys
import numpy as np
def fitness(x):
    if x == 1: return json.loads("?")
    if x == 2: return input("x? ")
    if x == 3: sys.exit()
    if x == 4: os._exit(7)
    if x == 5: return "five"
    if x == 6: return np.zeros(2)
    if x == 7: return (-x) ** 0.5
    if x == 8: os.write(2, b"stuck\\n"); sum(itertools.repeat(0))
    if x == 9: return os.getpid()
    return {-1: None, -2: np.nan, -3: np.inf, -4: 10**400}.get(x, x)
if __name__ == "__main__":
    sys.exit()
"""


@pytest.fixture(autouse=True)
def _forget_trust(monkeypatch):
    monkeypatch.setattr("engine.trust._trusted", {PythonFunction().code})
    monkeypatch.setattr("engine.trust._trusts_everything", False)


def trusted(code, **values):
    trust(code)
    return PythonFunction(name="mine.py", code=code, **values)


def at(problem, *xs):
    return problem.evaluate(np.array(xs, float)[:, None]).tolist()


def test_the_sample_needs_no_agreement():
    assert at(PythonFunction(), 0) == [45]


@pytest.mark.parametrize(
    ("code", "vectorized"),
    [
        ("def fitness(y, X, scale=1): return scale * (X - y) * (type(y) is float)", False),
        ("def fitness(x): return x[0] - x[1]", False),
        ("fitness = lambda x, y: list(x[:] - y[:])", True),
        ("def fitness(v):\n v[:, 0] -= v[:, 1]\n return v[:, 0]", True),
    ],
)
def test_ways_of_being_called(code, vectorized):
    problem = trusted(code, variables=XY, vectorized=vectorized)
    assert problem.evaluate(POINTS).tolist() == [[2, 4.5]]
    assert problem.evaluate(POINTS[0, 0]).shape == ()
    assert problem.evaluate(POINTS[:, :0]).shape == (1, 0)


def test_one_argument_that_is_not_the_variable_is_an_array():
    assert at(trusted("def fitness(v): return v[0]", variables={"x": [0, 5]}), 2) == [2]


@pytest.mark.parametrize(
    ("code", "ranges"),
    [
        ("def fitness(a, B, c=1): ...", {"a": (-10, 10), "b": (-10, 10)}),
        ("variables = {'T': [0, 1]}\ndef fitness(T): ...", {"t": (0, 1)}),
        ("bounds = 0, 1\ndef fitness(a, b): ...", {"a": (0, 1), "b": (0, 1)}),
        ("bounds = [(0, 1), (2, 3)]\ndef fitness(a, b): ...", {"a": (0, 1), "b": (2, 3)}),
        ("BOUNDS: list = [(-5, 5)] * 2\ndef fitness(x): ...", {"x1": (-5, 5), "x2": (-5, 5)}),
    ],
)
def test_ranges_are_found_in_the_file(code, ranges):
    problem = PythonFunction(code=code)
    assert problem.ranges() == ranges
    values = {key: value for key, value in problem.as_dict().items() if key != "kind"}
    assert PythonFunction(**values).same_as(problem)


def test_settings_outrank_the_file():
    code = f"goal = 'minimise'\nvectorized = True\nbounds = f()\n{PLAIN}"
    stated = PythonFunction(code=code, variables=XY)
    assert (stated.goal, stated.vectorized) == ("minimize", True)
    given = PythonFunction(code=code, variables=XY, goal="maximize", vectorized=False)
    assert (given.goal, given.vectorized) == ("maximize", False)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"code": "\ndef fitness(x)\n  return x"}, "line 2 is not valid Python"),
        ({"code": f"{PLAIN}\nreturn 1"}, "line 2 is not valid Python"),
        ({"code": "def cost(x): ..."}, "no function called fitness"),
        ({"code": "def fitness(): ..."}, "plain arguments"),
        ({"code": "def fitness(x, X): ..."}, "only in case"),
        ({"code": "x = " + "-" * 50_000 + "1"}, "nested too deeply"),
        ({"code": "\0"}, "code: "),
        ({"code": 3}, "no function called fitness"),
        ({"code": f"bounds = [(0, n)]\n{PLAIN}"}, "line 1: .* write it out"),
        ({"code": f"bounds = [(0, 1)] * 10000000000\n{PLAIN}"}, "line 1"),
        ({"code": f"bounds = (5, 1)\n{PLAIN}"}, "line 1: variables.x runs from 5 down to 1"),
        ({"code": f"goal = 'up'\n{PLAIN}"}, "line 1: goal"),
        ({"code": "def fitness(x, z): ...", "variables": XY}, "no range for z"),
        ({"code": "def fitness(x, y): ...", "variables": XY | {"z": [0, 1]}}, "z: is not an arg"),
        ({"variables": {"x": [1, 0]}}, "put the lower first"),
        ({"file": "mine.py"}, "file: "),
    ],
)
def test_mistakes_are_found_without_running(values, message):
    with pytest.raises(SettingError, match=message):
        PythonFunction(**values)


def test_files_are_read_as_python_reads_them(tmp_path):
    path = tmp_path / "mine.py"
    for content, code in {
        b"# coding: latin-1\r\n# \xe9\r\n": "# coding: latin-1\n# é\n",
        b"\xef\xbb\xbf# \xc3\xa9": "# é",
    }.items():
        path.write_bytes(content)
        assert PythonFunction.read(path) == {"name": "mine.py", "code": code}
    for content in (b"\n\n\xe9", "x".encode("utf-16"), b"# coding: hex", b"#" * (CODE_BYTES + 1)):
        path.write_bytes(content)
        with pytest.raises(InputError, match=r"mine\.py"):
            PythonFunction.read(path)
    for unreadable in (tmp_path, tmp_path / "absent.py"):
        with pytest.raises(InputError):
            PythonFunction.read(unreadable)


def test_nothing_runs_until_the_user_agrees(tmp_path):
    mark, path = tmp_path / "ran", tmp_path / "mine.py"
    path.write_text(f"open({str(mark)!r}, 'w').close()\n{PLAIN}", encoding="utf-8")
    problem = PythonFunction(**PythonFunction.read(path))
    problem.optimum()
    with pytest.raises(UntrustedError, match="--trust") as refusal:
        at(problem, 1)
    assert (refusal.value.name, refusal.value.code) == ("mine.py", problem.code)
    trust_everything()
    problem.optimum()  # as the window's thread would
    assert not mark.exists()
    with ThreadPoolExecutor() as engine:
        engine.submit(problem.optimum).result()
    assert problem.approximate(np.array([1.0])) == pytest.approx(1)


def test_invalid_fitness():
    assert not np.isfinite(at(trusted(MOODY), -1, -2, -3, -4)).any()


@pytest.mark.parametrize(
    ("x", "message"),
    [
        (1, r"mine.py, line 4, `if x == 1: return json.loads.*`: JSONDecodeError"),
        (2, r"line 5.*input\(\) has no keyboard"),
        (3, "line 6.*tried to exit"),
        (4, "exit status 7"),
        (5, "returned the str 'five'"),
        (6, r"shape \(2,\)"),
        (7, "returned the complex"),
    ],
)
def test_a_failure_is_explained_and_survived(x, message):
    with pytest.raises(InputError, match=message):
        at(trusted(MOODY), 0, x)
    assert at(trusted(MOODY), 0.5) == [0.5]


def test_a_vectorised_answer_needs_a_number_for_each():
    with pytest.raises(InputError, match=r"shape \(2, 2\).*shape \(2,\)"):
        trusted(PLAIN, variables=XY, vectorized=True).evaluate(POINTS)


def test_a_failure_to_load_is_told_each_time():
    for _ in range(2):
        with pytest.raises(InputError, match=r"line 1.*ModuleNotFoundError"):
            at(trusted(f"import formula\n{PLAIN}"), 1)


def test_prints_go_to_standard_error(capfd):
    code = "import os\nprint('top')\ndef fitness(x):\n os.write(1, b'raw')\n return x"
    assert at(trusted(code), 1) == [1]
    out, err = capfd.readouterr()
    assert (out, err.split()) == ("", ["top", "raw"])


@pytest.mark.parametrize("code", [MOODY, f"while True: pass\n{PLAIN}"], ids=["call", "load"])
def test_stop_ends_endless_loops_and_those_in_line(code):
    problem = trusted(code)
    with ThreadPoolExecutor() as threads:
        calls = [threads.submit(at, problem, 8) for _ in range(2)]
        while busy_seconds() < 0.3:
            time.sleep(0.01)
        began = time.monotonic()
        stop_children()
        assert all(isinstance(call.exception(), StoppedError) for call in calls)
        assert time.monotonic() - began < 0.2
    assert busy_seconds() == 0
    assert at(trusted(MOODY), 0) == [0]


def test_a_child_is_shared_and_outlives_an_idle_stop():
    problem = trusted(MOODY)
    pid = at(problem, 9)
    stop_children()
    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(lambda x: at(problem, x, 9), range(10, 200)))
    assert answers == [[x, *pid] for x in range(10, 200)]


def test_the_oldest_child_makes_way(monkeypatch):
    monkeypatch.setattr(child, "MOST_CHILDREN", 1)
    pid = at(trusted(MOODY), 9)
    at(PythonFunction(), 0)
    assert at(trusted(MOODY), 9) != pid


@pytest.mark.parametrize("ending", ["kill", "ctrl+c"])
def test_a_stuck_child_ends_quietly_with_its_parent(ending):
    if ending == "ctrl+c" and sys.platform == "win32":
        pytest.skip("needs a console")
    script = f"""
import signal, numpy
from engine.problems.child import Function, StoppedError, stop_children
from engine.trust import trust_everything
trust_everything()
signal.signal(signal.SIGINT, lambda *_: stop_children())
try: Function("mine.py", {MOODY!r}, True, False)(numpy.array([[8]]))
except StoppedError: pass
"""
    command, root = [sys.executable, "-c", script], Path(__file__).parents[3]
    with subprocess.Popen(command, cwd=root, stderr=subprocess.PIPE, start_new_session=True) as app:
        assert app.stderr.readline().strip() == b"stuck"
        app.kill() if ending == "kill" else os.killpg(app.pid, signal.SIGINT)
        # The pipe stays open for as long as any process that shares it is alive.
        assert app.communicate(timeout=5)[1] == b""


def test_the_survey_is_interpolated_without_the_child(monkeypatch):
    code = "def fitness(y, x): return x - 2 * y + 0 / x"
    problem, twin = trusted(code, variables=XY), trusted(code, variables=XY)
    assert np.isnan(problem.approximate(POINTS)).all()
    assert problem.optimum() is None
    monkeypatch.delattr(child, "_turn")
    assert twin.optimum() is None
    assert twin.approximate(POINTS) == pytest.approx(np.array([[1, 4]]))
    assert np.isnan(problem.approximate(np.zeros(2)))
    assert problem == twin == trusted(code, variables=XY)


@pytest.mark.parametrize(("pause", "is_drawn"), [(0.005, True), (60, False)])
def test_the_survey_keeps_to_its_time(monkeypatch, pause, is_drawn):
    monkeypatch.setattr("engine.problems.survey._SURVEY_SECONDS", 0.15)
    problem = trusted(f"import time\ndef fitness(x): return time.sleep({pause}) or x")
    at(problem)
    began = time.monotonic()
    problem.optimum()
    assert time.monotonic() - began < 0.6
    assert np.isfinite(problem.approximate(np.ones(1))) == is_drawn
