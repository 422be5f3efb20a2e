"""What PyInstaller is told to take and to leave."""

import sys
from importlib.metadata import packages_distributions
from pathlib import PurePath
from typing import TypeAlias

from scripts.bundling.project import libraries, sources

Entry: TypeAlias = tuple[str, str, str]  # the path in the bundle, the source, and the kind

# PyInstaller cannot see what a user's fitness function will import.
FOR_USERS = (
    *("array", "bisect", "cmath", "collections", "copy", "csv", "dataclasses", "datetime"),
    *("decimal", "fractions", "functools", "heapq", "itertools", "json", "math", "operator"),
    *("pathlib", "random", "re", "statistics", "string", "time"),
    *("scipy.integrate", "scipy.interpolate", "scipy.linalg", "scipy.spatial"),
)
_UNUSED_MODULES = (
    *("tkinter", "readline", "curses", "sqlite3", "pydoc_data"),
    *("PIL.AvifImagePlugin", "PIL._avif", "PySide6.QtNetwork", "PySide6.QtDBus"),
    *("pyqtgraph.examples", "pyqtgraph.opengl"),
)


def included_modules() -> list[str]:
    return [*sources(), "resources", *FOR_USERS]


def excluded_modules() -> list[str]:
    """Libraries import others if they are there, so a developer's tools would be taken too."""
    needed = {"evolectern", *(library.name for library in libraries())}
    strays = [name for name, owners in packages_distributions().items() if not needed & {*owners}]
    ours = {*sources(), "resources", "docs", *sys.stdlib_module_names}
    return [*_UNUSED_MODULES, *(name for name in strays if name not in ours)]


def is_used(entry: Entry) -> bool:
    """We have no translations, and draw without OpenGL."""
    return not PurePath(entry[0]).match("*.qm") and not entry[0].endswith("opengl32sw.dll")


def without_links(entries: list[Entry]) -> list[Entry]:
    """FAT has no links. Each leads from where Linux looks first to a library: move that there."""
    places = {target: place for place, target, kind in entries if kind == "SYMLINK"}
    return [
        (places.get(place, place), source, kind)
        for place, source, kind in entries
        if kind != "SYMLINK"
    ]
