import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from engine.lessons.quoting import plain
from engine.lessons.script import built_in
from gui.teaching.guide import State
from gui.teaching.staging import Spotlight


def parts(guide):
    return {heading: plain(pieces) for heading, pieces in guide.parts}


def begin(user, source):
    user.window.teaching.teach(str(source))
    guide = user.window.teaching.guide
    user.wait(lambda: guide.state != State.WORKING)
    return guide


def reveal(user, guide):
    user.flat_out()
    guide.panel.forward.trigger()
    if guide.scene and guide.scene.step.stage != "none":
        guide.panel.forward.trigger()  # which hurries it
    user.wait(lambda: guide.state == State.DONE)


@pytest.mark.parametrize("name", built_in())
def test_every_lesson_plays_to_its_end_and_its_claims_hold(user, name):
    guide, lesson = begin(user, name), built_in()[name]
    for step in lesson.steps:
        user.wait(lambda: guide.state != State.WORKING)
        assert "What happened" not in parts(guide)
        if step.reveal:
            assert step.ask and step.claims
            reveal(user, guide)
            assert parts(guide)["What happened"]
        assert "Note" not in parts(guide), (step.title, parts(guide))
        assert "(none)" not in guide.panel.text.toPlainText()
        (light,) = (each for each in user.window.findChildren(Spotlight) if each.isVisible())
        assert step.view in (light.parent().objectName(), getattr(light.parent(), "name", ""))
        guide.panel.forward.trigger()
    assert lesson.questions
    for question in lesson.questions:
        assert question.answer not in guide.panel.text.toPlainText()
        guide.panel.forward.trigger()
        assert parts(guide)["Answer"] == question.answer
        guide.panel.forward.trigger()
    assert not guide.panel.isVisible() and user.window.experiments.side.isVisible()


def test_the_windows_own_keys_reach_the_reveal_and_steps_can_be_jumped_to(user):
    guide = begin(user, "search")
    guide.go_to(4)
    user.wait(lambda: guide.state == State.ASKING)
    assert user.snapshot.number == 3
    user.flat_out()
    user.press(Qt.Key.Key_Space)
    user.wait(lambda: guide.state == State.DONE)
    assert user.snapshot.number == 40 and "52.90" in parts(guide)["What happened"]
    user.press(Qt.Key.Key_N, Qt.KeyboardModifier.ShiftModifier)
    user.wait(lambda: guide.state == State.ASKING)
    assert (guide.index, user.snapshot.number) == (3, 0)


def test_figures_follow_a_changed_run_and_a_broken_claim_is_owned_up_to(user):
    guide = begin(user, "parameters")
    guide.panel.settings.setChecked(True)
    user.type("algorithm.mutation.rate", "0.15")
    reveal(user, guide)
    assert "ends at −63.6" in parts(guide)["What happened"]
    assert "otherwise than the lesson expects" in parts(guide)["Note"]


def test_a_lesson_fits_a_projector_with_its_settings_and_in_presenter_mode(user):
    guide = begin(user, "search")
    guide.panel.settings.setChecked(True)
    assert user.window.form.isVisible() and user.window.minimumSizeHint().width() <= 1280
    user.window.presenter.action.trigger()
    user.settle()
    assert user.window.minimumSizeHint().width() <= 1280


def test_a_teachers_own_lesson_stays_text_and_a_bad_one_is_named(user, tmp_path):
    (tmp_path / "ones.toml").write_text("[problem]\nkind = 'onemax'\nlength = 7")
    lesson = tmp_path / "mine.toml"
    lesson.write_text("[[steps]]\nsource = 'ones.toml'\nsay = '<b>{length}</b> bits'")
    assert begin(user, lesson).panel.text.toPlainText().strip() == "<b>7</b> bits"
    lesson.write_text(
        "[[steps]]\nsource = 'ones.toml'\nset = { experiment.repeats = 3 }\nreveal = 'Done'\n"
        "[[steps]]\nsay = '{median[1]} ones'\nview = 'boxes'"
    )
    guide = begin(user, lesson)
    guide.go_to(1)
    user.wait(lambda: guide.state == State.DONE)
    assert guide.panel.text.toPlainText().strip() == "7 ones"
    lesson.write_text("[[steps]]\nsource = 'ones.toml'\nview = 'convergance'")
    user.window.teaching.teach(str(lesson))
    assert 'step 1, view: "convergance"' in user.window.findChild(QMessageBox).text()
