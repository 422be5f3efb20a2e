"""Editing complete settings a field at a time, as the form does, so that the rest follows suit."""

from collections.abc import Mapping
from typing import Any

from engine.errors import SettingError
from engine.problems.base import BitProblem
from engine.problems.catalogue import PROBLEMS
from engine.problems.formula import DEFAULT_RANGE, Formula, Textbook
from engine.problems.parser import parse
from engine.settings.models import Algorithm, Settings
from engine.settings.resolve import override, resolve


def edited(settings: Settings, edits: Mapping[str, Any]) -> Settings:
    """The settings with new values at some dotted keys. A value of None leaves one blank."""
    before = settings.as_dict()
    data = override(before, edits)
    if edits.get("problem.kind") == Formula.kind and isinstance(settings.problem, Textbook):
        data["problem"] = settings.problem.as_formula().as_dict()
    elif "problem.kind" in edits:
        # The encoding and the stops were chosen for the old problem.
        data["problem"] = PROBLEMS[edits["problem.kind"]]().as_dict() | data["problem"]
        suited = resolve({"problem": data["problem"]}).as_dict()
        data |= {"encoding": suited["encoding"], "stop": suited["stop"]}
    if "problem.expression" in edits:
        _follow_formula(data)
    for name, slot in Algorithm.parameters().items():
        if slot.kinds and f"algorithm.{name}.kind" in edits:
            # Another crossover keeps the probability, and another wheel the scaling.
            new, old = data["algorithm"][name], before["algorithm"][name]
            shared = old.keys() & slot.kinds[new["kind"]].parameters().keys()
            data["algorithm"][name] = {key: old[key] for key in shared} | new
    if "by_hand" in edits:
        return _follow_optimum(settings, Settings.model_validate(data))
    new = Settings.model_validate(data | {"by_hand": {}})
    return _follow_optimum(settings, new.model_copy(update={"by_hand": settings.by_hand}).fitted())


def _follow_optimum(old: Settings, new: Settings) -> Settings:
    """A run that was to stop at the optimum still does, when the string gets another length."""
    if not (isinstance(old.problem, BitProblem) and isinstance(new.problem, BitProblem)):
        return new
    if not old.stop.target == new.stop.target == old.problem.optimum().fitness:
        return new
    stop = new.stop.model_copy(update={"target": new.problem.optimum().fitness})
    return new.model_copy(update={"stop": stop})


def _follow_formula(data: dict[str, Any]) -> None:
    """Give ranges, and bits, to just the variables that the formula has now."""
    problem, encoding = data["problem"], data["encoding"]
    ranges = problem["variables"]
    try:
        names = parse(problem["expression"], list(ranges)).used or list(ranges)
    except SettingError as error:
        raise error.inside("problem") from None
    problem["variables"] = {name: ranges.get(name, DEFAULT_RANGE) for name in names}
    if isinstance(bits := encoding["bits"], dict):
        encoding["bits"] = {name: bits.get(name, max(bits.values())) for name in names}
