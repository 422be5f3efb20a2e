"""Installs Evolectern for this user from the wheels beside it, if need be, and starts it."""

import hashlib
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

WHEELS = Path(__file__).resolve().parent
PYTHON = "{}.{}".format(*sys.version_info)
PINS = WHEELS / f"{PYTHON}-{sysconfig.get_platform()}.txt"
_SUFFIX = sysconfig.get_config_var("EXE")


def main(arguments: list[str]) -> int:
    if arguments == ["--is-served"]:
        return 0 if PINS.exists() else 1
    home = Path(os.environ["LOCALAPPDATA"], "Evolectern", f"python{PYTHON}")
    home.mkdir(parents=True, exist_ok=True)
    home = home.resolve()  # the Microsoft Store's Python is given another folder than it asks for
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": str(home)}))
    python, pythonw = (scripts / f"{name}{_SUFFIX}" for name in ("python", "pythonw"))
    _install(home, python)
    if arguments:
        return subprocess.call([python, "-I", "-m", "main", *arguments])
    # pythonw has no console, and is not waited for, so that ours can close.
    nowhere = subprocess.DEVNULL
    subprocess.Popen([pythonw, "-I", "-m", "main"], stdin=nowhere, stdout=nowhere, stderr=nowhere)
    return 0


def _install(home: Path, python: Path) -> None:
    """Once, and again if the wheels or Python's place have changed, or it was cut short."""
    (own,) = WHEELS.glob("evolectern-*.whl")
    contents = own.read_bytes() + PINS.read_bytes() + os.fsencode(sys.base_prefix)
    stamp, digest = home / "installed", hashlib.sha256(contents).digest()
    if stamp.exists() and stamp.read_bytes() == digest:
        return
    print(f"Installing Evolectern in {home}. This takes a minute or two.", file=sys.stderr)
    venv.create(home, clear=True, with_pip=True)
    pip = ["-I", "-m", "pip", "--isolated", "--quiet", "install", "--no-index"]
    subprocess.run([python, *pip, "--find-links", WHEELS, "--requirement", PINS], check=True)
    stamp.write_bytes(digest)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Evolectern could not be installed or started: {error}")
