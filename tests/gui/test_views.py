import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt

from engine.encodings import bits
from engine.timeline import Timeline
from gui.export.figures import Page
from gui.frame import Frame
from gui.task import Task
from gui.theme import LIGHT
from gui.views.catalogue import OF_A_RUN
from gui.views.outline import Outline
from tests.helpers import finished, formula, make, onemax

LEFT = Qt.MouseButton.LeftButton


def pixels(widget, color):
    """Where on a widget a colour is."""
    image = widget.grab().toImage().convertToFormat(widget.grab().toImage().Format.Format_RGB32)
    values = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
    return np.argwhere(values == color.rgb())


def test_clicking_a_dot_selects_it_everywhere_and_the_inspector_decodes_it(user):
    view, place = user.view("landscape"), user.snapshot.best
    x, fitness = (
        user.snapshot.setup.genome.decode(user.snapshot.genes)[place, 0],
        user.snapshot.fitness[place],
    )
    spot = view.graph.mapFromScene(view.box.mapViewToScene(QPointF(x, fitness)))
    user.qtbot.mouseClick(view.graph.viewport(), LEFT, pos=spot)
    user.settle()
    assert user.view("chromosomes").frame.selected == place
    (string,) = bits.as_text(user.snapshot.genes[[place]], 10)
    shown = user.view("inspector").text.toPlainText()
    for part in (string, f"× {int(string, 2)} / 1023 = {x:.7g}", f"{fitness:.10g}"):
        assert part in shown


def test_the_selection_follows_an_elite_and_ends_with_anyone_else(user):
    sheet = user.view("chromosomes").sheet
    user.qtbot.mouseClick(sheet.viewport(), LEFT, pos=QPoint(100, 30))
    best = user.snapshot.genes[user.snapshot.best]
    user.step()
    assert user.snapshot.genes[user.window.frame.selected] == best
    for _ in range(3):
        user.qtbot.keyClick(sheet, Qt.Key.Key_Down)
    assert "of generation 0" in user.view("inspector").text.toPlainText()
    user.step()
    assert user.window.frame.selected is None


def test_the_grid_shows_the_bits_in_the_chosen_order(user):
    view = user.view("chromosomes")
    strings = bits.as_text(user.snapshot.genes, 10)
    by_fitness = [strings[i] for i in np.argsort(-user.snapshot.fitness, kind="stable")]
    for order, expected in enumerate((by_fitness, sorted(strings), strings)):
        view.choose("order", order)
        table, image = view.table(), view.sheet.viewport().grab().toImage()

        def digit(row, locus, table=table, image=image):
            x = table.grid.left() + (locus + 0.5) * table.cell
            color = image.pixelColor(int(x), int(table.grid.top() + row * table.row + 3))
            return {LIGHT.one: "1", LIGHT.zero: "0"}[color.name()]

        assert ["".join(digit(row, locus) for locus in range(10)) for row in range(20)] == expected


def test_cuts_and_flips_are_marked_once_there_are_some(user):
    sheet = user.view("chromosomes").sheet
    assert not len(pixels(sheet, LIGHT.color("cut"))) + len(pixels(sheet, LIGHT.color("flip")))
    user.step()
    assert len(pixels(sheet, LIGHT.color("cut"))) and len(pixels(sheet, LIGHT.color("flip")))


def test_magnifying_brings_the_digits_back(launch):
    view = launch("traps").view("chromosomes")
    assert not view.table().shows_digits
    view.choose("magnify", True)
    view.sheet.verticalScrollBar().setValue(10_000)
    assert view.table().shows_digits
    assert view.table().places[-1] == view.order[-1]


def test_duplicates_look_like_a_crowd(user):
    user.type("problem.variables.x", "10")  # from 10 to 10: all twenty on one spot
    assert len(pixels(user.view("landscape").graph, LIGHT.color("population"))) > 8 * 60


def test_the_axes_of_a_slice_can_be_chosen_and_never_coincide(launch):
    view = launch("rastrigin").view("landscape")
    view.choose("up", 4)
    view.choose("across", 4)
    assert (view.x_axis.labelText, view.y_axis.labelText) == ("x5", "x1")


def test_convergence_by_evaluations_on_a_log_scale_of_the_gap(launch):
    user = launch("rastrigin")
    user.run_to_the_end()
    view = user.view("convergence")
    view.choose("clock", 1)
    view.choose("gap", True)
    assert view.heights(view.curves[-1].values) == pytest.approx(
        np.log10(user.snapshot.log["best_so_far"])
    )
    assert view.box.viewRange()[0][1] == pytest.approx(
        user.snapshot.log["evaluations"][-1], rel=0.02
    )


def test_an_outline_keeps_the_extremes_however_the_log_grew():
    log = finished(make(algorithm__population=4, stop__generations=20_000)).log()
    grown = Outline(["mean"])
    for end in (10, 3000, 3001, 9000, len(log)):
        generations, values = grown.of(log[:end])
    assert np.array_equal(values, Outline(["mean"]).of(log)[1])
    assert len(generations) < 5000
    assert (values.min(), values.max()) == (log["mean"].min(), log["mean"].max())


SHORT = {"stop__generations": 3}


@pytest.mark.parametrize(
    "settings",
    [
        formula("sqrt(x)", -2, -1, **SHORT),
        formula("1/x", -1, 2, encoding__bits=2, **SHORT),
        formula("5", 0, 0, **SHORT),
        formula("e^x sin x", -1000, 1000, **SHORT),
        formula("1e308 sin x", -1e300, 1e300, **SHORT),
        formula("1e-320 x", 0, 1e-3, **SHORT),
        formula("x", 1, 1 + 1e-15, **SHORT),
        make(problem={"expression": "sqrt(x y)"}, **SHORT),
        make(problem={"expression": "sqrt(-1-x²-y²)"}, **SHORT),
        make(problem={"expression": "x y", "variables": {"x": [1, 1], "y": [2, 2]}}, **SHORT),
        make(problem={"expression": "a + b c - d"}, algorithm__population=3000, **SHORT),
        make(problem={"kind": "sphere", "dimensions": 3000}, **SHORT),
        onemax(1, algorithm__population=2, **SHORT),
        onemax(20_000, algorithm__population=2, **SHORT),
    ],
    ids=lambda settings: settings.problem.title,
)
def test_awkward_runs_are_drawn_without_complaint(qtbot, settings):
    snapshot = finished(settings).snapshot()
    frame = Frame(Timeline.of(snapshot), snapshot, selected=1)
    for kind in (kind for kind in OF_A_RUN if kind.applies(settings)):
        for gap in (False, True):
            view = kind(LIGHT, {"gap": gap})
            qtbot.addWidget(view)
            view.show()
            view.display(frame)
            qtbot.waitUntil(lambda view=view: not view.findChild(Task))
            assert not view.grab().toImage().allGray()
        assert not Page(kind, {}, frame).image().allGray()
