"""The built-in examples, and finding the settings that a name or a path stands for."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import takewhile
from pathlib import Path
from typing import Any

from engine.errors import InputError, suggest
from engine.files.settings_file import parse_settings, read_settings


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


def read_source(source: str) -> dict[str, Any]:
    """The plain settings in a file, or else in the example of that name."""
    path, name = Path(source), source.lower()
    if name in examples() and not path.is_file():
        return parse_settings(examples()[name].text)
    if not re.fullmatch(r"[\w-]{1,40}", source) or path.exists():
        return read_settings(path)
    raise InputError(f'"{source}" is neither a file nor an example; {suggest(name, examples())}')
