import json
import re
import tomllib

import pytest
from bs4 import BeautifulSoup
from PIL import Image
from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QProgressDialog

from engine.cover import Cover
from engine.files.examples import examples
from engine.files.settings_file import compactly
from engine.files.sources import open_document, read_source
from gui.export.dialogs import AnimationDialog, ReportDialog
from gui.help.pages import anchor, pages, search, sections
from gui.help.window import HelpWindow
from main import main

NOTES = "<script>alert(1)</script> & {{ 7 * 7 }}\n\ndata:application/vnd.evolectern+zip;base64,AAAA"


@pytest.fixture
def report(user, folder, monkeypatch):
    def make(suffix):
        def fill_in(dialog):
            dialog.author.setText("<i>Group 4</i>")
            dialog.notes.setPlainText(NOTES)
            dialog.buttons[suffix].click()
            return dialog.result()

        monkeypatch.setattr(ReportDialog, "exec", fill_in)
        user.window.report()
        user.wait((folder / f"report.{suffix}").exists)
        return folder / f"report.{suffix}"

    return make


def test_a_report_holds_all_that_repeats_the_run_and_text_stays_text(
    user, report, capsys, monkeypatch
):
    user.step(7)
    page = BeautifulSoup((path := report("html")).read_text(encoding="utf-8"), "html.parser")
    assert not page.select("script, i") and "<script>alert(1)</script> & {{ 7 * 7 }}" in page.text
    assert [image["alt"].split(":")[0] for image in page.select("img")] == [
        *("Landscape", "Convergence", "Chromosomes")
    ]
    assert all(tag.get("src", tag.get("href")).startswith("data:") for tag in page.select("img, a"))
    settings, command = (block.text for block in page.select("pre"))
    assert tomllib.loads(settings)["stop"]["generations"] == 7
    monkeypatch.chdir(path.parent)
    assert main([*command.split()[1:], "--json"]) == 0
    again = json.loads(capsys.readouterr().out)
    assert again | {"seconds": 0, "stop_reason": ""} == user.snapshot.result() | {"seconds": 0}
    assert main(["verify", str(path.parent), "--csv", "marks.csv"]) == 0
    assert "<i>Group 4</i>" in (path.parent / "marks.csv").read_text(encoding="utf-8-sig")
    assert report("pdf").read_bytes().startswith(b"%PDF")


def test_an_experiments_report_opens_again(user, report):
    user.open("crossover")
    lab = user.window.experiments.lab
    lab.open(open_document("takeover", {"experiment.repeats": 2}))
    lab.toggle()
    user.wait(lambda: lab.board.exhibit and lab.board.exhibit.report.results.is_complete)
    opened = open_document(str(report("html")))
    assert opened.done == 36 and opened.cover.notes == NOTES


def test_a_files_name_and_notes_stay_with_it_alone(launch, folder, tmp_path):
    main(["run", "goldberg", "--out", str(tmp_path / "theirs"), "--author", "Group 9"])
    user = launch()
    exporter = user.window.exporter
    exporter.covers.edited[Cover()] = Cover(author="Group 1")
    user.step(2)
    user.open(tmp_path / "theirs" / "run.evo")
    user.window.save()
    user.wait((folder / "run.evo").exists)
    assert open_document(str(folder / "run.evo")).cover.author == "Group 9"
    for author in ("Group 1", "Group 9"):
        user.window.earlier_runs.undo.trigger()
        user.settle()
        assert exporter.covered(user.window.frame).cover.author == author


def test_compact_settings_read_back():
    odd = {"odd key": {'a "b"': ["line\nbreak", {"x.y": -0.5}], "none": {}, "code": "a\n b"}}
    for data in (odd, *map(read_source, examples())):
        assert tomllib.loads(compactly(data)) == data


def test_an_animation_has_a_picture_for_each_generation_and_can_be_cancelled(
    user, folder, monkeypatch
):
    def choose(dialog):
        dialog.first.setValue(2)
        return dialog.save.isEnabled()

    monkeypatch.setattr(AnimationDialog, "exec", choose)
    user.step(5)
    user.window.exporter.animate()
    with Image.open(folder / "animation.gif") as film:
        assert (film.n_frames, film.width, film.info["loop"]) == (4, 3 * 480, 0)
    (folder / "animation.gif").unlink()
    monkeypatch.setattr(QProgressDialog, "wasCanceled", lambda _: True)
    user.window.exporter.animate()
    assert user.window.status.message == "Cancelled." and not list(folder.iterdir())


def test_help_finds_a_term_and_follows_a_link(user):
    window = HelpWindow(user.window)
    window.open_glossary()
    window.query.setText("hamming CLIFF")
    assert window.list.currentItem().text() == "Hamming cliff (Glossary)"
    assert window.text.verticalScrollBar().value() > 0
    window.text.anchorClicked.emit(QUrl("inside.md#schemata"))
    assert window.page == "inside.md" and window.text.verticalScrollBar().value() > 0
    assert not search("no such thing as this anywhere xyzzy")


@pytest.mark.parametrize("page", pages())
def test_every_link_in_the_manual_leads_somewhere(page):
    for target, place in re.findall(r"\]\(([\w-]+\.md)?(?:#([\w-]+))?\)", pages()[page]):
        anchors = ["", *(anchor(each.heading) for each in sections(target or page))]
        assert place in anchors, (target, place)
