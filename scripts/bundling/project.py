"""What Evolectern consists of, and what it depends on."""

import tomllib
from collections.abc import Callable, Iterable, Mapping
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from scripts.bundling import ROOT


def sources() -> dict[str, Path]:
    """Our own modules, by name."""
    paths = [ROOT / "main.py", *ROOT.glob("engine/**/*.py"), *ROOT.glob("gui/**/*.py")]
    return {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in paths
    }


def data_files() -> list[Path]:
    """What is read through importlib.resources, relative to the root."""
    paths = [*ROOT.glob("resources/**/*"), *ROOT.glob("docs/**/*")]
    return [path.relative_to(ROOT) for path in paths if path.is_file() and path.suffix != ".pyc"]


def requirements() -> list[str]:
    with (ROOT / "pyproject.toml").open("rb") as file:
        return list(tomllib.load(file)["project"]["dependencies"])


def libraries() -> list[Distribution]:
    """The installed distributions that Evolectern needs on this system."""
    needs = closure(requirements(), lambda name: distribution(name).requires or [], {})
    return [distribution(name) for name in sorted({canonicalize_name(n.name) for n in needs})]


def closure(
    roots: Iterable[str], requires: Callable[[str], Iterable[str]], markers: Mapping[str, str]
) -> set[Requirement]:
    """All that `roots` lead to, less their markers, on a system that differs by `markers`."""
    found: set[Requirement] = set()
    waiting = [(line, "") for line in roots]
    while waiting:
        line, extra = waiting.pop()
        need = Requirement(line)
        applies = not need.marker or need.marker.evaluate({**markers, "extra": extra})
        need.marker = None
        if applies and need not in found:
            found.add(need)
            lines = requires(canonicalize_name(need.name))
            waiting += [(line, extra) for line in lines for extra in ("", *need.extras)]
    return found
