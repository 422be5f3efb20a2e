"""From what the user wrote to complete settings: laying their values over the defaults."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from engine.errors import SettingError
from engine.problems.base import Problem
from engine.problems.formula import Formula
from engine.settings.models import Settings

_DEFAULTS = {"stop": {"generations": 100}}
_BUDGETS = {"generations", "evaluations", "seconds"}


def resolve(given: Mapping[str, Any]) -> Settings:
    """Checked settings from plain data. Whatever is left out takes a default."""
    problem = _problem(given.get("problem"))
    defaults = _defaults(problem, given)
    data = _overlay(defaults, given) | {"problem": problem}
    if isinstance(changes := data.get("changes"), list):
        data["changes"] = _accumulate(data.get("algorithm", {}), changes)
    return Settings.model_validate(data)


def override(given: Mapping[str, Any], values: Mapping[str, Any]) -> dict[str, Any]:
    """Plain data with values set at dotted keys. Setting a slot's kind resets the slot."""
    data = deepcopy(dict(given))
    for key in sorted(values, key=lambda key: not key.endswith(".kind")):
        *path, name = key.split(".")
        table = data
        for step in path:
            table[step] = _as_table(table.get(step, {}))
            table = table[step]
            if not isinstance(table, dict):
                raise SettingError(key, f"cannot be set, as {step} is not a table; set it whole.")
        if name == "kind":
            table.clear()
        table[name] = values[key]
    return data


def _problem(given: Any) -> Problem:
    if not given:
        raise SettingError("problem", 'is missing; add a [problem] table, or try kind = "onemax".')
    try:
        problem = Settings.parameters()["problem"].fill(given)
    except SettingError as error:
        raise error.inside("problem") from None
    if isinstance(problem, Formula) and "expression" not in problem.model_fields_set:
        raise SettingError("problem.expression", 'is missing; add one, such as "x^2 sin x".')
    assert isinstance(problem, Problem)
    return problem


def _as_table(value: Any) -> Any:
    """A slot may be given as just its kind: selection = "roulette"."""
    return {"kind": value} if isinstance(value, str) else value


def _defaults(problem: Problem, given: Mapping[str, Any]) -> dict[str, Any]:
    algorithm, stop = given.get("algorithm"), given.get("stop")
    names_method = isinstance(algorithm, dict) and "method" in algorithm
    defaults: dict[str, Any] = _overlay(_DEFAULTS, {} if names_method else problem.recommended())
    if isinstance(stop, dict) and _BUDGETS & stop.keys():
        del defaults["stop"]
    by_hand = given.get("by_hand")
    if isinstance(by_hand, dict) and isinstance(founders := by_hand.get("population"), list):
        defaults = _overlay(defaults, {"algorithm": {"population": max(2, len(founders))}})
    return defaults


def _overlay(under: Any, over: Any) -> Any:
    under = _as_table(under)
    if not isinstance(under, dict) or not isinstance(over, dict) or "kind" in over:
        return over
    return under | {key: _overlay(under.get(key), value) for key, value in over.items()}


def _accumulate(algorithm: Any, changes: list[Any]) -> list[Any]:
    """Each change with the whole algorithm, where it gave only what differs."""
    whole = []
    for change in changes:
        if isinstance(change, dict):
            algorithm = _overlay(algorithm, change.get("algorithm", {}))
            change = change | {"algorithm": algorithm}
        whole.append(change)
    return whole
