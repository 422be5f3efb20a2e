"""The built-in examples."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from itertools import takewhile


@dataclass(frozen=True)
class Example:
    """A settings file that opens with a comment: its title, then what to look for."""

    title: str
    description: str
    text: str
    group: str  # its folder, if it is in one


def _files(folder: Traversable, group: str = "") -> Iterator[tuple[Traversable, str]]:
    for each in sorted(folder.iterdir(), key=str):
        yield from _files(each, each.name) if each.is_dir() else [(each, group)]


@cache
def examples() -> dict[str, Example]:
    """By name, in the order of the numbers that their files start with."""
    found = {}
    for file, group in _files(files("resources").joinpath("examples")):
        text = file.read_text(encoding="utf-8")
        comments = takewhile(lambda line: line.startswith("#"), text.splitlines())
        title, *description = (line.lstrip("# ") for line in comments)
        name = file.name.removesuffix(".toml").partition("-")[2]
        found[name] = Example(title, " ".join(description), text, group)
    return found
