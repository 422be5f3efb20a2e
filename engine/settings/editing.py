"""Editing complete settings a field at a time, as the form does, so that the rest follows suit."""

from collections.abc import Mapping
from typing import Any

from engine.errors import SettingError
from engine.parameters import Kind
from engine.problems import regression
from engine.problems.base import Problem
from engine.problems.catalogue import PROBLEMS
from engine.problems.formula import DEFAULT_RANGE, Formula, Textbook
from engine.problems.parser import parse
from engine.problems.supervised import Supervised
from engine.settings.algorithm import Algorithm
from engine.settings.methods import METHODS
from engine.settings.models import Settings
from engine.settings.resolve import assign, misfits, resolve


def edited(settings: Settings, edits: Mapping[str, Any]) -> Settings:
    """The settings with new values at some dotted keys. A value of None leaves one blank."""
    # An untouched problem is passed on as it is, with all that it has worked out.
    touches_problem = any(key.startswith("problem") for key in edits)
    bare = settings if touches_problem else settings.model_copy(update={"problem": Formula()})
    data = assign(bare.as_dict() | {"by_hand": {}}, edits)
    if not touches_problem:
        data["problem"] = settings.problem
    elif edits.get("problem.kind") == Formula.kind and isinstance(settings.problem, Textbook):
        data["problem"] = settings.problem.as_formula().as_dict()
    elif "problem.kind" in edits or "problem.file" in edits:
        _follow_problem(data, settings, edits)
    elif stale := _stale(settings.problem, edits):
        data["problem"] = {k: x for k, x in data["problem"].items() if k not in stale}
    elif "problem.expression" in edits and "variables" in data["problem"]:
        _follow_formula(data)
    if "algorithm.method" in edits:
        _follow_method(data, settings)
    elif "encoding.kind" in edits:
        _follow_encoding(data)
    for name, slot in Algorithm.parameters().items():
        if slot.kinds and f"algorithm.{name}.kind" in edits:
            slot_data, old = data["algorithm"][name], getattr(settings.algorithm, name)
            data["algorithm"][name] = carried_over(old, slot.kinds[slot_data["kind"]]) | slot_data
    new = Settings.model_validate(data).anchored()
    if "by_hand" not in edits:
        new = new.model_copy(update={"by_hand": settings.by_hand}).fitted()
    return _follow_optimum(settings, new)


def carried_over(old: Kind, kind: type[Kind]) -> dict[str, Any]:
    """Another crossover keeps the probability, and another wheel the scaling."""
    had, has = old.parameters(), kind.parameters()
    shared = {name for name in had.keys() & has.keys() if has[name].help == had[name].help}
    return {"kind": kind.kind} | {name: x for name, x in old.as_dict().items() if name in shared}


def _stale(problem: Problem, edits: Mapping[str, Any]) -> set[str]:
    """The parameters that belonged to what has been replaced, as a table does to its sample."""
    named = {key.removeprefix("problem.") for key in edits}
    return {other for name in named for other in problem.resets.get(name, ())} - named


def _follow_problem(data: dict[str, Any], old: Settings, edits: Mapping[str, Any]) -> None:
    """The encoding and the stops were chosen for the old problem, and perhaps the algorithm."""
    kind = PROBLEMS[data["problem"]["kind"]]
    problem = kind().as_dict() | data["problem"]
    if issubclass(kind, Supervised) and isinstance(old.problem, Supervised):
        problem |= old.problem.table_for(kind)
    if "problem.file" in edits:
        problem = {"kind": kind.kind} | {
            key.partition(".")[2]: x for key, x in edits.items() if key.startswith("problem.")
        }
    # Whole numbers suit few problems, so they do not carry over.
    starts_afresh = old.encoding.kind == "integer" or kind.has_own_method
    suited = resolve({"problem": problem}, "" if starts_afresh else old.encoding.kind)
    mutation, length = data["algorithm"]["mutation"], old.setup(old.algorithm).genome.length
    if mutation.get("rate") == 1 / length:
        del mutation["rate"]  # it was spelled out, and should follow the length
    data |= {"problem": suited.problem, "encoding": suited.encoding.as_dict(), "stop": suited.stop}
    if (own := METHODS[old.algorithm.method].generations) != METHODS["ga"].generations:
        data["stop"] = suited.stop.model_copy(update={"generations": own})
    is_new_kind = kind is not type(old.problem)
    setup = suited.setup(suited.algorithm)
    is_lacking = any(operator.lacks(setup) for operator in old.algorithm.operators.values())
    if is_new_kind and (is_lacking or suited.algorithm.improves or kind.has_own_method):
        data |= {"algorithm": suited.algorithm.as_dict(), "stop": suited.stop}


def _follow_method(data: dict[str, Any], old: Settings) -> None:
    """A method fills every slot. The population stays, unless either method has its own."""
    method = data["algorithm"]["method"]
    algorithm: dict[str, Any] = {"method": method}
    if not any("population" in METHODS[each].slots for each in (method, old.algorithm.method)):
        algorithm["population"] = old.algorithm.population
    if METHODS[method].generations != METHODS[old.algorithm.method].generations:
        data["stop"]["generations"] = METHODS[method].generations
    given = {"problem": data["problem"], "algorithm": algorithm, "stop": data["stop"]}
    suited = resolve(given, preferred=old.encoding.kind)
    data["algorithm"] = suited.algorithm
    if suited.encoding.kind != old.encoding.kind:
        data["encoding"] = suited.encoding


def _follow_encoding(data: dict[str, Any]) -> None:
    """Operators that do not work on the new encoding give way to the method's own for it."""
    algorithm, encoding = data["algorithm"], data["encoding"]["kind"]
    if encoding not in METHODS[algorithm["method"]].encodings:
        data["algorithm"] = METHODS["ga"].algorithm(encoding) | {
            "population": max(2, algorithm["population"])
        }
        return
    preset = METHODS[algorithm["method"]].algorithm(encoding)
    for name, slot in Algorithm.parameters().items():
        if slot.kinds and misfits({name: algorithm[name]}, encoding):
            algorithm[name] = preset.get(name, slot.default)


def _follow_optimum(old: Settings, new: Settings) -> Settings:
    """A run that was to stop at the optimum still does, when the problem gets another size."""
    if old.problem is new.problem or old.stop.target is None:
        return new
    before, after = (
        each.problem.recommended(each.encoding.kind).get("stop", {}).get("target")
        for each in (old, new)
    )
    if not old.stop.target == new.stop.target == before:
        return new
    return new.model_copy(update={"stop": new.stop.model_copy(update={"target": after})})


def _follow_formula(data: dict[str, Any]) -> None:
    """Give ranges, and bits, to just the variables that the formula has now."""
    problem, encoding = data["problem"], data["encoding"]
    ranges = problem["variables"]
    usual = (
        regression.DEFAULT_RANGE if problem["kind"] == regression.Regression.kind else DEFAULT_RANGE
    )
    try:
        names = parse(problem["expression"], list(ranges)).used or list(ranges)
    except SettingError as error:
        raise error.inside("problem") from None
    problem["variables"] = {name: ranges.get(name, usual) for name in names}
    if isinstance(bits := encoding.get("bits"), dict):
        encoding["bits"] = {name: bits.get(name, max(bits.values())) for name in names}
