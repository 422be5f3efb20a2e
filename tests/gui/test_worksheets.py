import re

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from engine.worksheets.exercise import Sheets, exercises, from_code
from engine.worksheets.formats import FORMATS
from gui.task import end_all
from gui.theme import LIGHT, style_sheet
from gui.worksheets import pages
from gui.worksheets.maker import WorksheetDialog
from gui.worksheets.practice import PracticeDialog
from gui.worksheets.printing import writers


def page_count(path):
    return len(re.findall(rb"/Type /Page\b", path.read_bytes()))


@pytest.fixture
def opened(launch, qtbot, qapp):
    window = QWidget()
    window.setStyleSheet(style_sheet(LIGHT))

    def show(kind):
        dialog = kind(window)
        with qtbot.waitActive(dialog):
            dialog.show()
        return dialog

    yield show
    end_all(window)
    window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def enter(qtbot, qapp):
    def type_in(text):
        qtbot.keyClicks(qapp.focusWidget(), text)
        qtbot.keyClick(qapp.focusWidget(), Qt.Key.Key_Return)

    return type_in


def test_there_is_a_page_for_each_student_and_a_short_key(qapp, tmp_path):
    for name, write in writers(Sheets(students=17)).items():
        write(tmp_path / name)
    assert page_count(tmp_path / "worksheets.pdf") == 17
    assert page_count(tmp_path / "key.pdf") == 2


@pytest.mark.parametrize("format", FORMATS.values(), ids=FORMATS)
def test_a_sheet_keeps_to_its_page_and_shows_no_answer(qapp, format):
    class Recorder(QPainter):
        def drawText(self, box, flags, text):
            written.append((drawn := super().drawText(box, flags, text), text))
            return drawn

    exercise, written = next(exercises(format, 1)), []
    page = QImage(pages.A4.toSize(), QImage.Format.Format_RGB32)
    with Recorder(page) as painter:
        pages.draw_sheet(painter, exercise)
    *body, (_, footer) = written
    assert exercise.code in footer
    assert all(pages.TEXT.adjusted(-1, -1, 1, -12).contains(box) for box, _ in body)
    assert not any(re.fullmatch(r"\d\.\d{3}|[01]{5,}", text) for _, text in body)


def test_saving_asks_before_it_replaces_a_key(opened, qtbot, folder, monkeypatch):
    dialog, key = opened(WorksheetDialog), folder / "worksheets-key.pdf"
    dialog.fields["students"].setText("201")
    dialog.accept()
    assert dialog.error.text() == "Students must be a whole number from 1 to 200."
    dialog.fields["students"].setText("2")
    key.write_text("last year's")
    monkeypatch.setattr(QMessageBox, "exec", lambda _: QMessageBox.StandardButton.No)
    dialog.accept()
    assert dialog.isVisible() and not dialog.error.text()
    assert [*folder.iterdir()] == [key] and key.read_text() == "last year's"
    monkeypatch.setattr(QMessageBox, "exec", lambda _: QMessageBox.StandardButton.Yes)
    with qtbot.waitSignal(dialog.said):
        dialog.accept()
    assert (page_count(folder / "worksheets.pdf"), page_count(key)) == (2, 1)


def test_a_place_that_cannot_be_written_is_reported(opened, qtbot, tmp_path, monkeypatch):
    nowhere = str(tmp_path / "gone" / "a.pdf")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (nowhere, ""))
    dialog = opened(WorksheetDialog)
    dialog.fields["students"].setText("1")
    with qtbot.waitSignal(dialog.failed) as failure:
        dialog.accept()
    assert "Cannot write" in failure.args[0]


@pytest.mark.parametrize("code", ["C-329556", "F-545892"])
def test_a_whole_sheet_can_be_done_from_the_keyboard(opened, enter, qtbot, code):
    dialog = opened(PracticeDialog)
    dialog.code.visit()
    enter(code.lower())
    for stage in range(5):
        assert dialog.tabs.currentIndex() == stage and not dialog.tabs.isTabEnabled(stage + 1)
        for blank in dialog.table.blanks.values():
            enter(blank.answer.replace(".", ","))
    assert "whole generation" in dialog.news.text()
    assert dialog.sizeHint().height() <= 680 and dialog.minimumSizeHint().width() <= 1280
    with qtbot.waitSignal(dialog.watch) as watched:
        dialog.buttons["Watch it in Step through"].click()
    assert watched.args == [from_code(code).settings]


def test_check_points_to_the_first_slip_and_show_me_mends_it(opened, enter):
    dialog = opened(PracticeDialog)
    dialog.start(from_code("D-787391"))
    for x in ("13", "9", "17", "8"):
        enter(x)
    dialog.buttons["Check"].click()
    fields = list(dialog.table.blanks)
    assert [field for field in fields if field.property("wrong")] == [fields[1]]
    assert fields[1].hasFocus() and dialog.news.text().startswith("The x of individual 2 is not")
    dialog.buttons["Show me"].click()
    assert fields[1].text() == "8" and not fields[1].property("wrong") and fields[3].hasFocus()


def test_a_mistyped_code_keeps_the_work_and_a_new_exercise_clears_it(opened, enter):
    dialog = opened(PracticeDialog)
    exercise, first = dialog.exercise, next(iter(dialog.table.blanks))
    enter("5")
    dialog.code.visit()
    enter("B-545889")
    assert dialog.code.property("wrong") and "No sheet" in dialog.news.text()
    assert dialog.exercise is exercise and first.text() == "5"
    dialog.format.setCurrentIndex(dialog.format.findData("E"))
    dialog.buttons["New exercise"].click()
    assert from_code(dialog.code.text()) == dialog.exercise
    assert dialog.exercise.format.letter == "E" and not dialog.code.property("wrong")
    assert not any(field.text() for field in dialog.table.blanks)
