"""From what the user wrote to complete settings: laying their values over the defaults."""

from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeAlias

from engine.encodings.tree import Tree
from engine.errors import InputError, SettingError
from engine.problems.base import BitProblem, Problem
from engine.problems.catalogue import PROBLEMS
from engine.problems.formula import Formula
from engine.settings.algorithm import Algorithm
from engine.settings.methods import METHODS
from engine.settings.models import Settings

Files: TypeAlias = dict[str, dict[str, Any]]  # what each problem's file holds, by its path

_BUDGETS = {"generations", "evaluations", "seconds"}


def resolve(given: Mapping[str, Any], preferred: str = "") -> Settings:
    """Checked settings from plain data. Whatever is left out takes a default.

    The `preferred` encoding is used if it suits, and the data asks for no other.
    """
    given = {key: value for key, value in given.items() if key != "experiment"}  # not of one run
    for key in get_close_matches("experiment", list(given), cutoff=0.75):
        raise SettingError(key, 'is not a setting here; did you mean "experiment"?')
    problem = resolve_problem(given.get("problem"))
    encoding = _encoding(problem, given, preferred)
    data = _overlay(_defaults(problem, encoding, given), given) | {"problem": problem}
    if isinstance(changes := data.get("changes"), list):
        data["changes"] = _accumulate(data.get("algorithm", {}), changes, encoding)
    return Settings.model_validate(data).anchored()


def override(given: Mapping[str, Any], values: Mapping[str, Any]) -> dict[str, Any]:
    """Plain data with values set at dotted keys. A slot's kind resets the slot, and a method all.

    Another kind of problem drops the encoding and the operators that it cannot have.
    """
    data = deepcopy(dict(given))
    if "algorithm.method" in values:
        _clear_slots(data, _method({"method": values["algorithm.method"]}) or "ga")
    problem = _as_table(values.get("problem", values.get("problem.kind")))
    if isinstance(problem, dict):
        with suppress(SettingError):  # a mistake is named later on
            _clear_misfits(data, _problem_kind(problem))
    return assign(data, values)


def assign(data: dict[str, Any], values: Mapping[str, Any]) -> dict[str, Any]:
    """Set values in place: wholes before their parts, whatever the order they are given in."""
    for key in sorted(values, key=lambda key: key.removesuffix(".kind").count(".")):
        *path, name = key.split(".")
        table = data
        for step in path:
            inner = _as_table(table.get(step, {}))
            if not isinstance(inner, dict):
                raise SettingError(key, f"cannot be set, as {step} is not a table; set it whole.")
            table[step] = dict(inner)  # which may be one of the values
            table = table[step]
        if name == "kind":
            table.clear()
        table[name] = values[key]
    return data


def _encoding_kind(table: dict[str, Any]) -> Any:
    """If it is not named, its keys tell."""
    return table.get("kind", "tree" if table.keys() & Tree.parameters().keys() else "binary")


def _clear_slots(data: dict[str, Any], method: str) -> None:
    """The population stays, and so does an encoding that the method can use."""
    if isinstance(algorithm := data.get("algorithm"), dict):
        data["algorithm"] = {key: algorithm[key] for key in algorithm.keys() & {"population"}}
    encoding = _as_table(data.get("encoding"))
    if (
        isinstance(encoding, dict)
        and str(_encoding_kind(encoding)).lower() not in METHODS[method].encodings
    ):
        del data["encoding"]


def _clear_misfits(data: dict[str, Any], problem: type[Problem]) -> None:
    encoding = _as_table(data.get("encoding"))
    if isinstance(encoding, dict):
        kind = str(_encoding_kind(encoding)).lower()
        if kind not in problem.encodings or issubclass(problem, BitProblem):
            del data["encoding"]
    if isinstance(algorithm := data.get("algorithm"), dict):
        data["algorithm"] = {
            name: slot
            for name, slot in algorithm.items()
            if not all(misfits({name: slot}, each) for each in problem.encodings)
        }


def resolve_problem(given: Any, files: Files | None = None) -> Problem:
    """A file that is among the `files` is not read again, and any other joins them."""
    if not given:
        raise SettingError("problem", 'is missing; add a [problem] table, or try kind = "onemax".')
    try:
        problem = Settings.parameters()["problem"].fill(
            _with_file_read(given, {} if files is None else files)
        )
    except SettingError as error:
        raise error.inside("problem") from None
    if isinstance(problem, Formula) and "expression" not in problem.model_fields_set:
        raise SettingError("problem.expression", 'is missing; add one, such as "x^2 sin x".')
    assert isinstance(problem, Problem)
    return problem


def _as_table(value: Any) -> Any:
    """A slot may be given as just its kind: selection = "roulette"."""
    return {"kind": value} if isinstance(value, str) else value


def _problem_kind(given: dict[str, Any]) -> type[Problem]:
    return PROBLEMS[Settings.parameters()["problem"].choice(given.get("kind", Formula.kind))]


def _with_file_read(given: Any, files: Files) -> Any:
    """What the file holds takes its place, so that the settings stand alone from then on."""
    if not (isinstance(given, dict) and isinstance(path := given.get("file"), str)):
        return given
    kind = _problem_kind(given)
    if "file" not in kind.parameters():
        return given
    options = {key: given[key] for key in kind.read_with if given.get(key) is not None}
    try:
        if path not in files:
            files[path] = kind.read(Path(path), **options) | options
            if name := files[path].get("name"):  # a file's name may not be Unicode, as TOML must
                files[path]["name"] = name.encode(errors="replace").decode()
        for key in (key for key in options if files[path].get(key) != options[key]):
            raise SettingError(key, "must be the same wherever one file is used.")
    except SettingError:
        raise
    except InputError as error:
        raise SettingError("file", f"cannot be used. {error}") from None
    return files[path] | given | {"file": None}


def _method(algorithm: Any) -> str | None:
    if not (isinstance(algorithm, dict) and "method" in algorithm):
        return None
    try:
        return Algorithm.parameters()["method"].choice(algorithm["method"])
    except SettingError as error:
        raise error.inside("algorithm.method") from None


def _encoding(problem: Problem, given: Mapping[str, Any], preferred: str) -> str:
    """The one that is named, or else the first that suits all that is."""
    method, table = _method(given.get("algorithm")), _as_table(given.get("encoding", {}))
    named = None
    if isinstance(table, dict) and table:
        try:
            named = Settings.parameters()["encoding"].choice(_encoding_kind(table))
        except SettingError as error:
            raise error.inside("encoding.kind") from None
    accepted = METHODS[method or "ga"].encodings
    suitable = [each for each in problem.encodings if each in accepted]
    if not suitable or (named in problem.encodings and named not in suitable):
        raise SettingError(
            "algorithm.method",
            f'"{method}" needs the {" or ".join(accepted)} encoding, '
            + (f"not {named}." if suitable else f"which {problem.kind} cannot have."),
        )
    if not method and not preferred and not given.get("by_hand"):
        preferred = problem.best_encoding
    suitable.sort(key=lambda each: (misfits(given.get("algorithm"), each), each != preferred))
    return named or suitable[0]


def misfits(algorithm: Any, encoding: str) -> int:
    """How many of the operators that are named do not work on an encoding."""
    count = 0
    for name, slot in Algorithm.parameters().items():
        with suppress(SettingError, KeyError, TypeError):  # a mistake is named later on
            kind = (slot.kinds or {})[slot.choice(_as_table(algorithm[name])["kind"])]
            count += encoding not in (getattr(kind, "encodings", ()) or [encoding])
    return count


def _defaults(problem: Problem, encoding: str, given: Mapping[str, Any]) -> dict[str, Any]:
    method, stop = _method(given.get("algorithm")), given.get("stop")
    preset = METHODS[method or "ga"]
    defaults: dict[str, Any] = {
        "encoding": {"kind": encoding},
        "algorithm": preset.algorithm(encoding),
        "stop": {"generations": preset.generations},
    }
    if not method:
        recommended = problem.recommended(encoding)
        defaults["encoding"] |= recommended.pop("encoding", {})
        defaults = _overlay(defaults, recommended)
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


def _accumulate(algorithm: Any, changes: list[Any], encoding: str) -> list[Any]:
    """Each change with the whole algorithm, where it gave only what differs."""
    whole = []
    for change in changes:
        if isinstance(change, dict):
            if (method := _method(change.get("algorithm"))) and isinstance(algorithm, dict):
                fixed = {
                    k: algorithm.get(k, getattr(Algorithm(), k)) for k in ("population", "start")
                }
                algorithm = METHODS[method].algorithm(encoding) | fixed
            algorithm = _overlay(algorithm, change.get("algorithm", {}))
            change = change | {"algorithm": algorithm}
        whole.append(change)
    return whole
