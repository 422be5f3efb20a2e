"""The built-in examples."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import takewhile


@dataclass(frozen=True)
class Example:
    """A settings file that opens with a comment: its title, then what to look for."""

    title: str
    description: str
    text: str


@cache
def examples() -> dict[str, Example]:
    """By name, in the order of the numbers that their files start with."""
    found = {}
    for file in sorted(files("resources").joinpath("examples").iterdir(), key=str):
        text = file.read_text(encoding="utf-8")
        comments = takewhile(lambda line: line.startswith("#"), text.splitlines())
        title, *description = (line.lstrip("# ") for line in comments)
        name = file.name.removesuffix(".toml").partition("-")[2]
        found[name] = Example(title, " ".join(description), text)
    return found
