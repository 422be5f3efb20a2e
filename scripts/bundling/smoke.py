"""Trying a copy of the bundle, away from the source and with a bare environment."""

import ast
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from scripts.bundling.contents import FOR_USERS
from scripts.bundling.project import data_files, sources

_CONSOLE, _WINDOWED = {
    "win32": ("evolectern-cli.exe", "Evolectern.exe"),
    "darwin": ("Evolectern.app/Contents/MacOS/evolectern",) * 2,
}.get(sys.platform, ("evolectern",) * 2)
_KEPT = ("SYSTEMROOT", "TEMP", "TMP", "DISPLAY", "XAUTHORITY")

# Slow enough for a pool to be started. Each child leaves a file that names its parent.
_FITNESS = """
import os, pathlib, time
pathlib.Path(f"parent-{os.getppid()}").touch()
def fitness(x):
    time.sleep(0.002)
    return -x * x
"""
_EXPERIMENT = """
problem = { kind = "python", file = "slow.py" }
stop = { generations = 10 }
experiment = { repeats = 2, vary = { "algorithm.population" = [20, 22, 24, 26, 28] } }
"""
_DATA = """
from importlib.resources import files
for package, *parts in {}:
    files(package).joinpath(*parts).read_bytes()
"""
_WINDOW = """
import sys
from PySide6.QtCore import QTimer
from gui.application import application
from main import main
app = application()
def leave():
    shown = [each for each in app.topLevelWidgets() if each.isVisible()]
    if len(shown) == 1 and not app.windowIcon().pixmap(32).isNull():  # a second is an apology
        shown[0].grab().save("window.png")
    app.closeAllWindows()
QTimer.singleShot(0, lambda: QTimer.singleShot(1500, leave))
sys.exit(main([]))
"""


def check(bundle: Path) -> None:
    """Exits with the reason if anything is amiss."""
    names = Counter(str(path).lower() for path in bundle.rglob("*"))
    _expect(max(names.values()) == 1, "FAT cannot tell two of its names apart")
    is_mac = sys.platform == "darwin"  # whose programs must have links
    _expect(is_mac or not any(path.is_symlink() for path in bundle.rglob("*")), "It has links")
    with TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        home = Path(temporary)
        copy = shutil.copytree(bundle, home / "clé USB", symlinks=is_mac)
        console = copy / _CONSOLE
        _run("imports", home, console, "-c", f"import {', '.join(sorted(imported()))}")
        _run("data", home, console, "-c", _DATA.format([path.parts for path in data_files()]))
        _expect("sine-peaks" in _run("list", home, console, "list"), "No examples were listed")

        _run("plots", home, console, "run", "sine-peaks", "--out", "plots", "--plots", "png")
        _expect(any(home.glob("plots/*.png")), "No plots were written")

        (home / "slow.py").write_text(_FITNESS, encoding="utf-8")
        (home / "slow.toml").write_text(_EXPERIMENT, encoding="utf-8")
        experiment = ("experiment", "slow.toml", "--trust", "--seed", "1", "--out", "slow")
        _run("Python in a pool", home, copy / _WINDOWED, *experiment)
        parents = len(list(home.glob("parent-*")))
        _expect(parents > 1 or os.cpu_count() == 1, "No worker of the pool ran")

        _run("window", home, copy / _WINDOWED, "-c", _WINDOW)
        _expect((home / "window.png").exists(), "The window did not open as it should")


def imported() -> set[str]:
    """Every module that our source imports, however late."""
    names = {*sources(), *FOR_USERS}
    for path in sources().values():
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names.add(node.module)
    return names - {"_typeshed"}


def _run(title: str, home: Path, *command: str | Path) -> str:
    environment = {name: os.environ[name] for name in _KEPT if name in os.environ}
    environment |= dict.fromkeys(("HOME", "USERPROFILE"), str(home))
    if sys.platform == "linux" and "DISPLAY" not in environment:
        environment["QT_QPA_PLATFORM"] = "offscreen"
    began = perf_counter()
    done = subprocess.run(
        command, cwd=home, env=environment, capture_output=True, encoding="utf-8", timeout=300
    )
    is_sound = done.returncode == 0 and "Traceback" not in done.stderr
    _expect(is_sound, f"{title} ended with status {done.returncode}:\n{done.stderr}")
    print(f"Checked {title} in {perf_counter() - began:.1f} s", flush=True)
    return done.stdout


def _expect(is_so: bool, complaint: str) -> None:
    if not is_so:
        sys.exit(f"bundle: The check failed. {complaint}")
