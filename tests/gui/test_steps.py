from itertools import pairwise

import pytest
from PySide6.QtCore import Qt

from engine.analysis.walkthrough import Phase, Step
from engine.timeline import Timeline
from gui.export.figures import Page
from gui.frame import Frame
from gui.views.steps.stepper import Stepper
from tests.helpers import assert_same_log, every_operator, finished, make

Key, SHIFT = Qt.Key, Qt.KeyboardModifier.ShiftModifier


def stepping(launch, source="maxone-by-hand"):
    user = launch(source)
    user.press(Key.Key_2)
    return user, user.window.workspace.stepper


def test_a_clicker_walks_the_worked_example_forwards_and_back_again(launch):
    user, stepper = stepping(launch)
    told = []
    while user.snapshot.number == 0:
        told.append(stepper.sentence)
        user.press(Key.Key_PageDown)
    # A table; 6 parents, 3 pairs and 4 mutants, each with a summary; and the survivors.
    assert len(told) == 1 + 7 + 4 + 5 + 1
    assert "from 34 to 37" in told[-1]
    assert "total fitness of 37" in stepper.sentence
    for sentence in reversed(told):
        user.press(Key.Key_PageUp)
        assert stepper.sentence == sentence
    user.press(Key.Key_PageUp)
    assert (user.snapshot.number, stepper.step) == (0, Step(Phase.EVALUATE))


def test_skipping_through_stages_makes_the_same_run(launch):
    user, stepper = stepping(launch, "rastrigin")
    phases = []
    while user.snapshot.number < 2:
        user.press(Key.Key_Right, SHIFT)
        phases.append(stepper.step.phase)
    assert phases[:5] == stepper.walk.phases
    user.run_to_the_end()
    assert_same_log(user.snapshot.log, finished(user.snapshot.settings).log())


def test_a_change_of_settings_shows_its_effect_at_the_same_step(launch):
    user, stepper = stepping(launch, "sine-peaks")
    user.press(Key.Key_Right, SHIFT)
    user.press(Key.Key_Right)
    assert "under 0.6" in stepper.sentence
    user.type("algorithm.crossover.probability", "0.1")
    assert stepper.step == Step(Phase.CROSS)
    assert not stepper.walk.are_crossed[0]


def test_it_goes_on_after_a_step_back_was_overtaken(launch):
    user, stepper = stepping(launch)
    user.window.engine.ask(lambda session: session.advance(1))
    user.settle()
    user.window.engine.send(lambda worker: worker.set_pace(1))  # holds the next frames up
    stepper.move_by(-1)
    user.window.seek(1)
    user.settle()
    before = stepper.sentence
    user.press(Key.Key_Right)
    assert stepper.sentence != before


@every_operator
def test_every_stage_of_every_operator_is_drawn(qapp, operator):
    run = finished(make(algorithm__population=9, stop__generations=1, **operator))
    frame = Frame(Timeline.of(run.snapshot()), run.snapshot())
    pictures = [
        Page(Stepper, {"step": Step(phase)}, frame).image()
        for phase in Phase
        if phase != Phase.IMPROVE
    ]
    assert not any(picture.allGray() for picture in pictures)
    assert all(a != b for a, b in pairwise(pictures))


@pytest.mark.parametrize("leave", [Key.Key_Escape, Key.Key_F5])
def test_presenter_mode_keeps_the_pinned_sliders_and_the_keys(user, leave):
    window = user.window
    user.press(Key.Key_F5)
    assert window.isFullScreen() and not window.form.isVisible()
    assert user.view("landscape").theme.zoom > 1
    window.presenter.editors["algorithm.mutation.rate"].slider.setValue(9)
    user.press(Key.Key_Right)
    assert (user.snapshot.number, user.snapshot.settings.algorithm.mutation.rate) == (1, 0.1)
    user.press(Key.Key_E)
    assert (window.workspace.shown(), window.frame.selected) == (["landscape"], None)
    user.press(leave)
    assert window.form.isVisible() and not window.isFullScreen()
    assert user.view("landscape").theme.zoom == 1
