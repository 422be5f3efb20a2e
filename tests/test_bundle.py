"""What can be known of scripts/bundle without building. Its --check tries the real thing."""

import sys
import zipfile

import numpy as np
import pytest
from PIL import Image

from engine.problems.child import Function
from engine.trust import trust
from scripts.bundling import HERE, ROOT
from scripts.bundling.contents import without_links
from scripts.bundling.icon import write_icon
from scripts.bundling.licences import notices
from scripts.bundling.project import libraries
from scripts.bundling.wheels import unmet, write_launcher


def wheel(folder, name, version, *requires):
    path = folder / f"{name}-{version}-py3-none-any.whl"
    lines = [f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {r}" for r in requires)]
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(f"{name}-{version}.dist-info/METADATA", "\n".join(lines))
    return path


def test_markers_are_read_as_that_python_on_windows_would(tmp_path):
    wheels = [
        wheel(
            tmp_path,
            "Top_Level",
            "1.0",
            "colours; platform_system == 'Windows'",
            "keyring; sys_platform == 'linux'",
            "backport; python_version < '3.13'",
            "linter; extra == 'dev'",
            "clock[zones]>=2",
        ),
        wheel(tmp_path, "clock", "1.0", "zones; os_name == 'nt' and extra == 'zones'"),
    ]
    always = {"colours", "clock[zones]>=2", "zones"}
    assert unmet(["top-level"], wheels, "3.13") == always
    assert unmet(["top-level"], wheels, "3.12") == always | {"backport"}
    assert unmet(["clock"], wheels, "3.12") == set()


def test_the_launcher_has_windows_line_ends_and_prefers_the_newest_python(tmp_path):
    (tmp_path / "wheels").mkdir()
    write_launcher(tmp_path, ["3.12", "3.13"])
    text = (tmp_path / "Evolectern.bat").read_bytes()
    assert text.count(b"\n") == text.count(b"\r\n") == text.count(b"\r")
    assert b'("py -3.13" "py -3.12" "python")' in text
    assert b"{" not in text


def test_a_library_takes_the_place_of_the_link_to_it():
    entries = [("libQt.so", "Qt/libQt.so", "SYMLINK"), ("Qt/libQt.so", "/source", "BINARY")]
    assert without_links(entries) == [("libQt.so", "/source", "BINARY")]


def test_every_library_has_a_licence_text():
    texts = {
        library.name.lower(): b"".join(path.read_bytes() for path in notices(library))
        for library in libraries()
    }
    assert not [name for name, text in texts.items() if not text]
    assert b"GNU LESSER GENERAL PUBLIC LICENSE" in texts["shiboken6"]
    assert "pytest" not in texts


def test_the_icon_has_small_sizes_and_its_own_colours(tmp_path):
    with Image.open(write_icon(tmp_path / "icon.ico")) as icon:
        assert {(16, 16), (256, 256)} <= icon.info["sizes"]
        assert icon.getpixel((176, 68)) == (0xF5, 0xA6, 0x23, 255)
        assert icon.getpixel((0, 0))[3] == 0


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for a bundle is a shell script")
def test_a_fitness_function_runs_through_the_bundles_entry(tmp_path, monkeypatch):
    program = tmp_path / "evolectern"
    program.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{HERE / "entry.py"}" "$@"\n')
    program.chmod(0o755)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setattr(sys, "executable", str(program))
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    code = "def fitness(x): return 3 * x  # in a bundle"
    trust(code)
    function = Function("mine.py", code, spreads=True, vectorized=False)
    assert function(np.array([[2.0]]), seconds=20).tolist() == [6.0]
