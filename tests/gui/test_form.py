import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from engine.problems.catalogue import PROBLEMS
from gui.panels.editors import NumberEditor, read_number
from tests.helpers import SLOTS

Key = Qt.Key


def value_at(settings, key):
    for name in key.split("."):
        settings = getattr(settings, name)
    return settings


@pytest.mark.parametrize(
    ("text", "whole", "expected"),
    [
        ("0,5", False, 0.5),
        ("1,000", False, "1,000"),
        ("1.000", False, 1),
        ("0,001", False, 0.001),
        ("1/8", False, 0.125),
        ("-2π", False, -6.283185307179586),
        ("1,000", True, 1000),
        ("10.000", True, 10_000),
        ("10 000", True, 10_000),
        ("1e3", True, 1000),
        ("−2", False, -2),
        (" ", False, None),
        ("lots", False, "lots"),
    ],
)
def test_numbers_as_people_type_them(text, whole, expected):
    assert read_number(text, whole) == expected


def test_a_typed_formula_gets_a_row_for_each_variable_and_space_then_runs(user):
    user.type("problem.expression", "x sin y")
    user.type("problem.variables.y", "3", field=1)
    user.type("encoding.bits", "6, 9")
    assert user.snapshot.settings.problem.ranges() == {"x": (0, 10), "y": (-10, 3)}
    assert user.snapshot.setup.genome.sizes == [6, 9]
    user.press(Key.Key_Space)
    assert user.window.frame.playing


@pytest.mark.parametrize(
    ("key", "text", "sentence"),
    [
        ("problem.expression", "x + (2", 'At character 5, "(" is never closed; add ")".'),
        ("problem.expression", "", "Formula is empty"),
        ("problem.variables.x", "11", "The range of x runs from 11 down to 10"),
        ("problem.variables.x", "a", "The range of x needs two numbers"),
        ("encoding.bits", "4, 5", "Bits must be a whole number from 1 to 64"),
        (
            "algorithm.population",
            "1",
            "Population must be at least 2",
        ),
        ("algorithm.population", "", "Population must be a whole number from 1 to 100,000"),
        ("algorithm.elites", "20", "Elites must be under the population of 20."),
        ("algorithm.mutation.rate", "2", "Rate must be a number from 0 to 1, not 2."),
    ],
)
def test_a_wrong_value_is_marked_at_its_field_and_the_run_survives(user, key, text, sentence):
    user.step(3)
    before = user.snapshot.settings
    user.type(key, text)
    assert user.error(key).startswith(sentence)
    assert (user.snapshot.number, user.snapshot.settings) == (3, before)
    user.press(Key.Key_Escape)
    assert not user.error(key)
    assert user.window.form.rows[key].editor.fields[0].text() != text


def test_a_mistake_in_a_formula_is_selected(user):
    user.type("problem.expression", "x + $ 2")
    assert user.window.form.rows["problem.expression"].editor.fields[0].selectedText() == "$"


def test_a_refused_value_does_not_block_others_and_is_taken_once_it_fits(user):
    user.type("algorithm.elites", "30")
    user.type("algorithm.mutation.rate", "0.5")
    assert user.snapshot.settings.algorithm.mutation.rate == 0.5
    user.type("algorithm.population", "40")
    assert (user.snapshot.setup.elites, user.error("algorithm.elites")) == (30, "")


def test_the_run_button_takes_what_has_been_typed(user):
    field = user.window.form.rows["algorithm.population"].editor.fields[0]
    field.setFocus()
    user.qtbot.keyClicks(field, "1")
    user.step()
    assert (user.snapshot.setup.size, user.snapshot.number) == (int(field.text()), 1)
    assert user.snapshot.setup.size != 20


@pytest.mark.parametrize("source", ["sine-peaks", "real-numbers", "tour"])
def test_every_operator_on_offer_and_each_of_its_numbers_reaches_the_engine(launch, source):
    user = launch(source)
    user.window.form.more.click()
    rows = user.window.form.rows
    for name in (name for name in SLOTS if f"algorithm.{name}.kind" in rows):
        for kind in rows[f"algorithm.{name}.kind"].editor.parameter.choices[::-1]:
            user.pick(f"algorithm.{name}.kind", kind)
            for key, row in list(rows.items()):
                if key.startswith(f"algorithm.{name}.") and isinstance(row.editor, NumberEditor):
                    value = 60 if kind == "best-children" else min(2, row.editor.parameter.high)
                    user.type(key, str(value))
                    in_force = user.snapshot.settings.in_force(user.snapshot.number)
                    assert value_at(in_force, key) == value
            user.step()
            assert getattr(user.snapshot.settings.algorithms[-1], name).kind == kind


def test_every_problem_can_be_picked_and_drawn(user):
    for name, dock in user.window.workspace.docks.items():
        dock.setVisible(name != "step")
    for kind in PROBLEMS:
        user.pick("problem.kind", kind)
        user.step()
        assert (user.snapshot.settings.problem.kind, user.snapshot.number) == (kind, 1)


def test_only_what_applies_is_shown(user):
    rows = user.window.form.rows
    assert "algorithm.survivors.kind" not in rows
    user.window.form.more.click()
    user.pick("algorithm.survivors.kind", "best")
    user.pick("problem.kind", "onemax")
    assert not {"algorithm.elites", "encoding.bits", "algorithm.reevaluate"} & rows.keys()
    user.window.form.more.click()
    assert "algorithm.survivors.kind" in rows  # it is no longer at its default


def test_the_slider_changes_the_rate_and_the_note_follows(user):
    user.window.form.rows["algorithm.mutation.rate"].editor.slider.setValue(9)
    user.settle()
    assert user.snapshot.settings.algorithm.mutation.rate == 0.1
    assert user.window.form.rows["algorithm.mutation.note"].label.text().startswith("1 flip ")


def test_the_wheel_changes_no_value(user):
    rows, before = user.window.form.rows, user.snapshot.settings
    for control in (rows["problem.kind"].editor.box, rows["algorithm.mutation.rate"].editor.slider):
        plain = (
            Qt.MouseButton.NoButton,
            Qt.KeyboardModifier.NoModifier,
            Qt.ScrollPhase.NoScrollPhase,
        )
        turn = QWheelEvent(QPointF(5, 5), QPointF(), QPoint(), QPoint(0, -120), *plain, False)
        QApplication.sendEvent(control, turn)
    user.settle()
    assert user.snapshot.settings == before
