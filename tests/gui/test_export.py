import re
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QMessageBox, QProgressDialog, QPushButton

from gui.theme import PRINT

NAMES = {"landscape", "convergence", "chromosomes", "diversity", "loci"}
NAMES |= {"lineage", "founders", "schemata"}


def test_png_is_300_dpi_on_white_whatever_the_theme(user, folder):
    user.window.appearance.choose("dark")
    user.window.exporter.save_all("png")
    assert {path.stem for path in folder.iterdir()} == NAMES
    for path in folder.iterdir():
        image = QImage(path)
        assert image.dotsPerMeterX() * 0.0254 == pytest.approx(300, abs=0.1)
        assert image.width() >= 1500
        assert (
            image.scaled(1, 1, mode=Qt.TransformationMode.SmoothTransformation)
            .pixelColor(0, 0)
            .lightness()
            > 200
        )
        assert image.pixelColor(2, image.height() - 2).name() == "#ffffff"


def test_svg_has_its_words_as_text_and_its_curves_as_vectors(user, folder):
    user.step(5)
    user.type("algorithm.elites", "2")
    user.window.exporter.save(user.view("convergence"), "svg")
    root = ElementTree.parse(folder / "convergence.svg").getroot()
    words = {element.text.strip() for element in root.iterfind(".//{*}text")}
    title = "Convergence: 10 sin 5x + 7|x-5| + 10"
    assert {title, "Generation", "Fitness", "Mean", "40", "At 5: elites 1 → 2"} <= words
    assert root.find(".//{*}image") is None
    image = QImage(672, 450, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer(str(folder / "convergence.svg")).render(painter)
    assert PRINT.best in {
        image.pixelColor(x, y).name() for x in range(50, 90) for y in range(90, 400)
    }


def test_pdf_is_one_page_of_seven_inches(user, folder):
    user.window.exporter.save(user.view("landscape"), "pdf")
    data = (folder / "landscape.pdf").read_bytes()
    assert data.startswith(b"%PDF") and b"/FontFile" in data
    assert [float(width) for width in re.findall(rb"/MediaBox \[0 0 ([\d.]+)", data)] == [504]


def test_the_clipboard_takes_a_plot_or_the_log(user):
    user.step(2)
    user.window.exporter.copy(user.view("landscape"))
    assert QApplication.clipboard().image().width() == 2100
    user.window.exporter.copy_log()
    rows = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
    assert [row[0] for row in rows] == ["generation", "0", "1", "2"]


def test_saving_all_plots_asks_before_replacing(user, folder, monkeypatch):
    (folder / "loci.png").write_text("mine")
    monkeypatch.setattr(QMessageBox, "exec", lambda box: QMessageBox.StandardButton.No)
    user.window.exporter.save_all("png")
    assert [path.read_text() for path in folder.iterdir()] == ["mine"]


def test_individuals_are_written_in_the_background(user, folder):
    user.step(4)
    user.window.exporter.save_individuals()
    user.wait(lambda: "Saved" in user.window.status.message)
    assert len((folder / "individuals.csv").read_text().splitlines()) == 1 + 5 * 20


def test_what_is_being_typed_is_in_the_saved_settings(user, folder):
    field = user.window.form.rows["algorithm.population"].editor.fields[0]
    field.setFocus()
    field.selectAll()
    user.qtbot.keyClicks(field, "50")
    user.window.exporter.save_settings()
    assert "population = 50" in (folder / "settings.toml").read_text()


def test_a_cancelled_export_leaves_nothing(user, folder):
    user.type("algorithm.population", "5000")
    user.type("stop.generations", "1000")
    user.run_to_the_end()
    user.window.exporter.save_individuals()
    user.window.findChild(QProgressDialog).findChild(QPushButton).click()
    user.wait(lambda: not user.window.findChild(QProgressDialog))
    assert not list(folder.iterdir())


@pytest.mark.parametrize("export", ["save_log", "save_settings"])
def test_a_failed_export_says_why(user, folder, export):
    folder.rmdir()
    getattr(user.window.exporter, export)()
    user.wait(lambda: user.window.findChild(QMessageBox))
    assert "Cannot write" in user.window.findChild(QMessageBox).text()
