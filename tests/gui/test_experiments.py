import csv

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from engine.experiments.band import band
from engine.files.examples import examples
from gui.experiment.plots.courses import steps
from gui.experiment.varying import read_list, variable_lines
from main import main
from tests.helpers import make

CONTROL = Qt.KeyboardModifier.ControlModifier


class Experimenter:
    def __init__(self, user):
        self.user = user
        user.press(Qt.Key.Key_5)
        self.lab = user.window.experiments.lab
        self.board, self.planner = self.lab.board, self.lab.planner
        self.settle()

    def settle(self):
        work = self.lab.conductor
        self.user.wait(lambda: not (work.planning.is_busy or work.is_running or work.judge.is_busy))
        self.user.settle()

    def type(self, field, text):
        field.setFocus()
        field.selectAll()
        self.user.qtbot.keyClicks(field, text)
        self.user.press(Qt.Key.Key_Return)
        self.settle()

    def vary(self, key, text=""):
        self.planner.vary(variable_lines(self.user.window.form.settings)[key])
        if text:
            self.type(self.planner.rows[-1].values, text)
        self.settle()

    def start(self):
        self.user.press(Qt.Key.Key_Space)
        self.settle()
        return self.board.exhibit.report

    def column(self, heading):
        sheet = self.board.summary.sheet
        return [row[sheet.headings.index(heading)] for row in sheet.rows]

    def look_at_every_plot(self):
        tabs = self.board.chart_tabs
        for index, chart in enumerate(self.board.charts.values()):
            if tabs.isTabVisible(index):
                tabs.setCurrentIndex(index)
                chart.grab()
                for key in {"log", "log time"} & chart.choices.keys():
                    chart.choose(key, not chart.choices[key])
                    chart.grab()
                assert np.isfinite(chart.box.viewRange()).all()


@pytest.fixture
def student(user):
    return Experimenter(user)


def test_a_sweep_and_a_visit_to_one_of_its_runs(student):
    user, board = student.user, student.board
    student.vary("algorithm.population", "4, 12")
    assert student.lab.count.text() == "2 combinations × 30 = 60 runs"
    report = student.start()
    assert student.column("Population") == ["4", "12"]
    board.table_tabs.setCurrentIndex(1)
    board.runs.horizontalHeader().setSortIndicator(2, Qt.SortOrder.AscendingOrder)
    name, seed, best, *_ = board.runs.sheet.rows[0]
    worst = min(line.values.min() for line in report.lines)
    assert float(best) == pytest.approx(worst)
    place = board.runs.visualRect(board.runs.model().index(0, 1)).center()
    user.qtbot.mouseClick(board.runs.viewport(), Qt.MouseButton.LeftButton, pos=place)
    user.wait(lambda: user.snapshot.settings.seed == int(seed))
    assert user.snapshot.log["best_so_far"][-1] == worst
    assert name == f"Population {user.snapshot.setup.size}" and user.window.workspace.isVisible()

    user.window.controls.new_seed.trigger()
    user.press(Qt.Key.Key_5)
    student.settle()
    assert (user.window.form.settings.seed, user.snapshot.setup.size) == (66, 20)
    assert "before" not in student.lab.describe()


def test_a_dot_opens_its_run(student):
    report, boxes = student.start(), student.board.charts["boxes"]
    boxes.grab()
    run = int(report.lines[0].values.argmin())
    boxes.click(QPointF(*boxes._dots[0][run]))
    student.user.wait(lambda: student.user.snapshot.stop_reason)
    assert student.user.snapshot.settings == report.plan.settings_of(0, run)


def test_variants_rivals_and_another_baseline(student):
    user = student.user
    user.press(Qt.Key.Key_D, CONTROL)
    user.window.experiments.leaves.setCurrentIndex(1)
    user.pick("algorithm.selection.kind", "tournament")
    for size in "25":
        user.type("algorithm.selection.size", size)
        user.press(Qt.Key.Key_D, CONTROL)
    user.window.experiments.leaves.setCurrentIndex(0)
    student.type(student.planner.names[0], "<b>Wheel</b>")
    student.planner.editors["rivals"].box.click()
    student.planner.grid_best.click()
    report = student.start()
    assert student.column("Variant") == [
        *("<b>Wheel</b>", "Tournament, size 2", "Tournament, size 5"),
        *("Random search", "Hill climbing"),
    ]
    assert [line.mean_evaluations for line in report.lines] == pytest.approx([1920] * 5, abs=19)
    student.board.baseline.setCurrentIndex(4)
    student.board.baseline.activated.emit(4)
    student.settle()
    assert student.column("Against the baseline")[3:] == ["better (large effect)", "baseline"]
    for line in report.lines:
        times, shares = steps(line)
        assert shares[-1] == line.success[0] and (np.diff(times) >= 0).all()
    student.look_at_every_plot()


def test_another_crossover_keeps_the_probability(student):
    student.vary("algorithm.crossover.kind")
    crossovers = [cell.settings.algorithm.crossover for cell in student.lab.plan.cells]
    assert [(each.kind, each.probability) for each in crossovers] == [
        (kind, 0.6) for kind in ("one-point", "n-point", "uniform")
    ]


@pytest.mark.parametrize("source", ["sine-peaks", "tour", "islands", "es", "onemax", "noisy"])
def test_every_setting_can_be_varied(launch, source):
    student = Experimenter(launch(source))
    for key in variable_lines(student.user.window.form.settings):
        student.vary(key)
        assert student.lab.plan or student.lab.error.text().startswith("With "), key
        student.planner.rows[0].remover.click()


def test_an_invalid_combination_is_named_and_nothing_starts(student):
    student.vary("algorithm.elites", "1 25")
    assert student.lab.error.text().startswith("With Elites 25, algorithm.elites: must be under")
    student.user.press(Qt.Key.Key_Space)
    assert student.lab.conductor.results is None and not student.lab.button.isEnabled()
    student.type(student.planner.editors["repeats"].fields[0], "many")
    assert student.lab.error.text().startswith("Repeats must be a whole number")


def test_a_mistyped_list_keeps_the_focus(student):
    student.vary("algorithm.population", "5, abc")
    assert student.planner.rows[0].values.hasFocus()
    assert student.lab.error.text().startswith("Population needs a list, each a whole number")


def test_another_problem_clears_the_plan(launch):
    student = Experimenter(launch("scaga-and-islands"))
    student.user.open("onemax")
    student.settle()
    assert [cell.settings.problem.kind for cell in student.lab.plan.cells] == ["onemax"]


def test_cancel_keeps_what_is_finished_and_closing_keeps_that(launch):
    student = Experimenter(launch())
    student.vary("stop.generations", "5, 1000000")
    student.user.press(Qt.Key.Key_Space)
    student.user.wait(lambda: student.board.exhibit)
    student.user.press(Qt.Key.Key_Space)
    student.settle()
    assert student.column("Runs") == ["30", "0"] and student.lab.button.text() == "Go on"
    student.look_at_every_plot()
    student.user.window.close()

    later = Experimenter(launch())
    menu = later.user.window.experiments.menu
    menu.actions()[-1].trigger()
    later.user.wait(lambda: later.board.exhibit)
    assert later.column("Runs") == ["30", "0"]


def test_saved_exported_and_opened_again(student, folder):
    student.vary("algorithm.population", "4,12")
    student.vary("encoding.gray")
    student.start()
    sheet, exporter = student.board.summary.sheet, student.lab.exporter
    student.user.press(Qt.Key.Key_S, CONTROL)
    exporter.write("runs.csv")
    exporter.save_all("png")
    exporter.copy_summary()
    student.user.wait(
        lambda: (folder / "experiment.evo").exists() and (folder / "runs.csv").exists()
    )
    assert QApplication.clipboard().text().splitlines()[1].startswith("4\toff\t")
    assert len(list(csv.reader((folder / "runs.csv").read_text().splitlines()))) == 121
    assert {path.stem for path in folder.glob("*.png")} == {
        "sweep",
        "heat-map",
        "boxes",
        "convergence",
    }

    student.planner.rows[0].remover.click()
    student.start()
    student.user.open(folder / "experiment.evo")
    student.settle()
    assert student.board.summary.sheet == sheet
    assert [row.key for row in student.planner.rows] == ["algorithm.population", "encoding.gray"]
    assert len(student.lab.earlier.actions()) == 2 and "before" not in student.lab.describe()


@pytest.mark.parametrize(
    "name", [k for k, each in examples().items() if each.group == "experiments"]
)
def test_the_shipped_experiments_open_and_are_drawn(launch, name):
    student = Experimenter(launch(name))
    student.type(student.planner.editors["repeats"].fields[0], "2")
    report = student.start()
    design = report.plan.design
    assert report.results.is_complete
    assert report.outcome == (
        "generations"
        if name in ("crossover", "takeover")
        else "evaluations"
        if name == "royal-road-race"
        else "best"
    )
    assert report.baseline == {"population-sweep": 3, "mutation-sweep": 2, "bits-sweep": 2}.get(
        name, 0
    )
    assert bool(design.claim) == (name in ("population-sweep", "mutation-sweep"))
    student.look_at_every_plot()


@pytest.mark.parametrize("expression", ["5 + 0x", "sqrt(-1-x^2)", "1e300 x"])
def test_awkward_results_are_drawn(student, expression):
    student.user.window.form.take({"problem.expression": expression})
    student.vary("algorithm.population", "4, 6")
    student.vary("encoding.gray")
    student.type(student.planner.editors["target"].fields[0], "5")
    student.start()
    for index in range(4):
        student.board.outcome.setCurrentIndex(index)
        student.board.outcome.activated.emit(index)
        student.settle()
        student.look_at_every_plot()


@pytest.mark.parametrize(
    ("text", "whole", "numbers"),
    [
        ("10,20,50", True, [10, 20, 50]),
        ("5,10, 20", True, [5, 10, 20]),
        ("10,100", True, [10, 100]),
        ("1,000; 2,000", True, [1000, 2000]),
        ("1,000", True, [1000]),
        ("0.1,0.5,", False, [0.1, 0.5]),
        ("0,1; 0,5", False, [0.1, 0.5]),
        ("0,1, 0,5 1/4", False, [0.1, 0.5, 0.25]),
        ("0,5", False, [0.5]),
    ],
)
def test_lists_as_people_type_them(text, whole, numbers):
    assert read_list(text, whole) == numbers


def test_plots_from_the_command_line(qapp, tmp_path):
    assert (
        main(
            [
                "experiment",
                "crossover",
                "--set=experiment.repeats=3",
                "--out",
                str(tmp_path),
                "--plots=png",
            ]
        )
        == 0
    )
    sizes = {path.stem: QImage(str(path)).width() for path in tmp_path.glob("*.png")}
    assert sizes == dict.fromkeys(("sweep", "boxes", "convergence", "success"), 2100)


def test_the_band_follows_a_slider_before_it_is_let_go(user):
    view, settings = user.view("convergence"), user.snapshot.settings

    def shows(rate):
        due = band(make(settings.spelled_out(), algorithm__mutation__rate=rate), "generation", 100)
        user.wait(lambda: view.band and np.array_equal(view.band.mean, due.mean))

    view.choose("band", True)
    shows(0.03)
    slider = user.window.form.rows["algorithm.mutation.rate"].editor.slider
    slider.setSliderDown(True)
    for place in range(8, slider.maximum() + 1):
        slider.setSliderPosition(place)
    shows(1)
    assert user.snapshot.settings == settings
    slider.setSliderPosition(0)
    slider.setSliderDown(False)
    user.wait(lambda: user.snapshot.settings != settings)
    shows(0)
    view.choose("band", False)
    assert view.band is None
