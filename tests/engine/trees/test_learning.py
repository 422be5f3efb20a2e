"""Regression, classification and programs: what they find, what they may see, and their exports."""

import csv
import json
import math
from io import StringIO
from itertools import product
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest

from engine.analysis.verification import verify
from engine.errors import InputError
from engine.files.saved_run import open_run
from engine.problems.ant import HEADINGS, SIDE, lay_trail
from engine.problems.classification import OBLIQUE_TESTS, weighted
from engine.problems.dataset import Column
from engine.problems.fitting import Fitter
from engine.problems.samples import SAMPLES
from engine.problems.study import Input
from engine.run import Run
from engine.settings import resolve
from engine.settings.editing import edited
from engine.trees.functions import ARITHMETIC, choice
from engine.trees.language import CLASS, Language, constant, leaf, nodes_of
from engine.trees.machine import Machine
from main import main
from tests.helpers import ROOT, assert_same_log, finished, in_a_new_process

TABLES = ROOT.parent / "shared/data/tables"
FORMAT_1 = Path(__file__).with_name("format-1-trees.evo")
PENGUINS = SAMPLES["penguins"].table()
BRIEF = {"algorithm": {"population": 60}, "stop": {"generations": 5}}

needs_tables = pytest.mark.skipif(not TABLES.exists(), reason="the reference tables are not here")


def evolved(problem, seed=1, **given):
    return finished(resolve({"problem": problem, "seed": seed} | given)).snapshot()


def module(source):
    exec(source, names := {})
    return names


def rows_of(text):
    return list(csv.DictReader(StringIO(text)))


def everyones(problem, chromosome):
    """Its predictions for the rows of the table, in their order."""
    order = np.concatenate(list(problem.study.parts.values())).argsort()
    parts = [problem.predict(chromosome, problem.machine(part)) for part in problem.study.parts]
    return np.concatenate(parts)[order]


def table(tmp_path, text, kind="classification", **problem):
    (path := tmp_path / "table.csv").write_text(text, encoding="utf-8")
    return {"kind": kind, "file": str(path)} | problem


# What they find


def test_keplers_law():
    for seed in range(1, 4):
        snapshot = evolved({"kind": "regression", "sample": "planets"}, seed)
        periods = [float(row["distance"]) ** 1.5 for row in rows_of(SAMPLES["planets"].table())]
        assert everyones(snapshot.setup.problem, snapshot.champion) == pytest.approx(
            periods, rel=0.002
        )
        assert snapshot.result()["metrics"]["size"] == 4


def test_the_quartic_is_recovered():
    text = evolved({"kind": "regression"}).result()["best_solution"]
    for x in (-3, 0.5, 7):  # far outside the range that it saw
        assert eval(text, {"x": x}) == pytest.approx(x**4 + x**3 + x**2 + x)


@needs_tables
@pytest.mark.parametrize(
    ("name", "target", "cart"),
    [("iris", "Species", 0.934), ("breast_cancer_wisconsin", "class", 0.941)],
)
def test_accuracy_is_near_a_decision_trees(name, target, cart):
    problem = {"kind": "classification", "file": str(TABLES / f"{name}.csv"), "target": target}
    results = [evolved(problem, seed).result() for seed in range(1, 6)]
    assert np.mean([each["metrics"]["test_accuracy"] for each in results]) > cart - 0.02


@needs_tables
@pytest.mark.parametrize(
    ("name", "target", "left_out"),
    [
        ("breast_cancer_wisconsin", "Class", {"Id"}),
        ("auto_mpg", "mpg", {"name"}),
        ("planets", "orbital_period", {"planet"}),
        ("winequality_red_semicolon", "quality", set()),
    ],
)
def test_only_identifiers_are_left_out(name, target, left_out):
    problem = resolve(
        {"problem": {"kind": "regression", "file": str(TABLES / f"{name}.csv"), "target": target}}
    ).problem
    header = (TABLES / f"{name}.csv").read_text().splitlines()[0].replace('"', "").replace(";", ",")
    assert set(header.split(",")) - {column.name for column in problem.columns} == left_out


def test_a_multiplexer_is_solved():
    snapshot = evolved({"kind": "multiplexer"})
    predict = module(snapshot.setup.problem.python(snapshot.champion))["predict"]
    for a1, a0, *data in product((False, True), repeat=6):
        assert predict(a1, a0, *data) == data[2 * a1 + a0]


def test_parity_counts_the_cases_that_are_wrong():
    problem = {"kind": "parity", "bits": 3, "functions": "and or not if nand nor xor"}
    snapshot = evolved(problem, stop={"generations": 0}, algorithm={"population": 40})
    for genes, cost in zip(snapshot.genes, snapshot.fitness, strict=True):
        predict = module(snapshot.setup.problem.python(genes))["predict"]
        assert cost == sum(predict(*x) != (sum(x) % 2 == 0) for x in product((0, 1), repeat=3))


class PlainAnt:
    def __init__(self, food, steps):
        self.food, self.steps, self.place, self.heading = (
            {divmod(x, SIDE) for x in food},
            steps,
            (0, 0),
            0,
        )

    def ahead(self):
        return tuple(
            (a + b) % SIDE for a, b in zip(self.place, HEADINGS[self.heading], strict=True)
        )

    def food_ahead(self):
        return self.ahead() in self.food

    def turn(self, quarters):
        self.steps, self.heading = self.steps - 1, (self.heading + quarters) % 4

    def left(self):
        self.turn(3)

    def right(self):
        self.turn(1)

    def move(self):
        self.steps, self.place = self.steps - 1, self.ahead()
        self.food -= {self.place} if self.steps >= 0 else set()

    def left_after(self, act):
        while self.steps > 0:
            act(self)
        return len(self.food)


def test_an_ants_cost_is_the_food_that_its_exported_program_leaves():
    snapshot = evolved({"kind": "ant"}, algorithm={"population": 80}, stop={"generations": 3})
    assert len(set(snapshot.fitness)) > 3
    for genes, cost in zip(snapshot.genes, snapshot.fitness, strict=True):
        act = module(snapshot.setup.problem.python(genes))["act"]
        assert PlainAnt(lay_trail(1).food, 500).left_after(act) == cost


@pytest.mark.parametrize("trail", range(20))
def test_every_trail_can_be_followed_in_time(trail):
    def look_both_ways(ant):
        for turns in ([], [ant.right], [ant.left, ant.left], [ant.right]):
            for turn in turns:
                turn()
            if ant.food_ahead():
                break
        ant.move()

    assert PlainAnt(lay_trail(trail).food, 500).left_after(look_both_ways) == 0


def test_the_papers_oblique_tree():
    language, inputs = (
        Language(CLASS),
        [Input(k, Column(f"x{k + 1}", None), None) for k in range(10)],
    )
    a, b = (leaf(name, CLASS, lambda _, name=name: ord(name), name) for name in "AB")
    terms = [
        weighted(inputs[k - 1], w) for w, k in ((2.5, 10), (-3, 4), (1.1, 4), (-3.5, 6), (0.3, 1))
    ]
    inner = [choice(CLASS), OBLIQUE_TESTS[2], *terms[2:], constant(1.3), a, b]
    language.add([choice(CLASS), OBLIQUE_TESTS[1], *terms[:2], constant(2.1), *inner, a])
    columns = np.zeros((10, 3))
    columns[0, 1:], columns[9, 2] = 10, 1
    assert Machine(language, list(columns), 3).run_all([list(range(1, 15))], object).tolist() == [
        list(b"ABA")
    ]


@pytest.mark.parametrize("is_relative", [False, True])
@pytest.mark.parametrize("scaling", ["linear", "proportional", "none"])
def test_scaling_is_least_squares(scaling, is_relative):
    values, target = np.random.default_rng(1).uniform(1, 9, (2, 30))
    weights = 1 / target if is_relative else np.ones(30)
    design = np.column_stack((values, np.full(30, scaling == "linear"))) * weights[:, None]
    slope, intercept = (1, 0) if scaling == "none" else np.linalg.lstsq(design, target * weights)[0]
    error = np.sqrt(np.mean(((slope * values + intercept - target) * weights) ** 2))
    found = Fitter(target, is_relative, scaling, np.float64).fit(values[None].copy())
    assert np.ravel(found) == pytest.approx([slope, intercept, error])


def test_a_wide_positive_target_gets_relative_error_and_no_intercept():
    wide, narrow = (
        evolved({"kind": "regression", "sample": s}, **BRIEF) for s in ("planets", "penguins")
    )
    assert wide.setup.problem.is_relative and not narrow.setup.problem.is_relative
    assert {wide.setup.problem.scale(genes)[1] for genes in wide.genes} == {0}


# What they may see


@pytest.mark.parametrize(
    ("kind", "target"), [("classification", "species"), ("regression", "body_mass_g")]
)
@pytest.mark.parametrize("form", ["atomic", "oblique"])
def test_test_rows_have_no_influence(tmp_path, kind, target, form):
    given = BRIEF | {"encoding": {"form": form}}
    honest = evolved(table(tmp_path, PENGUINS, kind, target=target), **given)
    lines = PENGUINS.splitlines()
    for row in honest.setup.problem.study.parts["test"]:
        species = lines[row + 1].split(",")[0]
        lines[row + 1] = f"{species},Elsewhere,-1000,,1e6,1,other"
    spoilt = evolved(table(tmp_path, "\n".join(lines), kind, target=target), **given)
    assert_same_log(honest.log, spoilt.log)
    assert honest.setup.problem.python(honest.champion) == spoilt.setup.problem.python(
        spoilt.champion
    )
    assert honest.result()["metrics"]["test_error"] != spoilt.result()["metrics"]["test_error"]


def test_the_split_is_stratified_and_follows_the_seed():
    def study(seed, **problem):
        return (
            Run(resolve({"problem": {"kind": "classification"} | problem, "seed": seed} | BRIEF))
            .snapshot()
            .setup.problem.study
        )

    first = study(1)
    training, test = first.parts.values()
    assert sorted([*training, *test]) == list(range(344))
    assert np.unique(first.target.cells[test], return_counts=True)[1].tolist() == [46, 20, 37]
    assert list(study(2).parts["test"]) != list(test) == list(study(2, split=1).parts["test"])


# Exports


def test_exported_python_and_text_give_the_models_predictions():
    problem = {"kind": "regression", "sample": "penguins", "functions": list(ARITHMETIC)}
    snapshot = evolved(problem, algorithm={"population": 150}, stop={"generations": 0})
    problem, rows = snapshot.setup.problem, [row for row in rows_of(PENGUINS) if row["body_mass_g"]]
    plain = vars(math) | {
        "ln": math.log,
        "div": lambda a, b: a / b if b else 1,
        "plog": lambda x: math.log(abs(x) or 1),
    }
    for genes in snapshot.genes[np.isfinite(snapshot.fitness)]:
        text, due = problem.text(genes), everyones(problem, genes)
        if any(name in text for name in ("sin", "cos")) and "exp" in text:
            continue  # the last digit of a huge angle decides its sine
        predict = module(problem.python(genes))["predict"]
        assert [predict(row) for row in rows] == pytest.approx(due, rel=1e-7, abs=1e-6), text
        if "[" not in text:
            values = {name: float(x) for name, x in rows[0].items() if name.endswith("_mm")}
            assert eval(text, plain | values | {"max": max, "min": min}) == pytest.approx(
                due[0], rel=1e-7
            )


@pytest.mark.parametrize("form", ["atomic", "typed", "oblique"])
def test_exported_python_gives_the_classifiers_predictions(form):
    given = {
        "encoding": {"form": form},
        "algorithm": {"population": 80},
        "stop": {"generations": 0},
    }
    snapshot = evolved({"kind": "classification"}, **given)
    for genes in snapshot.genes:
        predict = module(snapshot.setup.problem.python(genes))["predict"]
        assert (
            list(map(predict, rows_of(PENGUINS)))
            == everyones(snapshot.setup.problem, genes).tolist()
        )


def test_names_are_only_ever_text(tmp_path):
    names = ['=x"); raise SystemExit #', "{0} if", "'''" + '"""\\']
    writer = csv.writer(text := StringIO())
    writer.writerows([names, *([k, f"@{{{k % 2}}}'", f'=c"{k // 10 + k % 2}'] for k in range(20))])
    source = table(tmp_path, text.getvalue(), target=names[2])
    options = [f"--set=problem.{key}={json.dumps(x)}" for key, x in source.items()]
    out = tmp_path / "out"
    assert main(["run", "penguins", *options, "--out", str(out), "--predict", source["file"]]) == 0
    predict = module((out / "model.py").read_text(encoding="utf-8"))["predict"]
    header, *rows = csv.reader(StringIO((out / "predictions.csv").read_text(encoding="utf-8")))
    assert ["'" + predict(row) for row in rows_of(text.getvalue())] == [row[3] for row in rows]
    assert len({row[3] for row in rows}) == 3
    assert not [cell for row in (header, *rows) for cell in row if cell[0] in "=@"]


def test_predictions_need_only_the_columns_that_are_used(tmp_path, capsys):
    (other := tmp_path / "other.csv").write_text(
        "Some bodies\n\nName;DISTANCE (AU)\nA;4,0\nB;0,25\n"
    )
    assert main(["run", "kepler", "--out", str(tmp_path), "--predict", str(other)]) == 0
    rows = rows_of((tmp_path / "predictions.csv").read_text())
    assert [float(row["predicted period"]) for row in rows] == pytest.approx([8, 0.125], rel=0.002)
    other.write_text("Name,mass\nA,4\nB,2\n")
    assert main(["run", "kepler", "--out", str(tmp_path), "--predict", str(other), "--force"]) == 2
    assert 'no column named "distance"' in capsys.readouterr().err


def test_a_large_table_is_searched_in_single_precision_and_reported_in_double():
    problem = {"kind": "regression", "expression": "3 x y + 2", "rows": 3000}
    snapshot = evolved(problem, algorithm={"population": 100}, stop={"generations": 8})
    assert snapshot.setup.problem.precision is np.float32
    assert snapshot.result()["metrics"]["test_rmse"] < 1e-12
    far = problem | {"variables": {"x": [1e6, 1e6 + 1], "y": [0, 1]}}
    assert evolved(far, **BRIEF).setup.problem.precision is np.float64


# Files

ROWS = "".join(f"{k},{k * k % 7},{'ab'[k % 2]}\n" for k in range(12))


@pytest.mark.parametrize(
    ("text", "problem", "message"),
    [
        ("p,q,c\n" + ROWS, {}, "target: is missing; name the column to predict, from p, q, c"),
        ("p,q,class\n" + ROWS, {"target": "clas"}, 'is not a column; did you mean "class"'),
        ("p,q,c\n" + ROWS.replace("b", "a"), {"target": "c"}, '"c" is "a" in every row'),
        ("p,q,c\n1,2,a\n3,4,b\n", {"target": "c"}, '"c" has a value in 2 rows'),
        (
            "p,q,c\n" + ROWS + "3,four,a\n",
            {"target": "c"},
            'row 14, under "q": "four" is not a number',
        ),
        ("p,q,c\n" + ROWS + "one,3,a\n", {"target": "c"}, 'row 14, under "p"'),
        ("p,q,c\n" + ROWS, {"target": "c", "kind": "regression"}, '"c" holds words'),
        ("p,q,c\n" + ROWS + "x,1,a\n", {"target": "p", "kind": "regression"}, 'row 14, under "p"'),
        ("p,q,c\n" + ROWS, {"target": "c", "ignore": ["p", "q"]}, "no other column"),
        ("p,q,c\n" + ROWS, {"target": "c", "ignore": ["z"]}, 'ignore: "z" is not a column'),
        (
            "p,c\n" + "".join(f"{k},{k / 7}\n" for k in range(40)),
            {"target": "c"},
            "40 classes.*regression",
        ),
        (
            "p,q,c\n" + ROWS,
            {"target": "p", "kind": "regression", "functions": "+ sine"},
            'mean "sin"',
        ),
    ],
)
def test_bad_input_is_named(tmp_path, text, problem, message):
    with pytest.raises(InputError, match=message):
        resolve({"problem": table(tmp_path, text, **problem)})


def test_a_table_as_people_save_it_gives_the_same_run(tmp_path):
    clean = evolved(table(tmp_path, PENGUINS, target="species"), **BRIEF)
    text = "Palmer Station\n\n" + PENGUINS.replace(",,", ",NA,").replace(",", ";").replace(".", ",")
    saved = evolved(table(tmp_path, text.replace("species", "Species"), target="species"), **BRIEF)
    assert_same_log(clean.log, saved.log)


@pytest.mark.parametrize("command", ["run", "experiment"])
def test_a_saved_file_holds_only_the_columns_that_were_used(tmp_path, command):
    rows = "".join(
        f"Secret {k},{k},{'ab'[k > 5]},{'oops' if k == 3 else 9000 + k}\n" for k in range(12)
    )
    source = table(tmp_path, "who,p,c,junk\n" + rows, target="c", ignore=["who", "junk"])
    options = [f"--set=problem.{key}={json.dumps(x)}" for key, x in source.items()]
    options += [
        "--set=experiment.repeats=2",
        "--set=stop.generations=2",
        "--out",
        str(tmp_path / "out"),
    ]
    assert main([command, "penguins", *options]) == 0
    Path(source["file"]).unlink()
    (saved,) = (tmp_path / "out").glob("*.evo")
    assert main(["verify", str(saved)]) == 0
    with ZipFile(saved) as archive:
        held = archive.read(f"{command}.json").decode()
    (toml,) = (tmp_path / "out").glob("*.toml")
    assert not [word for word in ("Secret", "9001", "oops") if word in held + toml.read_text()]
    assert main([command, str(toml)]) == 0


def test_a_run_from_another_processor_is_not_accused(tmp_path):
    from numpy._core._multiarray_umath import __cpu_dispatch__

    options = ["--set=problem.functions=+ * sin cos exp ln", "--set=stop.generations=10"]
    commands = [
        ["run", "bloat", *options, f"--set=problem.rows={n}", "--out", tmp_path / str(n)]
        for n in (60, 2000)
    ]
    in_a_new_process(commands, NPY_DISABLE_CPU_FEATURES=" ".join(__cpu_dispatch__))
    for name in ("60", "2000"):
        assert str(verify(open_run(tmp_path / name / "run.evo")).verdict) != "mismatch"


def test_format_1_trees_still_mean_the_same():
    """A change in how symbols are numbered, or in a sample, would show here."""
    timeline = open_run(FORMAT_1)
    texts = json.loads(FORMAT_1.with_suffix(".json").read_text(encoding="utf-8"))
    for branch in timeline.branches:
        snapshot = branch.snapshot
        assert [snapshot.setup.genome.text(genes) for genes in snapshot.genes[:3]] == texts[
            branch.letter
        ]
        assert len(nodes_of(snapshot.champion)) == snapshot.result()["metrics"]["size"]
    assert str(verify(timeline).verdict) in ("identical", "consistent")


# Tables as they come


def test_a_target_of_zero_in_a_test_row_still_gives_a_test_error(tmp_path):
    text = "x,y\n" + "".join(f"{x},{x**3}\n" for x in range(30))
    problem = table(tmp_path, text, "regression", target="y")
    snapshots = (evolved(problem, seed, **BRIEF) for seed in range(20))
    snapshot = next(each for each in snapshots if 0 in each.setup.problem.actual("test"))
    assert snapshot.setup.problem.is_relative
    assert math.isfinite(snapshot.result()["metrics"]["test_error"])


@pytest.mark.parametrize(
    ("written", "classes"),
    [
        (["1", "2", "none"], ["1", "2", "none"]),
        (["1.10", "1.1", "01"], ["01", "1.1", "1.10"]),
        (["Yes", "Yes", "YES", "yes", "if"], ["Yes", "if"]),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"]),
    ],
)
def test_classes_are_words(tmp_path, written, classes):
    text = "x,y\n" + "".join(f"{x},{name}\n" for x, name in enumerate(written * 6))
    snapshot = evolved(table(tmp_path, text, target="y"), **BRIEF)
    problem = snapshot.setup.problem
    assert (problem.classes, problem.study.left_out) == (classes, 0)
    assert all(module(problem.python(genes))["predict"] for genes in snapshot.genes)


def test_exported_python_reads_the_table_that_it_learnt_from(tmp_path):
    text = "x, home town, y\n" + "1, Old  Town, a\n1, old town, a\n1, Bay, b\n" * 8
    snapshot = evolved(table(tmp_path, text, target="y"), **BRIEF)
    predict = module(snapshot.setup.problem.python(snapshot.champion))["predict"]
    assert [predict(row) for row in rows_of(text)] == ["a", "a", "b"] * 8


def test_a_column_with_a_value_only_in_a_test_row_has_no_influence(tmp_path):
    def run(filled):
        rows = (f"{x},{'5' * int(x == filled)},{x * x + 3}\n" for x in range(20))
        return evolved(
            table(tmp_path, "x,e,y\n" + "".join(rows), "regression", target="y"), **BRIEF
        )

    plain = run(None)
    assert_same_log(plain.log, run(plain.setup.problem.study.parts["test"][0]).log)


def test_the_other_kind_keeps_the_users_table(tmp_path):
    classifier = resolve({"problem": table(tmp_path, PENGUINS, target="species")})
    problem = edited(classifier, {"problem.kind": "regression"}).problem
    assert (problem.name, problem.target) == ("table.csv", "body_mass_g")
