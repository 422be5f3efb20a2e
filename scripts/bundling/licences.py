"""The licences of everything in the bundle."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distribution
from pathlib import Path

from scripts.bundling import HERE, ROOT
from scripts.bundling.project import libraries

_NOTICE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_QT = ("pyside6", "shiboken6")  # their wheels name the LGPL, but do not hold its text


def write_licences(folder: Path, binaries: Iterable[str]) -> None:
    """One text for each part. `binaries` are the shared libraries that were collected."""
    parts = {
        "Evolectern": [ROOT / "LICENSE"],
        "Inter-font": [ROOT / "resources/fonts/OFL.txt"],
        "Sample-tables": [ROOT / "resources/tables/README.md"],
        f"Python-{platform.python_version()}": [_pythons_licence()],
        **{f"{each.name}-{each.version}": notices(each) for each in libraries()},
        "PyInstaller": notices(distribution("pyinstaller")),  # its launcher is in the bundle
        **_system_notices(binaries),
    }
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, paths in parts.items():
        if not paths:
            sys.exit(f"bundle: {name} has no licence text; add it in {Path(__file__).name}.")
        (folder / f"{name}.txt").write_bytes(b"\n\n".join(path.read_bytes() for path in paths))


def notices(library: Distribution) -> list[Path]:
    paths = [
        Path(file.locate())
        for file in library.files or []
        if file.parts[0].endswith(".dist-info") and _NOTICE.search("/".join(file.parts[1:]))
    ]
    if library.name.lower().startswith(_QT):
        return [HERE / "texts" / name for name in ("Qt.txt", "LGPL-3.0.txt", "GPL-3.0.txt")]
    return sorted(paths, key=lambda path: (len(path.parts), path))


def _pythons_licence() -> Path:
    beside_library = Path(sysconfig.get_path("stdlib"), "LICENSE.txt")
    return beside_library if beside_library.exists() else Path(sys.base_prefix, "LICENSE.txt")


def _system_notices(binaries: Iterable[str]) -> dict[str, list[Path]]:
    """On Linux some libraries come from the system. Debian's packages say whose they are."""
    patterns = [
        f"*/{Path(path).name}" for path in binaries if path.startswith(("/lib", "/usr/lib"))
    ]
    if not patterns:
        return {}
    if not shutil.which("dpkg-query"):
        print("bundle: Add the licences of the system's libraries by hand.", file=sys.stderr)
        return {}
    owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True)
    packages = set(re.findall(r"^([^\s:,]+):", owners.stdout, re.MULTILINE))
    paths = {name: Path("/usr/share/doc", name, "copyright") for name in packages}
    common = sorted(p for p in Path("/usr/share/common-licenses").glob("*") if not p.is_symlink())
    found = {f"system-{name}": [path] for name, path in paths.items() if path.exists()}
    return found | {"system-common-licenses": common}  # the others refer to these
