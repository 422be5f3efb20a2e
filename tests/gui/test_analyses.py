import pytest
from PySide6.QtCore import Qt

from gui.task import Task

Key, CONTROL, LEFT = Qt.Key, Qt.KeyboardModifier.ControlModifier, Qt.MouseButton.LeftButton


def answered(user, name):
    view = user.view(name)
    user.wait(lambda: view.inquiry.is_settled(view.frame) and not view.findChild(Task))
    return view


def track(user, text):
    lab = user.window.workspace.lab
    user.qtbot.keyClicks(lab.field, text)
    user.qtbot.keyClick(lab.field, Key.Key_Return)
    return answered(user, "schemata")


def test_a_typed_schema_has_the_textbooks_values_and_is_highlighted(launch):
    user = launch("maxone-by-hand")
    user.step()
    user.press(Key.Key_4)
    lab = track(user, "111")
    count, bound, _, exact = lab.found.values[0]
    assert (count[0], bound[1], exact[1]) == pytest.approx((3, 2.452871, 2.851437))
    assert user.view("landscape").frame.highlight[0].text == "111*******"
    user.press(Key.Key_1)
    assert user.view("landscape").frame.highlight is None


def test_clicking_loci_makes_a_schema_and_a_wrong_one_is_explained(user):
    user.press(Key.Key_4)
    lab = user.window.workspace.lab
    for _ in range(2):
        strip = lab.rows.strip(0)
        user.qtbot.mouseClick(lab.rows, LEFT, pos=strip.adjusted(3, 3, 0, 0).topLeft().toPoint())
    assert lab.tracked(lab.frame)[0].text == "0*********"
    assert 'not "2"' in track(user, "12").note.text()


def test_the_lab_names_a_broken_assumption_and_mends_it(user):
    user.press(Key.Key_4)
    lab = user.window.workspace.lab
    assert "does not allow for elites" in lab.note.text()
    user.step(3)
    lab.mend.click()
    user.settle()
    assert "only after generation 3" in lab.note.text()
    assert user.snapshot.setup.elites == 0
    assert not lab.mend.isVisible()


def test_the_lineage_follows_the_selection_and_a_click_goes_to_an_ancestor(launch):
    user = launch("maxone-by-hand")
    user.step()
    user.press(Key.Key_3)
    user.window.select(0)
    family = answered(user, "lineage")
    # Founders 1 and 3, cut after locus 2, and then flipped at locus 6.
    assert family.found.founders.tolist() == [0, 0, 2, 2, 2, -1, 2, 2, 2, 2]
    family.grab()
    box = next(box for box, node in family._nodes if (node.number, node.place) == (0, 2))
    user.qtbot.mouseClick(family.pad, LEFT, pos=(box.center() * family.pad.scale()).toPoint())
    user.settle()
    assert (user.snapshot.number, user.window.frame.selected) == (0, 2)


def test_diagnoses_wait_to_be_asked_for(launch):
    user = launch("x2-sin-x")
    assert not user.view("diagnoses").ready
    user.press(Key.Key_7, CONTROL)
    said = answered(user, "diagnoses").text.toPlainText()
    assert "8 bits cannot reach this optimum; the best on the grid is -63.6189" in said
