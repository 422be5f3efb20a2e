import pytest
from PySide6.QtWidgets import QDialogButtonBox

from engine.errors import SettingError
from gui.panels.by_hand import ByHandDialog
from gui.panels.pasting import read_draws, read_loci, read_population

FOUR = ["01101", "11000", "01000", "10011"]


def give(user, **texts):
    user.window.give_by_hand()
    dialog = user.window.findChild(ByHandDialog)
    for name, text in texts.items():
        dialog.boxes[name].setPlainText(text)
    dialog.findChild(QDialogButtonBox).button(QDialogButtonBox.StandardButton.Ok).click()
    user.settle()
    return dialog


def test_goldbergs_table_typed_in_gives_his_totals(launch):
    user = launch("goldberg")
    give(user, population="\n".join(FOUR), draws="10% 30% 50% 90%", cuts="4\n2", flips="-")
    assert user.snapshot.fitness.sum() == 1170
    user.step()
    assert user.snapshot.fitness.sum() == 1754


def test_flips_for_everyone_leave_no_elite_and_a_cancelled_draft_is_kept(user):
    give(user, population="\n".join(FOUR), cuts="9").reject()
    user.qtbot.wait(10)
    give(user, cuts="", flips="-\n-\n3\n-")
    assert (user.snapshot.setup.size, user.snapshot.setup.elites) == (4, 0)


def test_a_mistake_is_named_and_nothing_typed_is_lost(user):
    user.step(2)
    dialog = give(user, population="\n".join(FOUR), cuts="7")
    assert dialog.error.text() == "Cuts must be from 1 to 4, but pair 1 has 7."
    assert dialog.isVisible() and user.snapshot.number == 2


@pytest.mark.parametrize(
    "text",
    [
        "01101 11000, 01000; 10011",
        '["01101", "11000", "01000", "10011"]',
        "No.\tString\tx\r\n1\t01101\t13\r\n2\t11000\t24\r\n\r\n3\t01000\t8\r\n4\t10011\t19\r\n",
        "s1 = 01101 f(s1) = 169\ns2 = 11000\ns3 = 01000\ns4 = 10011",
        "0\t1\t1\t0\t1\n1\t1\t0\t0\t0\n0\t1\t0\t0\t0\n1\t0\t0\t1\t1",
        "0b01101\n0b11000\n0b01000\n0b10011",
        "P1: 011|01\nP2: 110|00\nP3: 010|00\nP4: 100|11",
        "s1 = [0,1,1,0,1]\ns2 = [1,1,0,0,0]\ns3 = [0,1,0,0,0]\ns4 = [1,0,0,1,1]",
        "Generation 0\n1 01101 169\n2 110|00 576\n3 01000 64\n4 10011 361\nSum 1170",
        "01101, 11000\n01000, 10011",
        "1 0 1 1 0 1 169\n2 1 1 0 0 0 576\n3 0 1 0 0 0 64\n4 1 0 0 1 1 361",
        "Generation one\n1. 011 01 7\n2. 110 00 10\n3. 010 00 1\n4. 100 11 3",
    ],
)
@pytest.mark.parametrize("length", [5, 20])
def test_a_population_is_read_as_people_paste_it(text, length):
    assert read_population(text, length) == FOUR


@pytest.mark.parametrize(
    "text", ["01l01\n11000\n01000", "01201\n11000\n01000", "0 1 1\n1 1\n0 1 0", "none yet"]
)
def test_a_slip_in_a_population_is_never_passed_over(user, text):
    assert give(user, population=text).error.text().startswith("Population ")


@pytest.mark.parametrize("text", ["0.1, 0.46", "0,1\n0,46", "0,1; 0,46", "10 %\t46%", "[.1,.46]"])
def test_draws_are_read_as_people_write_them(text):
    assert read_draws(text) == pytest.approx([0.1, 0.46])


def test_loci_are_read_a_line_for_each():
    assert read_loci("6\n5 and 10\n–\n\n9", "flips", 6) == [[6], [5, 10], [], [], [9], []]
    assert read_loci("1\t3\n2\t5, 6", "flips", 2) == [[3], [5, 6]]
    with pytest.raises(SettingError, match="line 2"):
        read_loci("6\n5.5", "flips", 6)
