"""PyInstaller's recipe, which freeze.py runs."""

import sys

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE

from engine import __version__
from scripts.bundling import BUILD, HERE, ROOT, contents
from scripts.bundling.icon import write_icon
from scripts.bundling.licences import write_licences
from scripts.bundling.project import data_files

found = Analysis(
    [str(HERE / "entry.py")],
    pathex=[str(ROOT)],
    datas=[(str(ROOT / path), str(path.parent)) for path in data_files()],
    hiddenimports=contents.included_modules(),
    excludes=contents.excluded_modules(),
    hookspath=[str(HERE / "hooks")],
)
modules = PYZ(found.pure)
files = list(filter(contents.is_used, found.binaries + found.datas))
write_licences(BUILD / "licences", [source for _, source, kind in files if kind == "BINARY"])


def program(name, *, console, icon=None):
    # A bundle ignores Python's flags. A child must not buffer, as it is killed without warning.
    options = [("u", None, "OPTION"), ("X utf8", None, "OPTION")]
    return EXE(
        modules,
        found.scripts,
        options,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=icon,
    )


if sys.platform == "win32":
    # A program either has a console or cannot print, and hide_console fails on Windows 11.
    icon = str(write_icon(BUILD / "icon.ico"))
    window = program("Evolectern", console=False, icon=icon)
    COLLECT(window, program("evolectern-cli", console=True, icon=icon), files, name="Evolectern")
elif sys.platform == "darwin":
    BUNDLE(
        COLLECT(program("evolectern", console=False), files, name="parts"),
        name="Evolectern.app",
        icon=str(write_icon(BUILD / "icon.icns")),
        version=__version__,
    )
else:
    COLLECT(program("evolectern", console=True), contents.without_links(files), name="Evolectern")
