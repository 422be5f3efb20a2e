"""Gathering, on any system, a folder that installs on Windows with no network."""

import re
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Iterable, Sequence
from importlib.metadata import PathDistribution
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.utils import canonicalize_name, parse_wheel_filename

from scripts.bundling import BUILD, DIST, HERE, ROOT
from scripts.bundling.project import closure, requirements


def gather(pythons: Sequence[str]) -> Path:
    for python in pythons:
        if not re.fullmatch(r"3\.\d\d", python) or python < "3.11":
            sys.exit(f"bundle: A Python is named like 3.13, and from 3.11; not {python}.")
    made, folder = BUILD / "windows", DIST / "Evolectern-windows-wheels"
    shutil.rmtree(made, ignore_errors=True)
    wheels = made / "wheels"
    _pip("wheel", "--no-deps", "--wheel-dir", wheels, ROOT)
    (own,) = wheels.iterdir()
    for python in pythons:
        print(f"Gathering for Python {python}", flush=True)
        with TemporaryDirectory() as temporary:
            chosen = _download(python, Path(temporary))
            for wheel in chosen:
                shutil.copy(wheel, wheels)
        # launch.py knows by these lists which Pythons it can serve.
        pins = ["{}=={}\n".format(*parse_wheel_filename(each.name)) for each in [own, *chosen]]
        (wheels / f"{python}-win-amd64.txt").write_text("".join(pins), encoding="utf-8")
    write_launcher(made, pythons)
    if folder.exists():
        shutil.rmtree(folder)
    DIST.mkdir(exist_ok=True)
    shutil.move(made, folder)
    return folder


def write_launcher(folder: Path, pythons: Sequence[str]) -> None:
    shutil.copy(HERE / "windows/launch.py", folder / "wheels")
    text = (HERE / "windows/Evolectern.bat").read_text(encoding="ascii")
    text = text.replace("{pythons}", ", ".join(pythons))
    text = text.replace("{commands}", " ".join(f'"py -{python}"' for python in reversed(pythons)))
    (folder / "Evolectern.bat").write_text(text, encoding="ascii", newline="\r\n")


def unmet(roots: Iterable[str], wheels: Iterable[Path], python: str) -> set[str]:
    """What that Python on Windows would need, and not find among the wheels."""
    found = {str(parse_wheel_filename(wheel.name)[0]): _metadata(wheel) for wheel in wheels}
    markers = {
        "os_name": "nt",
        "sys_platform": "win32",
        "platform_system": "Windows",
        "platform_machine": "AMD64",
        "python_version": python,
        "python_full_version": f"{python}.0",
    }
    needs = closure(roots, lambda name: found.get(name, ("", []))[1], markers)
    return {
        str(need)
        for need in needs
        if (name := canonicalize_name(need.name)) not in found
        or not need.specifier.contains(found[name][0], prereleases=True)
    }


def _download(python: str, folder: Path) -> list[Path]:
    """pip reads markers as this system would, so ask again by name for what it leaves out."""
    target = ["--platform=win_amd64", f"--python-version={python}", "--only-binary=:all:"]
    asked: set[str] = set()
    while missing := unmet(requirements(), folder.iterdir(), python):
        if missing <= asked:
            sys.exit(f"bundle: pip did not fetch {', '.join(missing)} for Python {python}.")
        asked |= missing
        for wheel in folder.iterdir():  # what is added may call for other versions of these
            wheel.unlink()
        _pip("download", *target, "--dest", folder, *sorted(asked))
    return sorted(folder.iterdir())


def _metadata(wheel: Path) -> tuple[str, list[str]]:
    """Its version, and its requirements."""
    with zipfile.ZipFile(wheel) as archive:
        info = next(p for p in zipfile.Path(archive).iterdir() if p.name.endswith(".dist-info"))
        about = PathDistribution(info)
        return about.version, about.requires or []


def _pip(*arguments: str | Path) -> None:
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, *arguments], check=True)
