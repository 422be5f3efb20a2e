import csv
import json
import zipfile
from math import exp
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import solve_ivp

from engine.errors import SettingError
from engine.experiments.planning import make_plan
from engine.files.running import plan_sheet
from engine.problems.heart_rate import HeartRateFit
from engine.problems.programme import Programme
from engine.run import Run
from engine.running.contest import ENTRANTS, PAPERS_GA, POLISHED, TEN_STARTS, hold, holding_out
from engine.running.least_squares import descend
from engine.running.models import MODELS
from engine.running.recording import Recording
from engine.running.standings import findings
from engine.running.students import PAPERS_TEN
from engine.settings import resolve
from engine.settings.editing import edited
from main import main

SHARED = Path(__file__).parents[4] / "shared" / "data" / "heart-rate"
LAG = {"tau": 40, "a": 60, "b": 9, "c": 0.5}


def lag_table(seconds=600, every=5):
    """The lag model by Euler's method in tiny steps, beside columns that must not be kept."""
    rate, lines = 75.0, ["Name,Latitude,Time (s),Speed (km/h),HR"]
    for tick in range(100 * seconds + 1):
        time, speed = tick / 100, (5, 10, 7, 12)[tick // 15000 % 4]
        if tick % (100 * every) == 0:
            lines.append(f"Zelda,51.4778,{time:g},{speed},{rate:.3f}")
        rate += (LAG["a"] + LAG["b"] * speed + LAG["c"] * time / 60 - rate) / LAG["tau"] / 100
    return "\n".join(lines)


TABLE = lag_table()


@pytest.fixture
def recording(tmp_path):
    (path := tmp_path / "Zelda at school.csv").write_text(TABLE)
    return path


def finished(problem, **more):
    run = Run(resolve({"problem": problem, **more}))
    run.finish()
    return run.snapshot()


def test_the_five_parameter_model_gives_the_published_curve():
    values = np.array([[*PAPERS_TEN["boy-1"].values("ga").values()]])
    run = Recording(60.0 * np.array([0, 1, 2, 5, 10]), np.full(5, 8.0), np.full(5, 70.0))
    expected = [70, 111.296461, 132.155035, 161.104163, 172.729768]
    assert MODELS["five-parameter"].follow(values, run)[0] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("name", PAPERS_TEN)
def test_every_student_follows_the_equations(name):
    a1, a2, a3, a4, a5, rest = PAPERS_TEN[name].values("ga").values()

    def slopes(t, x):
        return [a2 * (x[1] + 49) - a1 * x[0], a4 * x[0] / (1 + exp(-15 * (x[0] - a5))) - a3 * x[1]]

    times = np.array([0, 0.7, 3.1, 6])
    expected = rest + solve_ivp(slopes, (0, 6), [20, 0], t_eval=times, rtol=1e-8).y[0]
    run = Recording(60 * times, np.full(4, 7.0), np.full(4, rest + 20.0))
    ours = MODELS["five-parameter"].follow(np.array([[a1, a2, a3, a4, a5, rest]]), run)[0]
    assert ours == pytest.approx(expected, abs=0.15)


def test_only_the_lm_values_of_boys_2_and_4_are_unbounded():
    rows = [(name, fitter) for name in PAPERS_TEN for fitter in ("ga", "lm")]
    runaway = MODELS["five-parameter"].runaway
    unbounded = [(name, by) for name, by in rows if runaway(PAPERS_TEN[name].values(by))]
    assert unbounded == [("boy-2", "lm"), ("boy-4", "lm")]


def test_the_default_fit_recovers_a_lag_model(recording):
    result = finished({"kind": "heart-rate-fit", "file": str(recording)}).result()
    assert result["best_solution"] == pytest.approx(LAG, rel=0.01)
    assert result["metrics"]["rmse"] == result["best_fitness"] < 0.02
    rates = [float(line.split(",")[-1]) for line in TABLE.splitlines()[1:]]
    assert result["metrics"]["flat_rmse"] == pytest.approx(np.std(rates))


@pytest.mark.skipif(not SHARED.exists(), reason="the recordings are not part of the project")
@pytest.mark.parametrize(
    ("file", "five", "lag"),
    [
        ("treadmill_ramp_lab.csv", 8.13, 2.36),
        ("treadmill_steps_2023-01-16.tcx", 4.57, 3.09),
        ("garmin_fenix3_run.fit", 6.48, 5.20),
        ("coros_track_run.fit", 6.85, 6.79),
    ],
)
def test_fits_of_real_runs_are_as_good_as_least_squares(file, five, lag):
    problem = {"kind": "heart-rate-fit", "file": str(SHARED / file)}
    for more, least in (({}, lag), ({"model": "five-parameter"}, five)):
        assert finished(problem | more).result()["best_fitness"] == pytest.approx(least, rel=0.03)


def test_held_out_readings_do_not_steer_the_fit():
    *kept, last = TABLE.splitlines()
    tables = (TABLE, "\n".join([*kept, last.rpartition(",")[0] + ",60"]))
    one, other = (
        finished({"kind": "heart-rate-fit", "readings": table, "test": 0.25}).result()
        for table in tables
    )
    assert one["best_solution"] == other["best_solution"]
    assert one["metrics"]["test_error"] < 0.1 < 10 < other["metrics"]["test_error"]


def test_trimming_starts_from_the_first_reading_that_is_left():
    fit = HeartRateFit(readings=TABLE, start=2, end=8)
    assert fit.run.time[[0, -1]].tolist() == [120, 480]
    drifted = LAG | {"a": LAG["a"] + 2 * LAG["c"]}
    assert np.abs(fit.residuals(np.array([[*drifted.values()]], float))).max() < 0.02
    assert fit.fitted_speeds == (5, 12)
    with pytest.raises(SettingError, match="start: leaves 0 readings of a run of 10 min"):
        HeartRateFit(readings=TABLE, start=11)


def test_a_poor_or_unbounded_fit_says_so():
    noise = np.random.default_rng(1).integers(100, 160, 60)
    rows = "".join(f"\n{10 * n},{5 + n % 7},{rate}" for n, rate in enumerate(noise))
    snapshot = finished({"kind": "heart-rate-fit", "readings": "seconds,km/h,hr" + rows})
    assert "explains little" in snapshot.setup.problem.cautions(snapshot.solution)[0]
    runaway = np.array([*PAPERS_TEN["boy-4"].values("lm").values()])
    assert any("unbounded" in each for each in HeartRateFit().cautions(runaway))
    deaf = np.array([30, 130, 0, 2])
    assert any("cannot guide a plan" in each for each in snapshot.setup.problem.cautions(deaf))


def test_a_unit_that_is_not_stated_is_asked_for():
    table = TABLE.replace("Speed (km/h)", "Speed")
    with pytest.raises(SettingError, match="speed_unit: is needed"):
        HeartRateFit(readings=table)
    assert HeartRateFit(readings=table, speed_unit="mph").run.speed[0] == pytest.approx(8.047)


def test_nothing_that_is_written_names_the_runner_or_the_place(recording, tmp_path, capsys):
    source, out = tmp_path / "lab.toml", tmp_path / "out"
    source.write_text(
        f"[problem]\nkind = 'heart-rate-fit'\nfile = '{recording.name}'\n[stop]\ngenerations = 3\n"
        f"[experiment]\nrepeats = 2\nvary = {{ 'problem.file' = ['{recording.name}'] }}"
    )
    for command, given_to in (("run", source), ("experiment", source), ("compare", recording)):
        assert main([command, str(given_to), "--out", str(out / command)]) == 0
    assert main(["verify", *map(str, out.glob("*/*.evo"))]) == 0
    files = list(out.glob("*/*"))
    assert len(files) == 15
    for file in files:
        content = file.read_bytes()
        if file.suffix == ".evo":
            with zipfile.ZipFile(file) as archive:
                content = b"".join(map(archive.read, archive.namelist()))
        assert b"Zelda" not in content and b"51.4778" not in content, file


def test_an_experiment_keeps_only_the_bare_readings_of_a_typed_table():
    table = TABLE.replace("Speed (km/h)", "Speed")
    problem = {"kind": "heart-rate-fit", "readings": table, "speed_unit": "mph"}
    plan = make_plan({"problem": problem, "experiment": {"vary": {"problem.readings": [table]}}})
    assert "Zelda" not in repr((plan.source, plan.axes, plan.cells[0].name))
    assert plan.cells[0].settings.problem.run.speed[0] == pytest.approx(8.047)


def test_an_experiment_counts_a_plan_over_the_ceiling_as_no_result(tmp_path, capsys):
    values = ["problem.slowest=13", "stop.generations=1", "experiment.repeats=2"]
    options = [word for value in values for word in ("--set", value)]
    assert main(["experiment", "programme", *options, "--out", str(tmp_path)]) == 0
    assert "No plan under the ceiling was found in 2 runs" in capsys.readouterr().out
    rows = list(csv.DictReader((tmp_path / "runs.csv").read_text().splitlines()))
    assert {row["best_fitness"] + row["best_solution.v1"] for row in rows} == {""}
    assert main(["verify", str(tmp_path / "experiment.evo")]) == 0


def test_a_plan_does_not_count_on_a_falling_drift_and_repeats_the_fits_doubts():
    evidence = {"slowest": 5, "fastest": 12, "minutes": 10, "rmse": 30, "r2": 0.3}
    programme = Programme(fitted=LAG | {"c": -1}, evidence=evidence, age=16, rest=70, duration=45)
    steady = np.full(45, 11.0)
    assert programme.rates(steady[None])[0, -1] == pytest.approx(60 + 9 * 11)
    notes = " ".join(plan_sheet(programme, steady).notes)
    assert all(words in notes for words in ("only 10 minutes", "explains little", "could cross"))


def test_lm_stays_within_its_bounds():
    found = descend(lambda x: x - (5, -3), {"p": (0, 10), "q": (0, 1)}, np.array([1, 0.5]))
    assert found.solution == pytest.approx([5, 0], abs=1e-2)
    assert found.solution.min() >= 0


def test_the_contest_reports_that_lm_beats_the_papers_ga():
    problem = holding_out({"kind": "heart-rate-fit", "student": "boy-1", "model": "lag"})
    (contest,) = hold([problem], seed=1)
    entries = contest.heats[0].entries
    errors = {who: entry.metrics["rmse"] for who, entry in entries.items()}
    assert (*entries,) == ENTRANTS
    assert errors[TEN_STARTS] == pytest.approx(min(errors.values()), rel=1e-3)
    assert errors[POLISHED] <= errors[PAPERS_GA]
    assert entries[POLISHED].evaluations > entries[PAPERS_GA].evaluations == 50 + 200 * 49
    assert "contradicts" in findings(contest)[0]


def test_a_class_is_compared_past_a_bad_file(recording, tmp_path, capsys):
    (tmp_path / "another.csv").write_text("time (s),hr\n" + "\n".join(f"{n},99" for n in range(9)))
    assert main(["compare", str(tmp_path), "--json"]) == 0
    out, err = capsys.readouterr()
    assert "Left out" in err and "another.csv" in err
    fits = {row["method"]: row for row in json.loads(out)["fits"]}
    assert fits[TEN_STARTS]["tau"] == pytest.approx(LAG["tau"], rel=0.01)
    assert fits[TEN_STARTS]["test_error"] < 0.1 < fits["Flat line"]["test_error"]


def test_the_reference_programme_reaches_its_optimum():
    result = finished({"kind": "running-programme"}).result()
    assert 0.596 < result["best_fitness"] < 0.6
    assert result["metrics"]["peak"] == pytest.approx(164.7, abs=0.1)
    assert result["metrics"]["distance"] == pytest.approx(2.406, abs=0.002)
    assert result["metrics"]["ceiling"] == pytest.approx(183.6)


@settings(max_examples=15)
@given(st.sampled_from([*PAPERS_TEN]), st.floats(0.6, 1), st.integers(0, 99))
def test_safe_plans_outrank_the_rest_and_stay_safe_when_rounded(student, ceiling, seed):
    programme = Programme(student=student, ceiling=ceiling, duration=5, zone_to=1)
    luck = np.random.default_rng(seed)
    plans = 3 + 11 * luck.random((200, 1)) * luck.random((200, 5)) ** 0.1
    costs, is_safe = programme.evaluate(plans), programme.rates(plans).max(1) <= programme.limit
    assert costs[is_safe].max(initial=0) < costs[~is_safe].min(initial=np.inf)
    boldest = plans[is_safe][programme.rates(plans[is_safe]).max(1).argmax()]
    printed = [float(row[1]) for row in plan_sheet(programme, boldest).rows]
    assert programme.peak(np.array(printed)) <= programme.limit


def test_a_plan_over_the_ceiling_is_never_a_result(tmp_path, capsys):
    command = ["run", "programme", "--set", "problem.slowest=12", "--set", "stop.generations=2"]
    (tmp_path / "programme.csv").write_text("an older plan")
    assert main([*command, "--out", str(tmp_path), "--force"]) == 0
    said = capsys.readouterr().out
    assert "No plan under the ceiling of 184 bpm" in said and "v1" not in said
    assert not list(tmp_path.glob("programme.*"))
    main([*command, "--json"])
    result = json.loads(capsys.readouterr().out)
    assert (result["best_fitness"], result["best_solution"]) == (None, None)


def test_a_fit_leads_to_a_programme_within_its_speeds(recording, tmp_path, capsys):
    source = tmp_path / "fit.toml"
    source.write_text(f"[problem]\nkind = 'heart-rate-fit'\nfile = '{recording.name}'")
    assert main(["run", str(source), "--out", str(tmp_path / "fit")]) == 0
    planning = ["run", str(tmp_path / "fit" / "programme.toml")]
    assert main(planning) == 2
    assert "needs the runner's own age" in capsys.readouterr().err
    runner = ["--set", "problem.age=40", "--set", "problem.rest=60"]
    assert main([*planning, *runner, "--out", str(tmp_path / "plan")]) == 0
    assert capsys.readouterr().out.count("not exercise advice") == 1
    _, *rows = csv.reader((tmp_path / "plan" / "programme.csv").read_text().splitlines())
    assert len(rows) == 20 and all(5 <= float(row[1]) <= 12 for row in rows)
    assert float(rows[9][2]) == pytest.approx(60 + 0.7 * 120, abs=2)


def test_another_student_drops_what_belonged_to_the_last():
    own = resolve({"problem": {"kind": "heart-rate-fit", "readings": TABLE, "start": 2}})
    assert edited(own, {"problem.student": "girl-2"}).problem == HeartRateFit(student="girl-2")
    arrived = edited(resolve({"problem": "onemax"}), {"problem.kind": "heart-rate-fit"})
    assert (arrived.encoding, arrived.algorithm) == (own.encoding, own.algorithm)
