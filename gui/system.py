"""What to say when the computer lacks something that Qt needs. Imports no Qt itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files

from engine.errors import InputError


def install_command() -> str:
    packages = files("resources").joinpath("debian-packages.txt").read_text(encoding="utf-8")
    return "sudo apt-get install " + " ".join(packages.split())


@contextmanager
def qt_libraries() -> Iterator[None]:
    """Around the first import of Qt, turns a missing system library into advice."""
    try:
        yield
    except ImportError as error:
        raise InputError(
            f"Qt cannot be loaded ({error}); on Debian or Ubuntu, run: {install_command()}"
        ) from None
