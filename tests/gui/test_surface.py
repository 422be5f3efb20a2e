from dataclasses import replace
from itertools import combinations
from unittest.mock import Mock

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRectF, Qt

from engine.timeline import Timeline
from gui.export.figures import FORMATS, Page
from gui.frame import Frame
from gui.theme import DARK, LIGHT
from gui.views.camera import Camera, Scale
from gui.views.sketch import Sketch
from gui.views.surface import Relief, Surface
from tests.helpers import example, finished, make, onemax

LEFT = Qt.MouseButton.LeftButton
SHORT = {"stop__generations": 1}


def frame_of(settings):
    snapshot = finished(settings).snapshot()
    return Frame(Timeline.of(snapshot), snapshot)


def function(expression, x=(-2, 2), y=(-2, 2), **values):
    problem = {"expression": expression, "variables": {"x": list(x), "y": list(y)}}
    return make(problem=problem, **SHORT, **values)


@pytest.fixture(scope="module")
def frame():
    return frame_of(example("himmelblau", **SHORT))


@pytest.fixture
def show(qtbot):
    def shown(frame, theme=LIGHT):
        view = Surface(theme)
        qtbot.addWidget(view)
        view.resize(600, 400)
        view.show()
        view.display(frame)
        view.grab()
        return view

    return shown


def test_it_applies_to_two_variables_only(show, frame):
    view = show(frame)
    assert Surface.applies(frame.head.settings) and view.legend.marks
    for settings in (make(**SHORT), onemax(2, **SHORT), example("rastrigin", **SHORT)):
        view.display(other := frame_of(settings))
        view.grab()
        assert not Surface.applies(other.head.settings) and not view.ready


@pytest.mark.parametrize("theme", [LIGHT, replace(DARK, zoom=1.5)], ids=["light", "presenter"])
def test_a_click_picks_the_individual_under_it(qtbot, show, frame, theme):
    view = show(frame, theme)
    star = view._placed[frame.snapshot.best]
    with qtbot.waitSignal(view.picked) as picked:
        qtbot.mouseClick(view.pad, LEFT, pos=QPoint(*(star * theme.zoom).round().astype(int)))
    assert view._placed[picked.args[0]] == pytest.approx(star, abs=2)


def test_a_drag_turns_it_and_picks_nobody_and_a_button_turns_it_back(qtbot, show, frame):
    view = show(frame)
    first = view.choices["angle"]
    with qtbot.assertNotEmitted(view.picked):
        qtbot.mousePress(view.pad, LEFT, pos=QPoint(300, 100))
        qtbot.mouseMove(view.pad, QPoint(200, 350))
        qtbot.mouseRelease(view.pad, LEFT, pos=QPoint(200, 350))
    assert view.choices["angle"] == (first[0] + 40, 85)
    view._home.click()
    assert view.choices["angle"] == first


def test_the_picture_is_kept_between_frames_and_refined_after_a_move(qtbot, show, frame):
    view = show(frame)
    picture = view._picture
    view.display(replace(frame, selected=3))
    view.grab()
    assert view._picture is picture
    view.rotate(15, 0)
    view.grab()
    assert view._rough
    qtbot.waitUntil(lambda: not view._rough)


def test_only_what_is_behind_a_hill_is_hidden(qapp):
    relief = Relief(function("exp(-4 (x² + y²))").problem)
    points = relief.place(0, np.array([-1, 0, 1]), np.array([0.02, 1, 0.02]))
    for turn, hidden in ((0, [False, False, True]), (180, [True, False, False])):
        camera = Camera((turn, 20), QRectF(0, 0, 600, 400), relief.scales)
        assert camera.hidden(points, relief.grid).tolist() == hidden


def test_invalid_ground_is_a_hole_and_a_pole_is_cut_off_but_a_needle_is_not():
    heights = Relief(function("sqrt(x) + y").problem).grid[..., 2]
    assert np.isnan(heights[0]).all() and np.isfinite(heights[-1]).all()
    assert Relief(function("1 / (x y)").problem).scales[2].label == "Fitness, cut off"
    assert Relief(function("exp(-50 (x² + y²))").problem).scales[2].high == 1


def test_labels_never_collide_or_leave_the_view(qapp):
    class Recorder(Sketch):
        def __post_init__(self):
            self.boxes = []

        def line(self, *_):
            pass

        def text(self, box, text, size):
            self.boxes += [box] * (text != "Cost")  # that one is in turned coordinates

    area = QRectF(0, 0, 420, 260)
    scales = [Scale("x", -5, 5), Scale("y", 1000, 1001), Scale("Cost", 0, 2e9)]
    for turn in range(0, 360, 15):
        for tilt in (5, 42, 85):
            Camera((turn, tilt), area, scales).draw_axes(sketch := Recorder(Mock(), LIGHT))
            assert len(sketch.boxes) >= 4 and all(map(area.contains, sketch.boxes))
            assert not any(one.intersects(other) for one, other in combinations(sketch.boxes, 2))


def test_exports_show_the_chosen_angle(qapp, frame, tmp_path):
    page = Page(Surface, {"angle": (120, 20)}, frame)
    assert page.image() != Page(Surface, {}, frame).image()
    for format in FORMATS:
        page.save(path := tmp_path / f"surface.{format}", format)
        assert path.stat().st_size > 10_000


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "settings",
    [
        function("sqrt(x y)"),
        function("sqrt(-1 - x² - y²)"),
        function("1 / (x y)"),
        function("5 + 0 x y"),
        function("x y", (1, 1), (2, 2)),
        function("x + y", (1, 1 + 1e-15)),
        function("1e308 sin(x) cos(y)", (-1e300, 1e300)),
        function("1e-320 x y"),
        function("x² + y²", algorithm__population=10_000),
    ],
    ids=lambda settings: settings.problem.title,
)
def test_awkward_functions_are_drawn_without_complaint(show, settings):
    view = show(replace(frame_of(settings), selected=1))
    view.rotate(60, -90)
    assert not view.grab().toImage().allGray()
    assert np.isfinite(view._placed).all()
