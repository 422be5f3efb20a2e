"""Files as Windows saves them, files that are far too long, and places that cannot be written."""

import errno
import io
import sys
from pathlib import Path

import pytest

from engine import limits
from engine.errors import InputError
from engine.files.cities import read_cities
from engine.files.items import read_items
from engine.files.settings_file import read_settings
from engine.lessons.script import open_lesson
from engine.problems.standalone import standalone
from main import main


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_settings_and_lessons_as_notepad_saves_them(tmp_path, encoding):
    mark, path = "\ufeff" * (encoding == "utf-16-be"), tmp_path / "leçon 1.toml"
    text = mark + 'title = "Déjà vu"\r\n[[steps]]\r\nsource = "onemax"\r\n'
    path.write_bytes(text.encode(encoding))
    assert read_settings(path)["title"] == open_lesson(str(path)).lesson.title == "Déjà vu"


@pytest.mark.parametrize(("read", "header"), [(read_cities, "x,y"), (read_items, "value,weight")])
def test_a_table_far_past_the_limit_is_refused_without_reading_on(
    tmp_path, monkeypatch, read, header
):
    monkeypatch.setattr(limits, "GENES", 5000)
    (path := tmp_path / "long.csv").write_text(header + "\n1,2" * 11_000 + '\n"unpaired')
    with pytest.raises(InputError, match="over the limit of 5,000"):
        read(path)


def test_the_first_of_very_many_knapsacks_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "GENES", 10)
    instance = "knap\nn 2\nc 5\nz 3\ntime 0.00\n1,1,2,0\n2,3,4,1\n-----\n\n"
    (path := tmp_path / "many.csv").write_text(instance * 100)
    assert read_items(path)["values"] == [1, 3]


@pytest.mark.parametrize("command", ["run", "experiment"])
def test_a_full_disk_is_found_before_the_work(tmp_path, monkeypatch, capsys, command):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fail)
    assert main([command, "onemax", "--out", str(tmp_path)]) == 2
    printed, message = capsys.readouterr()
    assert (printed, list(tmp_path.iterdir())) == ("", [])
    assert "no space left" in message


def test_a_table_with_none_of_the_inputs_is_refused_before_the_run(tmp_path, capsys):
    (other := tmp_path / "other.csv").write_text("a,b\n1,2\n3,4\n")
    assert main(["run", "penguins", "--out", str(tmp_path), "--predict", str(other)]) == 2
    assert "no column named" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [other]


@pytest.mark.parametrize(
    "arguments", [["lesson", "a" * 300], ["run", "a" * 300 + ".evo"], ["run", "a\0.tsp"]]
)
def test_an_impossible_name_gives_a_message(arguments, capsys):
    assert main(arguments) == 2
    assert capsys.readouterr().err.startswith("evolectern: ")


def test_output_to_a_pipe_is_not_held_to_the_code_page(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(pipe := io.BytesIO(), encoding="cp1252"))
    assert main(["list"]) == 0
    assert not pipe.getvalue().decode().isascii()


def test_an_exported_model_reads_decimal_commas_and_guesses_no_thousands():
    exec(standalone("y", [], ["return 0"]), names := {})
    number = names["number"]
    assert [number(text, 7) for text in ("1,5", "0,125", "1.5", "NA")] == [1.5, 0.125, 1.5, 7]
    with pytest.raises(ValueError, match="thousand"):
        number("1,234", 7)
