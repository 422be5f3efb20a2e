"""Building the folder that runs with no Python."""

import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from scripts.bundling import BUILD, DIST, HERE, ROOT
from scripts.bundling.icon import write_icon


def freeze() -> Path:
    print(f"Building with PyInstaller {version('pyinstaller')}", flush=True)
    made, folder = BUILD / "made", DIST / "Evolectern"
    options = ["--noconfirm", "--clean", "--log-level=WARN"]
    places = [f"--workpath={BUILD}", f"--distpath={made}"]
    command = [sys.executable, "-m", "PyInstaller", *options, *places]
    subprocess.run([*command, str(HERE / "evolectern.spec")], cwd=ROOT, check=True)

    if folder.exists():
        shutil.rmtree(folder)
    if sys.platform == "darwin":
        folder.mkdir(parents=True)
        shutil.move(made / "Evolectern.app", folder)
    else:
        DIST.mkdir(exist_ok=True)
        shutil.move(made / "Evolectern", folder)
    if sys.platform == "linux":
        write_icon(folder / "evolectern.png")  # here a program cannot hold its icon
        _strip_python(folder / "_internal")
    shutil.move(BUILD / "licences", folder)
    return folder


def _strip_python(folder: Path) -> None:
    """Python often comes with debugging data. Wheels do not, and stripping can break them."""
    libraries = [*folder.glob("libpython*"), *folder.glob("**/lib-dynload/*.so")]
    if shutil.which("strip"):
        subprocess.run(["strip", "--strip-debug", *libraries], check=True)
