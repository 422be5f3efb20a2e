"""An experiment before it is run: every combination of settings, checked, and their seeds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import starmap
from typing import Any

from engine import limits
from engine.errors import SettingError, suggest
from engine.experiments.axes import Axis
from engine.experiments.design import Design, Outcome
from engine.experiments.targets import Target
from engine.settings import Settings
from engine.settings.resolve import Files


@dataclass(frozen=True, eq=False)
class Cell:
    """One combination."""

    name: str
    place: tuple[int, ...] | None  # along each axis; a rival has none
    values: dict[str, Any]  # by dotted key: what `--set` needs to make the source into it
    settings: Settings
    target: Target | None = None


@dataclass(frozen=True, eq=False)
class Plan:
    base: dict[str, Any]  # the settings as they were written
    design: Design
    axes: list[Axis]
    cells: list[Cell]
    budget: int | None = None  # of evaluations, if all have the same
    files: Files = field(default_factory=dict)

    @property
    def runs(self) -> int:
        return len(self.cells) * self.design.repeats

    @property
    def seed(self) -> int:
        return self.cells[0].settings.seed

    @property
    def source(self) -> dict[str, Any]:
        return self.base | {"experiment": self.design.model_dump(exclude_defaults=True)}

    @cached_property
    def has_targets(self) -> bool:
        return any(cell.target for cell in self.cells)

    def offers(self, outcome: Outcome) -> bool:
        if outcome == "test-error":
            return any(getattr(cell.settings.problem, "test", 0) for cell in self.cells)
        return outcome != "success" or self.has_targets

    @property
    def portable(self) -> dict[str, Any]:
        """The source, with what each file held in its place."""

        def whole(problem: Any) -> Any:
            if not (isinstance(problem, dict) and problem.get("file") in self.files):
                return problem
            return self.files[problem["file"]] | {k: x for k, x in problem.items() if k != "file"}

        def inlined(key: str, value: Any) -> tuple[str, Any]:
            if key == "problem.file":
                return "problem", whole(self.base.get("problem", {}) | {"file": value})
            return key, whole(value) if key == "problem" else value

        source = self.source
        design = source["experiment"]
        if self.design.variants:
            variants = self.design.variants.items()
            design["variants"] = {name: dict(starmap(inlined, x.items())) for name, x in variants}
        for key in self.design.vary.keys() & {"problem", "problem.file"}:
            values = [inlined(key, value)[1] for value in self.design.vary[key]]
            design["vary"] = dict(
                ("problem", values) if k == key else (k, x) for k, x in design["vary"].items()
            )
        return dict(starmap(inlined, source.items()))

    def seed_of(self, run: int) -> int:
        return seed_of(self.seed, run)

    def settings_of(self, cell: int, run: int) -> Settings:
        return self.cells[cell].settings.model_copy(update={"seed": self.seed_of(run)})

    def find(self, name: str) -> int:
        """The place of a cell, given its name or its number."""
        names = [cell.name.casefold() for cell in self.cells]
        numbers = [str(place + 1) for place in range(len(names))]
        for known in ([cell.name for cell in self.cells], names, numbers):
            for wanted in {name, name.casefold()} & {*known}:
                return known.index(wanted)
        advice = suggest(name, [cell.name for cell in self.cells[:30]])
        raise SettingError("experiment.baseline", f'"{name}" is not a combination; {advice}')


def seed_of(seed: int, run: int) -> int:
    """The seventh run from seed 3 has the seed 3,000,007, in every cell."""
    return (seed * limits.RUNS + run + 1) % 2**63


def design_of(source: Mapping[str, Any]) -> Design:
    given = source.get("experiment", {})
    if not isinstance(given, dict):
        raise SettingError("experiment", "must be a table; write [experiment] on a line above it.")
    try:
        return Design.model_validate(given)
    except SettingError as error:
        raise error.inside("experiment") from None
