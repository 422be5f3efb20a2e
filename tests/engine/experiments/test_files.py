"""The command, what it writes, and checking that."""

import csv
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st
from numpy._core._multiarray_umath import __cpu_dispatch__

from engine.errors import InputError
from engine.experiments.conduct import conduct
from engine.experiments.data import report_data
from engine.experiments.report import Report
from engine.experiments.results import Results
from engine.experiments.tables import summary_sheet
from engine.experiments.verification import verify_experiment
from engine.files.saved_experiment import open_experiment, save_experiment
from engine.files.sheets import Sheet
from main import main
from tests.helpers import SMALL, conducted, in_a_new_process, planned, rewrite

FORMAT_1 = Path(__file__).with_name("format-1.evo")
DESIGN = {"repeats": 8, "vary": {"algorithm.population": [4, 30]}, "target": 52.8}


def written(path, base=SMALL, **design):
    path.write_text(tomli_w.dumps(base | {"experiment": DESIGN | design}), encoding="utf-8")
    return str(path)


def printed(capsys, *arguments):
    assert main([*map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def verdict(path):
    return str(verify_experiment(open_experiment(path)).verdict)


@pytest.fixture
def saved(tmp_path):
    save_experiment(conducted(**DESIGN), tmp_path / "a.evo")
    return tmp_path / "a.evo"


def test_run_with_a_cells_settings_and_seed_repeats_its_run(capsys, tmp_path):
    source = written(tmp_path / "a.toml", rivals=True, vary={"algorithm.method": ["ga", "haupt"]})
    for cell in printed(capsys, "experiment", source)["cells"]:
        lines = (tomli_w.dumps({"x": [value]}) for value in cell["settings"].values())
        values = ("".join(line.splitlines()[1:-1]).strip(" ,") for line in lines)
        options = [f"--set={key}={x}" for key, x in zip(cell["settings"], values, strict=True)]
        run = printed(capsys, "run", source, *options, "--seed", cell["seeds"][5])
        assert run["best_fitness"] == cell["best_fitness"][5]
        assert run["evaluations"] == cell["evaluations"][5] == pytest.approx(190, abs=9)


def test_the_outputs_agree_with_one_another(capsys, tmp_path):
    out = tmp_path / "out"
    cells = printed(capsys, "experiment", written(tmp_path / "a.toml"), "--out", out)["cells"]
    assert [cell["settings"] for cell in cells] == [{"algorithm.population": n} for n in (4, 30)]
    runs, summary = rows(out / "runs.csv"), rows(out / "summary.csv")
    for cell, line, own in zip(cells, summary, (runs[:8], runs[8:]), strict=True):
        values = [float(row["best_fitness"]) for row in own]
        assert values == cell["best_fitness"]
        assert [int(row["seed"]) for row in own] == cell["seeds"]
        assert [row["success"] == "1" for row in own] == [value >= 52.8 for value in values]
        due = (max(values), np.median(values), np.mean(values), np.std(values, ddof=1))
        for figures in (cell, line):
            found = [float(figures[name]) for name in ("best", "median", "mean", "sd")]
            assert found == pytest.approx(due)
    assert f"| {cells[0]['mean']:.6g} |" in (out / "summary.md").read_text(encoding="utf-8")
    for again in ("experiment.toml", "experiment.evo"):
        assert printed(capsys, "experiment", out / again)["cells"] == cells
    assert main(["verify", str(out / "experiment.evo")]) == 0
    assert main(["run", str(out / "experiment.evo")]) == 2
    assert "is an experiment" in capsys.readouterr().err


def test_without_a_target_success_is_hidden():
    report = Report.of(conducted(vary={"encoding.gray": [False, True]}, repeats=5))
    assert not [each for each in summary_sheet(report).headings if "uccess" in each]
    assert not [key for key in report_data(report)["cells"][0] if "success" in key]
    assert report.verdict(report.lines[1]) == "no clear difference at 5 runs"


def test_last_digits_are_no_merit():
    circle = [[np.cos(k), np.sin(k)] for k in range(6)]
    base = {"problem": {"kind": "tsp", "cities": circle}, "stop": {"generations": 5}}
    report = Report.of(conducted(base, vary={"algorithm.population": [20, 150]}, repeats=20))
    assert report.lines[1].comparison[:2] == (1, 0.5)


def test_nothing_valid_gives_no_nan():
    base = SMALL | {"problem": {"expression": "sqrt(x)", "variables": {"x": [0, 1]}}}
    report = Report.of(conducted(base, vary={"problem.variables.x": [[0, 1], [-2, -1]]}))
    cell = json.loads(json.dumps(report_data(report), allow_nan=False))["cells"][1]
    assert cell["best_fitness"] == [None] * 6 and cell["mean"] is None and cell["valid"] == 0
    assert "nan" not in summary_sheet(report).as_text()


def test_names_stay_text(capsys, tmp_path):
    names = ["=1+1", "a|b*c_d", "50% & {μ}", "[x]"]
    source = written(tmp_path / "a.toml", vary={}, variants={name: {} for name in names})
    printed(capsys, "experiment", source, "--out", tmp_path / "out")
    assert [row["variant"] for row in rows(tmp_path / "out/summary.csv")] == ["'=1+1", *names[1:]]
    assert rows(tmp_path / "out/runs.csv")[0]["name"] == "'=1+1"
    assert r"| a\|b\*c\_d |" in (tmp_path / "out/summary.md").read_text(encoding="utf-8")
    latex = (tmp_path / "out/summary.tex").read_text(encoding="utf-8")
    assert r"50\% \& \{$\mu$\} &" in latex and "\n{[}x{]} &" in latex


def test_numbers_in_latex():
    latex = Sheet("", ["a", "b"], [["-1.5", "2.5e-09"]], frozenset()).as_latex()
    assert r"$-$1.5 & $2.5\times10^{-9}$ \\" in latex


def test_a_saved_experiment_holds_its_files_and_not_their_paths(capsys, tmp_path):
    for name, count in (("a.csv", 5), ("b.csv", 7)):
        cities = "".join(f"{k},{k * k % 7}\n" for k in range(count))
        (tmp_path / name).write_text("x,y\n" + cities)
    base = {"problem": {"kind": "tsp"}, "stop": {"generations": 2}}
    source = written(
        tmp_path / "a.toml", base, repeats=2, vary={"problem.file": ["a.csv", "b.csv"]}
    )
    cells = printed(capsys, "experiment", source, "--out", tmp_path / "out")["cells"]
    assert [cell["name"] for cell in cells] == ["a.csv", "b.csv"]
    for name in ("a.csv", "b.csv"):
        (tmp_path / name).unlink()
    path = tmp_path / "out/experiment.evo"
    with zipfile.ZipFile(path) as archive:
        assert tmp_path.name not in archive.read("experiment.json").decode()
    assert verdict(path) == "identical"
    again = printed(capsys, "experiment", path.with_suffix(".toml"))["cells"]
    assert [cell["best_fitness"] for cell in again] == [cell["best_fitness"] for cell in cells]
    more = printed(capsys, "experiment", path, "--set", "experiment.repeats=3")["cells"]
    assert more[1]["best_fitness"][:2] == cells[1]["best_fitness"]


def test_a_saved_experiment_reads_no_file_that_it_names(saved, tmp_path):
    (secret := tmp_path / "cities.csv").write_text("x,y\n0,0\n1,0\n1,1\n0,1\n")
    problem = {"kind": "tsp", "file": str(secret)}
    rewrite(saved, "experiment.json", lambda index: index["problems"].insert(0, problem))
    with pytest.raises(InputError, match="damaged"):
        open_experiment(saved)


def test_a_partial_experiment_is_saved_and_goes_on(capsys, tmp_path):
    whole = conducted(**DESIGN)
    save_experiment(Results.of(whole.plan).adding([(1, whole.trials[1])], 0), tmp_path / "a.evo")
    assert "its 8 finished runs" in verify_experiment(open_experiment(tmp_path / "a.evo")).reason
    cells = printed(capsys, "experiment", tmp_path / "a.evo")["cells"]
    assert cells == report_data(Report.of(whole))["cells"]


def better(records):
    records["best_fitness"][2] = 52.899


@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("0/runs.npy", better),
        ("1/runs.npy", lambda records: records["evaluations_to_success"].fill(30.5)),
        ("1/curves.npy", lambda curves: curves.fill(52)),
        ("0/details.npy", lambda details: details.fill(1)),
        ("experiment.json", lambda index: index["cells"][0].update(name="Population 5")),
        ("experiment.json", lambda index: index["axes"][0].update(values=[5, 30])),
        ("experiment.json", lambda index: index["axes"][0].update(label="Elites")),
        ("experiment.json", lambda index: index["cells"][0].update(details=["=1+1"])),
        ("experiment.json", lambda index: index["source"]["stop"].update(generations=10)),
    ],
)
def test_an_edited_experiment_is_a_mismatch(saved, name, edit):
    rewrite(saved, name, edit)
    assert verdict(saved) == "mismatch"
    assert main(["verify", str(saved)]) == 1


def test_another_computer_is_no_excuse_for_a_fitness_that_is_not_the_solutions(saved):
    rewrite(saved, "experiment.json", lambda index: index["computers"].append("Another"))
    assert verdict(saved) == "identical"
    rewrite(saved, "0/runs.npy", better)
    assert verdict(saved) == "mismatch"


def test_an_honest_experiment_from_another_processor_is_not_accused(tmp_path):
    base = {"problem": {"kind": "ackley", "dimensions": 4}, "stop": {"generations": 40}}
    source = written(tmp_path / "a.toml", base, vary={"algorithm.method": ["ga", "es", "haupt"]})
    command = ["experiment", source, "--out", tmp_path / "out"]
    in_a_new_process([command], NPY_DISABLE_CPU_FEATURES=" ".join(__cpu_dispatch__))
    assert verdict(tmp_path / "out/experiment.evo") != "mismatch"


def test_format_1_opens_whole():
    results = open_experiment(FORMAT_1)
    assert [cell.name for cell in results.plan.cells] == [
        *("Plain, Population 4", "Plain, Population 12", "Islands, Population 4"),
        *("Islands, Population 12", "Random search", "Hill climbing"),
    ]
    assert results.is_complete and results.plan.runs == 30
    report = Report.of(results)
    assert (report.outcome, report.baseline) == ("evaluations", 1)
    assert verdict(FORMAT_1) == "identical"


@given(st.data())
def test_a_damaged_index_gives_our_own_error(tmp_path_factory, data):
    def spoil(holder):
        key = data.draw(
            st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder)))
        )
        if isinstance(holder[key], dict | list) and holder[key] and data.draw(st.integers(0, 3)):
            spoil(holder[key])
        else:
            holder[key] = data.draw(st.sampled_from([None, -1, 3, 1e30, "x", [], {}, [[]]]))

    path = tmp_path_factory.mktemp("damaged") / "a.evo"
    path.write_bytes(FORMAT_1.read_bytes())
    rewrite(path, "experiment.json", spoil)
    try:
        report = Report.of(open_experiment(path))
    except InputError as error:
        assert str(path) in str(error)
    else:
        assert summary_sheet(report).as_text() and report_data(report)["cells"]


def test_conduct_leaves_a_finished_experiment_as_it_is():
    results = conduct(Results.of(planned()))
    assert conduct(results).trials == results.trials
